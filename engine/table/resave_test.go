package table

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/tabletest"
)

var cohortOptions = Options{Verbatim: []string{"id"}, Categorical: []string{"Left", "Course"}}

func TestResavingsGiveTheSameTable(t *testing.T) {
	s := tabletest.Cohort(60)
	clean := read(t, file(s.Text(',')), cohortOptions)
	var kinds []Kind
	for _, c := range clean.Columns {
		kinds = append(kinds, c.Kind)
	}
	equal(t, kinds, []Kind{Text, Text, Category, Number, Number, Number, Date, Number, Number, Category, Category})
	for name, saved := range tabletest.Resavings(s) {
		t.Run(name, func(t *testing.T) { equal(t, content(read(t, file(saved), cohortOptions)), content(clean)) })
	}
	t.Run("parts", func(t *testing.T) {
		parts := []File{
			Bytes("t/part-2.parquet", []byte(slices.Concat(s[:1], s[40:]).Parquet(false))),
			Bytes("t/_SUCCESS", []byte("{}")),
			Bytes("t/.part-0.csv.crc", []byte("crc\x00")),
			Bytes("t/_temporary/0/part-9.csv", []byte(s.Text(','))),
			Bytes("t/part-0.csv", []byte(s[:20].Text(','))),
			Bytes("t/part-1.csv.gz", []byte(tabletest.Gzipped(slices.Concat(s[:1], s[20:40]).Text(',')))),
			Bytes("t/part-3.csv", nil),
			Bytes("t/part-4.csv", []byte(s[:1].Text(','))),
		}
		got := read(t, parts, cohortOptions)
		equal(t, content(got), content(clean))
		equal(t, []string{got.Name, got.Where(18), got.Where(19), got.Where(40)}, []string{"t/", "t/part-0.csv line 20", "t/part-1.csv.gz line 2", "t/part-2.parquet row 2"})
	})
}

func TestSettingsSettleAmbiguousFiles(t *testing.T) {
	twoSheets := tabletest.Sample{{"a", "b"}, {1, 2}}.XLSX(func(f *excelize.File) {
		tabletest.Must(f.NewSheet("Fall"))
		tabletest.Check(f.SetSheetRow("Fall", "A1", &[]any{"a", "b"}))
		tabletest.Check(f.SetSheetRow("Fall", "A2", &[]any{3, 4}))
	})
	utf16 := tabletest.Must(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String("a,b\n1,é\n"))
	for _, c := range []struct {
		saved, message string
		format         spec.Format
		want           string
	}{
		{"a;b\n1;1,234\n", `line 2, column "b": a number written like 1,234`, spec.Format{Decimal: "comma"}, "1.234"},
		{"a,b\n1,\"1,234\"\n", "cohort.decimal", spec.Format{Decimal: "point"}, "1234"},
		{"a;b\n1;1.234\n", "cohort.decimal", spec.Format{Decimal: "comma"}, "1234"},
		{"a;b;c\n1,5;1.234;1.5\n", "cohort.decimal", spec.Format{Decimal: "point"}, "1.234"},
		{tabletest.Sample{{"a", "b"}, {1.5, "1,234"}}.XLSX(nil), "cohort.decimal", spec.Format{Decimal: "comma"}, "1.234"},
		{tabletest.Sample{{"a", "b"}, {"1,5", 1.234}}.XLSX(nil), "cohort.decimal", spec.Format{Decimal: "point"}, "1.234"},
		{"a,b\n1,03/04/2024\n", "cohort.dateOrder", spec.Format{DateOrder: "day-first"}, "2024-04-03"},
		{"a,b\n1,03/04/2024\n", "cohort.dateOrder", spec.Format{DateOrder: "month-first"}, "2024-03-04"},
		{twoSheets, `cohort.sheet (--sheet) to one of ["Sheet1" "Fall"]`, spec.Format{Sheet: "fall"}, "4"},
		{utf16, "cohort.encoding", spec.Format{Encoding: "UTF-16LE"}, "é"},
	} {
		refusal(t, file(c.saved), Options{}, c.message)
		equal(t, read(t, file(c.saved), Options{Format: c.format}).Columns[1].Text(0), c.want)
	}
}

func TestACodePageIsNamedAndNeverGuessed(t *testing.T) {
	for name, c := range map[string]struct {
		encoding encoding.Encoding
		word     string
	}{
		"CP949":        {korean.EUCKR, "제적"},
		"Windows-1252": {charmap.Windows1252, "évora"},
		"cp1250":       {charmap.Windows1250, "łódź"},
	} {
		named := Options{Format: spec.Format{Encoding: name}}
		for _, rows := range []int{0, 70_000} { // within the first rows, which are looked at twice, and below
			text := "a,b\n" + strings.Repeat("1,x\n", rows) + c.word + "," + c.word
			saved := tabletest.Must(c.encoding.NewEncoder().String(text))
			want := fmt.Sprintf("cohort line %d is not UTF-8", rows+2)
			refusal(t, file(saved), Options{}, want, "cohort.encoding")
			refusal(t, file("\ufeff"+saved), Options{}, want)
			refusal(t, file(saved), Options{Format: spec.Format{Encoding: "UTF-8"}}, want)
			named.Verbatim = []string{"a"}
			equal(t, read(t, file(saved), named).Columns[1].Text(rows), c.word)
			equal(t, read(t, file("\ufeff"+text), named).Columns[1].Text(rows), c.word)
		}
	}
	refusal(t, file("\xc7\xd0\xb9\xf8,\xbb\xf3\xc5\xc2\na,b\n"), Options{}, "line 1 is not UTF-8")
	refusal(t, file("a,b\n"), Options{Format: spec.Format{Encoding: "Klingon"}}, `cohort.encoding "Klingon"`)
}
