package table

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/tabletest"
)

// rewritten is a workbook with pairs of old and new text replaced in its XML.
func rewritten(saved string, pairs ...string) []File {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, entry := range tabletest.Must(zip.NewReader(strings.NewReader(saved), int64(len(saved)))).File {
		content := string(tabletest.Must(io.ReadAll(tabletest.Must(entry.Open()))))
		tabletest.Must(strings.NewReplacer(pairs...).WriteString(tabletest.Must(w.Create(entry.Name)), content))
	}
	tabletest.Check(w.Close())
	return file(out.String())
}

func TestMalformedXMLIsNeverAShorterTable(t *testing.T) {
	saved := tabletest.Cohort(60).XLSX(nil)
	for _, stray := range []string{"R&D", "\x0b", "</oops>", "<5", "a < b", "<b>", "\xe9", "\x00", "<!--", "<![CDATA[", "<b c=d/>", `<b c="&"/>`} {
		refusal(t, rewritten(saved, `<row r="40"`, stray+`<row r="40"`), Options{}, "not well-formed")
	}
}

func TestAFormulaNeedsItsResult(t *testing.T) {
	saved := tabletest.Sample{{"a", "b"}, {1, 2}, {3, 4}}.XLSX(nil)
	const cell = `<c r="B3"><v>4</v></c>`
	for formula, want := range map[string]string{
		`<c r="B3"><f>A3</f><v>3</v></c>`:           "3",
		`<c r="B3"><f>A3-3</f><v>0</v></c>`:         "0",
		`<c r="B3" t="str"><f>""</f><v></v></c>`:    "",
		`<c r="B3" t="e"><f>B9</f><v>#REF!</v></c>`: "",
	} {
		equal(t, read(t, rewritten(saved, cell, formula), Options{}).Columns[1].Text(1), want)
	}
	for writer, files := range map[string][]File{
		"openpyxl":   rewritten(saved, cell, `<c r="B3"><f>A3</f><v/></c>`),
		"excelize":   rewritten(saved, cell, `<c r="B3" t="str"><f>A3</f></c>`),
		"XlsxWriter": rewritten(saved, cell, `<c r="B3"><f>A3</f><v>0</v></c>`, "<calcPr ", `<calcPr fullCalcOnLoad="1" `),
	} {
		t.Run(writer, func(t *testing.T) {
			refusal(t, files, Options{}, `row 3, column "b": the cell's formula has not been calculated`)
			read(t, files, Options{Skip: func(name string) bool { return name == "b" }})
		})
	}
}

func TestZeroIsAResultBesideOthers(t *testing.T) {
	files := rewritten(tabletest.Sample{{"a", "b"}, {1, 2}, {3, 4}}.XLSX(nil), "<calcPr ", `<calcPr fullCalcOnLoad="1" `,
		`<v>2</v>`, `<f>3-A2</f><v>2</v>`, `<v>4</v>`, `<f>3-A3</f><v>0</v>`)
	equal(t, read(t, files, Options{}).Columns[1].Text(1), "0")
}

func TestOnlyATotalNeedsNoResult(t *testing.T) {
	saved := tabletest.Sample{{"a", "b"}, {"x", 7}, {"y", 8}, {"Total", 15}}.XLSX(nil)
	total := []string{`<v>15</v>`, `<f>SUM(B2:B3)</f>`}
	equal(t, read(t, rewritten(saved, total...), Options{}).Rows, 2)
	refusal(t, rewritten(saved, append(total, `<v>7</v>`, `<f>7</f>`)...), Options{}, `row 2, column "b": the cell's formula`)
}

func TestMergedRowsAreRefusedBelowTheHeader(t *testing.T) {
	merged := func(from, to string) []File {
		s := tabletest.Sample{{"Title"}, {}, {"a", "b", "c"}, {1, "Law", 2}, {3, "Law", 4}}
		return file(s.XLSX(func(f *excelize.File) { tabletest.Check(f.MergeCell("Sheet1", from, to)) }))
	}
	equal(t, read(t, merged("A1", "C2"), Options{}).Rows, 2)
	refusal(t, merged("B4", "B5"), Options{}, `row 5, column "b": the cell is merged`)
}

func TestStoredNumbersAreNeverThousands(t *testing.T) {
	comma := Options{Format: spec.Format{Decimal: "comma"}}
	got := read(t, file(tabletest.Sample{{"stored", "typed"}, {1.234, "1.234"}}.XLSX(nil)), comma)
	equal(t, content(got)[2], "1.234|1234|")
	mixed := file(tabletest.Sample{{"a", "b"}, {1, 1.234}, {1, "1,5"}}.XLSX(nil))
	refusal(t, mixed, Options{}, "cohort.decimal (--decimal)")
	refusal(t, mixed, comma, "mixes decimal points and decimal commas")
}

