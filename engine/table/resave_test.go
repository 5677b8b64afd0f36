package table

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/unicode/norm"

	"github.com/dropout-operator/dropout-operator/engine/spec"
)

var cohortOptions = Options{Verbatim: []string{"id"}, Categorical: []string{"Left", "Course"}}

// cohort has its first accent after the first kilobyte.
func cohort() sample {
	r := rand.New(rand.NewPCG(1, 2))
	s := sample{{"id", "Mail", "Home region", "GPA", "Income", "Attendance", "Born", "Grant", "Balance", "Course", "Left"}}
	for i := range 60 {
		regions := []any{"North", "South, coast", nil, "São Paulo"}[:3+i/40]
		s = append(s, []any{
			fmt.Sprintf("%05d", i*7), fmt.Sprintf("s%d@example.edu", i), regions[r.IntN(len(regions))], r.Float64() * 4,
			float64(r.IntN(900_000_000)) / 100, float64(r.IntN(1000)) / 1000, time.Date(2000, 1, r.IntN(2000), 0, 0, 0, 0, time.UTC),
			r.IntN(2) == 0, []any{nil, int64(-3), int64(12), int64(1500)}[r.IntN(4)], int64(9 + r.IntN(3)), r.IntN(4) == 0,
		})
	}
	return s
}

// each changes the cells of one type.
func each[T any](change func(T) any) func(any) any {
	return func(cell any) any {
		if v, ok := cell.(T); ok {
			return change(v)
		}
		return cell
	}
}

