package table

import (
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"

	"github.com/dropout-operator/dropout-operator/engine/internal/tabletest"
	"github.com/dropout-operator/dropout-operator/engine/spec"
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
		{twoSheets, `cohort.sheet to one of ["Sheet1" "Fall"]`, spec.Format{Sheet: "fall"}, "4"},
		{utf16, "cohort.encoding", spec.Format{Encoding: "UTF-16LE"}, "é"},
	} {
		refusal(t, file(c.saved), Options{}, c.message)
		equal(t, read(t, file(c.saved), Options{Format: c.format}).Columns[1].Text(0), c.want)
	}
}

func TestEncodings(t *testing.T) {
	cp949 := file(tabletest.Must(korean.EUCKR.NewEncoder().String("학번,상태\n1,제적\n")))
	got := read(t, cp949, Options{Format: spec.Format{Encoding: "CP949"}})
	equal(t, tabletest.Must(got.Column("상태")).Levels, []string{"제적"})
	refusal(t, cp949, Options{Format: spec.Format{Encoding: "UTF-8"}}, "cohort.encoding")
	refusal(t, cp949, Options{Format: spec.Format{Encoding: "Klingon"}}, `cohort.encoding "Klingon"`)

	// The only accent ends the file, on either side of a buffer's edge.
	for pad := range 4 {
		long := "a,b\n" + strings.Repeat("1,x\n", 16381) + "1," + strings.Repeat("x", pad+3) + "é"
		for _, saved := range []string{long, tabletest.Must(charmap.Windows1252.NewEncoder().String(long))} {
			equal(t, read(t, file(saved), Options{}).Columns[1].Text(16381), strings.Repeat("x", pad+3)+"é")
		}
	}
	mixed := "a,b\n" + strings.Repeat("1,é\n", 600) + "1,\xe9\n"
	refusal(t, file(mixed), Options{}, `line 602, column "b"`, "cohort.encoding")
}