func TestDatesCountFromTheWorkbooksEpoch(t *testing.T) {
	for from1904, want := range map[bool]string{false: "2024-03-04 18:00:00", true: "2028-03-05 18:00:00"} {
		saved := tabletest.Sample{{"a", "b", "c"}, {1, 45355.75, "45355"}}.XLSX(func(f *excelize.File) {
			tabletest.Check(f.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
			tabletest.Check(f.SetCellStyle("Sheet1", "B2", "C2", tabletest.Must(f.NewStyle(&excelize.Style{NumFmt: 14}))))
		})
		withoutReferences := rewritten(saved, ` r="2"`, "", ` r="B2"`, "")
		equal(t, content(read(t, withoutReferences, Options{}))[3], "1|"+want+"|45355|")
	}
}

func TestALargeWorkbookStaysOffTheDisk(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	untouched := time.Unix(0, 0)
	tabletest.Check(os.Chtimes(os.TempDir(), untouched, untouched))
	saved := tabletest.Sample{{"a", "b"}, {1, 2}}.XLSX(nil)
	spaces := strings.Repeat(strings.Repeat(" ", 1<<20)+"<!--row-->", excelize.StreamChunkSize>>20)
	unused := strings.Repeat("<si><t>"+strings.Repeat("x", 1<<20)+"</t></si>", excelize.StreamChunkSize>>20)
	read(t, rewritten(saved, "</sheetData>", "</sheetData>"+spaces, "</sst>", unused+"</sst>"), Options{})
	equal(t, tabletest.Must(os.Stat(os.TempDir())).ModTime().Equal(untouched), true)
}

func TestTextIsWhatExcelizeReads(t *testing.T) {
	saved := tabletest.Sample{{"a", "b"}, {"x", 4}}.XLSX(nil)
	for _, text := range []string{
		`<t>R&amp;D &#233;&#x41; &lt;5</t>`,
		`<r><rPr><b/></rPr><t xml:space="preserve">Civil </t></r> <r><t>Law</t></r>`,
		`<t>東京</t><rPh sb="0" eb="2"><t>トウキョウ</t></rPh>`,
		`<t>a_x000D_b_x005F_x0041_</t>`,
		"<t>a\r\nb<!-- c --><![CDATA[<&>]]></t>",
	} {
		for _, files := range [][]File{
			rewritten(saved, `<c r="B2"><v>4</v></c>`, `<c t='inlineStr' r = "B2" ><is>`+text+`</is></c >`),
			rewritten(saved, `<c r="B2"><v>4</v></c>`, `<c r="B2" t="s"><v>3</v></c>`, "</sst>", "<si>"+text+"</si></sst>"),
		} {
			want := tabletest.Must(tabletest.Must(excelize.OpenReader(files[0].reader())).GetCellValue("Sheet1", "B2"))
			equal(t, read(t, files, Options{Verbatim: []string{"b"}}).Columns[1].Text(0), want)
		}
	}
}

func TestASheetMayHavePrefixesAndACodePage(t *testing.T) {
	files := rewritten(tabletest.Sample{{"a", "b"}, {"Jose", 4}}.XLSX(nil), "UTF-8", "ISO-8859-1", "Jose", "Jos\xe9",
		"<row", "<x:row", "</row", "</x:row", "<c ", "<x:c ", "</c>", "</x:c>", "<v>", "<x:v>", "</v>", "</x:v>")
	got := read(t, files, Options{Verbatim: []string{"a"}})
	equal(t, got.Columns[0].Text(0)+got.Columns[1].Text(0), "José4")
}

func TestTheWindowMayEndAnywhereInARow(t *testing.T) {
	saved := tabletest.Sample{{"a", "b"}, {"x", 4}, {"y", 5}}.XLSX(nil)
	const cell = `<c r="B2"><v>4</v></c>`
	for padding := 64<<10 - 1600; padding < 64<<10; padding += 7 {
		files := rewritten(saved, cell, "<!--"+strings.Repeat("<", padding)+`--><c r="B2" t="str"><f/><v>R&amp;é<![CDATA[<]]></v></c>`)
		equal(t, read(t, files, Options{Verbatim: []string{"b"}}).Columns[1].Text(0), "R&é<")
	}
}

func TestRowsAndCellsThatCannotBePlacedAreRefused(t *testing.T) {
	saved := tabletest.Sample{{"a", "b"}, {"x", 4}, {"y", 5}}.XLSX(nil)
	for old, damaged := range map[string]string{`<row r="3"`: `<row r="2"`, `r="B3"`: `r="ZZZZ3"`, `<c r="B3">`: `<c r="B3" t="s">`, "</worksheet>": ""} {
		refusal(t, rewritten(saved, old, damaged), Options{}, "damaged")
	}
}