func resavings() map[string]string {
	s := cohort()
	plain := s.text(',')
	header, body, _ := strings.Cut(plain, "\n")
	encoded := func(e encoding.Encoding, text string) string { return must(e.NewEncoder().String(text)) }
	commas := s.with("", each(func(v float64) any { return strings.Replace(spell(v), ".", ",", 1) }))
	reversed := s.with("", func(cell any) any { return cell })
	reversed[0] = slices.Clone(s[0])
	slices.Reverse(reversed[1:])
	for _, row := range reversed {
		slices.Reverse(row)
	}
	titled := slices.Concat(sample{{"Cohort of 2024, all; by id"}, {"Exported", "2024-03-01"}, {}}, s[:30], sample{{}}, s[30:])
	style := func(from, to string, style excelize.Style) func(*excelize.File) {
		return func(f *excelize.File) { check(f.SetCellStyle("Sheet1", from, to, must(f.NewStyle(&style)))) }
	}
	forms := map[string]string{
		"semicolons":             s.text(';'),
		"tabs":                   s.text('\t'),
		"bars":                   s.text('|'),
		"sep line":               "sep=;\n" + s.text(';'),
		"gzip":                   gzipped(plain),
		"CRLF":                   strings.ReplaceAll(plain, "\n", "\r\n"),
		"CR":                     strings.ReplaceAll(plain, "\n", "\r"),
		"no last line end":       strings.TrimSpace(plain),
		"BOM":                    "\ufeff" + plain,
		"UTF-16LE":               encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), s.text('\t')),
		"UTF-16BE gzip":          gzipped(encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM), plain)),
		"Windows-1252":           encoded(charmap.Windows1252, plain),
		"decomposed accents":     norm.NFD.String(plain),
		"decimal commas":         commas.text(';'),
		"quoted decimal commas":  commas.text(','),
		"titles":                 titled.text(','),
		"padded titles":          "Cohort;;;;;;;;;;\n;;;;;;;;;;\n" + commas.text(';'),
		"banner":                 ",Person,,Study,,,,Money,,,\n" + plain,
		"empty rows":             "\n" + header + "\n,,,,,,,,,,\n \n" + body + "\n\n,,,\n",
		"rule under header":      header + "\n" + strings.Repeat("---,", 10) + "---\n" + body,
		"empty columns":          strings.ReplaceAll(plain, "\n", ",,\n"),
		"rows end in separator":  header + "\n" + strings.ReplaceAll(body, "\n", ",\n"),
		"row numbers":            "," + header + "\n7," + strings.ReplaceAll(strings.TrimSpace(body), "\n", "\n7,"),
		"joined exports":         s[:20].text(',') + slices.Concat(s[:1], s[20:]).text(','),
		"space after separator":  strings.ReplaceAll(s.text(';'), ";", "; "),
		"header case and spaces": " " + strings.ReplaceAll(strings.ToUpper(header), " ", "\u00a0 ") + " \n" + body,
		"category case":          s.with("Home region", each(func(v string) any { return " " + strings.ToUpper(v) + ". " })).text(','),
		"other order":            reversed.text(','),
		"percent":                s.with("Attendance", each(func(v float64) any { return fmt.Sprintf("%.1f%%", v*100) })).text(','),
		"currency":               s.with("Income", each(func(v float64) any { return "R$ " + formatNumber(v) })).text(','),
		"exponents":              s.with("", each(func(v float64) any { return fmt.Sprintf("%.17E", v) })).text(','),
		"parentheses":            strings.ReplaceAll(plain, ",-3,", ",(3),"),
		"whole with point":       s.with("", each(func(v int64) any { return spell(v) + ".0" })).text(','),
		"padded codes":           s.with("Course", each(func(v int64) any { return fmt.Sprintf("%03d", v) })).text(','),
		"ids as formulas":        s.with("id", each(func(v string) any { return `="` + v + `"` })).text(','),
		"xlsx":                   s.xlsx(nil),
		"xlsx of text":           s.with("", func(cell any) any { return spell(cell) }).xlsx(nil),
		"xlsx of decimal commas": commas.xlsx(nil),
		"xlsx with titles":       titled.xlsx(func(f *excelize.File) { check(f.InsertCols("Sheet1", "A", 2)) }),
		"xlsx shown rounded":     s.xlsx(style("D2", "F99", excelize.Style{NumFmt: 9})),
		"xlsx with own dates":    s.xlsx(style("G2", "G99", excelize.Style{CustomNumFmt: new(`[$-416]d "de" mmm`)})),
		"xlsx with padded ids":   s.with("id", each(func(v string) any { return atoi(v) })).xlsx(style("A2", "A99", excelize.Style{CustomNumFmt: new("00000")})),
		"xlsx with notes": s.xlsx(func(f *excelize.File) {
			must(f.NewSheet("Read me"))
			check(f.SetCellValue("Read me", "A1", "Confidential"))
		}),
		"Parquet":            s.parquet(true),
		"Parquet dictionary": s.parquet(false, parquet.MaxRowsPerRowGroup(7), parquet.Compression(&parquet.Zstd)),
		"Parquet of text":    s.with("", func(cell any) any { return spell(cell) }).parquet(false),
	}
	for _, mark := range []string{"NA", "NULL", "#N/A", "-", "?", "n/a", `\N`} {
		forms["missing "+mark] = s.with("", func(cell any) any {
			if cell == nil {
				return mark
			}
			return cell
		}).text(',')
	}
	for yes, no := range map[string]string{"Yes": "no", "TRUE": "FALSE", "1": "0", "1.0": "0.0", "WAHR": "FALSCH"} {
		forms["truth "+yes] = s.with("", each(func(v bool) any { return map[bool]string{true: yes, false: no}[v] })).text(',')
	}
	for _, layout := range []string{"02/01/2006", "1/2/2006", "2.1.06", "2006/01/02", "2-Jan-06", "January 2, 2006", "02Jan2006", time.RFC3339, "1/2/2006 3:04:05 PM"} {
		forms["dates "+layout] = s.with("Born", each(func(v time.Time) any { return v.Format(layout) })).text(',')
	}
	for _, locale := range []string{"en", "de", "fr", "de-CH", "en-IN"} {
		p := message.NewPrinter(language.MustParse(locale))
		forms["thousands "+locale] = s.with("Income", each(func(v float64) any { return p.Sprintf("%.2f", v) })).
			with("Balance", each(func(v int64) any { return p.Sprintf("%d", v) })).
			with("", each(func(v float64) any { return strings.Replace(spell(v), ".", p.Sprintf("%.1f", 0.0)[1:2], 1) })).text(';')
	}
	return forms
}

