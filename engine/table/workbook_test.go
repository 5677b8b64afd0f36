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
	for _, stray := range []string{"R&D", "\x0b", "</oops>"} {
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

func TestALargeSheetLeavesNoTemporaryFile(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	saved := tabletest.Sample{{"a", "b"}, {1, 2}}.XLSX(nil)
	spaces := strings.Repeat(strings.Repeat(" ", 1<<20)+"<!--row-->", excelize.StreamChunkSize>>20)
	read(t, rewritten(saved, "</sheetData>", "</sheetData>"+spaces), Options{})
	equal(t, len(tabletest.Must(os.ReadDir(folder))), 0)
}

// excelize ignores a full disk when it keeps them there, and rows would be lost.
func TestSharedStringsStayOffTheDisk(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	untouched := time.Unix(0, 0)
	tabletest.Check(os.Chtimes(folder, untouched, untouched))
	saved := tabletest.Sample{{"a", "b"}, {1, 2}}.XLSX(nil)
	unused := strings.Repeat("<si><t>"+strings.Repeat("x", 1<<20)+"</t></si>", excelize.StreamChunkSize>>20)
	read(t, rewritten(saved, "</sst>", unused+"</sst>"), Options{})
	equal(t, tabletest.Must(os.Stat(folder)).ModTime().Equal(untouched), true)
}
