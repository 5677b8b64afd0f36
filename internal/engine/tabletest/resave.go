package tabletest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/unicode/norm"
)

// Cohort has a column of each kind. Students with a low GPA tend to have left, and a fifth are
// still enrolled.
func Cohort(rows int) Sample {
	r := rand.New(rand.NewPCG(1, 2))
	s := Sample{{"id", "Mail", "Home region", "GPA", "Income", "Attendance", "Born", "Grant", "Balance", "Course", "Left"}}
	for i := range rows {
		regions := []any{"North", "South, coast", nil, "São Paulo"}[:min(4, 3+i/40)]
		gpa := r.Float64() * 4
		var left any
		if i%5 > 0 {
			left = gpa < r.Float64()*3
		}
		s = append(s, []any{
			fmt.Sprintf("%05d", i*7), fmt.Sprintf("s%d@example.edu", i), regions[r.IntN(len(regions))], gpa,
			float64(r.IntN(900_000_000)) / 100, float64(r.IntN(1000)) / 1000, time.Date(2000, 1, r.IntN(2000), 0, 0, 0, 0, time.UTC),
			r.IntN(2) == 0, []any{nil, int64(-3), int64(12), int64(1500)}[r.IntN(4)], int64(9 + r.IntN(3)), left,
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

// Resavings returns files, by name, that all hold the same [Cohort].
func Resavings(s Sample) map[string]string {
	plain := s.Text(',')
	header, body, _ := strings.Cut(plain, "\n")
	encoded := func(e encoding.Encoding, text string) string { return Must(e.NewEncoder().String(text)) }
	commas := s.With("", each(func(v float64) any { return strings.Replace(Spell(v), ".", ",", 1) }))
	reversed := s.With("", func(cell any) any { return cell })
	reversed[0] = slices.Clone(s[0])
	slices.Reverse(reversed[1:])
	for _, row := range reversed {
		slices.Reverse(row)
	}
	titled := slices.Concat(Sample{{"Cohort of 2024, all; by id"}, {"Exported", "2024-03-01"}, {}}, s[:30], Sample{{}}, s[30:])
	style := func(from, to string, style excelize.Style) func(*excelize.File) {
		return func(f *excelize.File) {
			Check(f.SetCellStyle("Sheet1", from, fmt.Sprint(to, len(s)), Must(f.NewStyle(&style))))
		}
	}
	forms := map[string]string{
		"semicolons":             s.Text(';'),
		"tabs":                   s.Text('\t'),
		"bars":                   s.Text('|'),
		"sep line":               "sep=;\n" + s.Text(';'),
		"gzip":                   Gzipped(plain),
		"CRLF":                   strings.ReplaceAll(plain, "\n", "\r\n"),
		"CR":                     strings.ReplaceAll(plain, "\n", "\r"),
		"no last line end":       strings.TrimSpace(plain),
		"BOM":                    "\ufeff" + plain,
		"UTF-16LE":               encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), s.Text('\t')),
		"UTF-16BE gzip":          Gzipped(encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM), plain)),
		"decomposed accents":     norm.NFD.String(plain),
		"decimal commas":         commas.Text(';'),
		"quoted decimal commas":  commas.Text(','),
		"titles":                 titled.Text(','),
		"padded titles":          "Cohort;;;;;;;;;;\n;;;;;;;;;;\n" + commas.Text(';'),
		"banner":                 ",Person,,Study,,,,Money,,,\n" + plain,
		"empty rows":             "\n" + header + "\n,,,,,,,,,,\n \n" + body + "\n\n,,,\n",
		"rule under header":      header + "\n" + strings.Repeat("---,", 10) + "---\n" + body,
		"empty columns":          strings.ReplaceAll(plain, "\n", ",,\n"),
		"rows end in separator":  header + "\n" + strings.ReplaceAll(body, "\n", ",\n"),
		"row numbers":            "," + header + "\n7," + strings.ReplaceAll(strings.TrimSpace(body), "\n", "\n7,"),
		"joined exports":         s[:20].Text(',') + slices.Concat(s[:1], s[20:]).Text(','),
		"space after separator":  strings.ReplaceAll(s.Text(';'), ";", "; "),
		"header case and spaces": " " + strings.ReplaceAll(strings.ToUpper(header), " ", "\u00a0 ") + " \n" + body,
		"category case":          s.With("Home region", each(func(v string) any { return " " + strings.ToUpper(v) + ". " })).Text(','),
		"other order":            reversed.Text(','),
		"percent":                s.With("Attendance", each(func(v float64) any { return fmt.Sprintf("%.1f%%", v*100) })).Text(','),
		"currency":               s.With("Income", each(func(v float64) any { return "R$ " + strconv.FormatFloat(v, 'f', -1, 64) })).Text(','),
		"exponents":              s.With("", each(func(v float64) any { return fmt.Sprintf("%.17E", v) })).Text(','),
		"parentheses":            strings.ReplaceAll(plain, ",-3,", ",(3),"),
		"whole with point":       s.With("", each(func(v int64) any { return Spell(v) + ".0" })).Text(','),
		"padded codes":           s.With("Course", each(func(v int64) any { return fmt.Sprintf("%03d", v) })).Text(','),
		"ids as formulas":        s.With("id", each(func(v string) any { return `="` + v + `"` })).Text(','),
		"xlsx":                   s.XLSX(nil),
		"xlsx of text":           s.With("", func(cell any) any { return Spell(cell) }).XLSX(nil),
		"xlsx of decimal commas": commas.XLSX(nil),
		"xlsx with titles":       titled.XLSX(func(f *excelize.File) { Check(f.InsertCols("Sheet1", "A", 2)) }),
		"xlsx shown rounded":     s.XLSX(style("D2", "F", excelize.Style{NumFmt: 9})),
		"xlsx with own dates":    s.XLSX(style("G2", "G", excelize.Style{CustomNumFmt: new(`[$-416]d "de" mmm`)})),
		"xlsx with padded ids":   s.With("id", each(func(v string) any { return Must(strconv.Atoi(v)) })).XLSX(style("A2", "A", excelize.Style{CustomNumFmt: new("00000")})),
		"xlsx with notes": s.XLSX(func(f *excelize.File) {
			Must(f.NewSheet("Read me"))
			Check(f.SetCellValue("Read me", "A1", "Confidential"))
		}),
		"Parquet":            s.Parquet(true),
		"Parquet dictionary": s.Parquet(false, parquet.MaxRowsPerRowGroup(7), parquet.Compression(&parquet.Zstd)),
		"Parquet of text":    s.With("", func(cell any) any { return Spell(cell) }).Parquet(false),
	}
	for _, mark := range []string{"NA", "NULL", "#N/A", "-", "?", "n/a", `\N`} {
		forms["missing "+mark] = s.With("", func(cell any) any {
			if cell == nil {
				return mark
			}
			return cell
		}).Text(',')
	}
	for yes, no := range map[string]string{"Yes": "no", "TRUE": "FALSE", "1": "0", "1.0": "0.0", "WAHR": "FALSCH"} {
		forms["truth "+yes] = s.With("", each(func(v bool) any { return map[bool]string{true: yes, false: no}[v] })).Text(',')
	}
	for _, layout := range []string{"02/01/2006", "1/2/2006", "2.1.06", "2006/01/02", "2-Jan-06", "January 2, 2006", "02Jan2006", time.RFC3339, "1/2/2006 3:04:05 PM"} {
		forms["dates "+layout] = s.With("Born", each(func(v time.Time) any { return v.Format(layout) })).Text(',')
	}
	for _, locale := range []string{"en", "de", "fr", "de-CH", "en-IN"} {
		p := message.NewPrinter(language.MustParse(locale))
		forms["thousands "+locale] = s.With("Income", each(func(v float64) any { return p.Sprintf("%.2f", v) })).
			With("Balance", each(func(v int64) any { return p.Sprintf("%d", v) })).
			With("", each(func(v float64) any { return strings.Replace(Spell(v), ".", p.Sprintf("%.1f", 0.0)[1:2], 1) })).Text(';')
	}
	return forms
}