func TestResavingsGiveTheSameTable(t *testing.T) {
	s := cohort()
	clean := read(t, file(s.text(',')), cohortOptions)
	var kinds []Kind
	for _, c := range clean.Columns {
		kinds = append(kinds, c.Kind)
	}
	equal(t, kinds, []Kind{Text, Text, Category, Number, Number, Number, Date, Number, Number, Category, Category})
	for name, saved := range resavings() {
		t.Run(name, func(t *testing.T) { equal(t, content(read(t, file(saved), cohortOptions)), content(clean)) })
	}
	t.Run("parts", func(t *testing.T) {
		parts := []File{
			Bytes("t/part-2.parquet", []byte(slices.Concat(s[:1], s[40:]).parquet(false))),
			Bytes("t/_SUCCESS", []byte("{}")),
			Bytes("t/.part-0.csv.crc", []byte("crc\x00")),
			Bytes("t/_temporary/0/part-9.csv", []byte(s.text(','))),
			Bytes("t/part-0.csv", []byte(s[:20].text(','))),
			Bytes("t/part-1.csv.gz", []byte(gzipped(slices.Concat(s[:1], s[20:40]).text(',')))),
			Bytes("t/part-3.csv", nil),
			Bytes("t/part-4.csv", []byte(s[:1].text(','))),
		}
		got := read(t, parts, cohortOptions)
		equal(t, content(got), content(clean))
		equal(t, []string{got.Name, got.Where(18), got.Where(19), got.Where(40)}, []string{"t/", "t/part-0.csv line 20", "t/part-1.csv.gz line 2", "t/part-2.parquet row 2"})
	})
}

func TestSettingsSettleAmbiguousFiles(t *testing.T) {
	twoSheets := sample{{"a", "b"}, {1, 2}}.xlsx(func(f *excelize.File) {
		must(f.NewSheet("Fall"))
		check(f.SetSheetRow("Fall", "A1", &[]any{"a", "b"}))
		check(f.SetSheetRow("Fall", "A2", &[]any{3, 4}))
	})
	utf16 := must(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String("a,b\n1,é\n"))
	for _, c := range []struct {
		saved, message string
		format         spec.Format
		want           string
	}{
		{"a;b\n1;1,234\n", `line 2, column "b": a number written like 1,234`, spec.Format{Decimal: "comma"}, "1.234"},
		{"a,b\n1,\"1,234\"\n", "cohort.decimal", spec.Format{Decimal: "point"}, "1234"},
		{"a;b\n1;1.234\n", "cohort.decimal", spec.Format{Decimal: "comma"}, "1234"},
		{"a;b;c\n1,5;1.234;1.5\n", "cohort.decimal", spec.Format{Decimal: "point"}, "1.234"},
		{sample{{"a", "b"}, {1.5, "1,234"}}.xlsx(nil), "cohort.decimal", spec.Format{Decimal: "comma"}, "1.234"},
		{sample{{"a", "b"}, {"1,5", 1.234}}.xlsx(nil), "cohort.decimal", spec.Format{Decimal: "point"}, "1.234"},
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
	cp949 := file(must(korean.EUCKR.NewEncoder().String("학번,상태\n1,제적\n")))
	got := read(t, cp949, Options{Format: spec.Format{Encoding: "CP949"}})
	equal(t, must(got.Column("상태")).Levels, []string{"제적"})
	refusal(t, cp949, Options{Format: spec.Format{Encoding: "UTF-8"}}, "cohort.encoding")
	refusal(t, cp949, Options{Format: spec.Format{Encoding: "Klingon"}}, `cohort.encoding "Klingon"`)

	// The only accent ends the file, on either side of a buffer's edge.
	for pad := range 4 {
		long := "a,b\n" + strings.Repeat("1,x\n", 16381) + "1," + strings.Repeat("x", pad+3) + "é"
		for _, saved := range []string{long, must(charmap.Windows1252.NewEncoder().String(long))} {
			equal(t, read(t, file(saved), Options{}).Columns[1].Text(16381), strings.Repeat("x", pad+3)+"é")
		}
	}
	mixed := "a,b\n" + strings.Repeat("1,é\n", 600) + "1,\xe9\n"
	refusal(t, file(mixed), Options{}, `line 602, column "b"`, "cohort.encoding")
}
