package table

import (
	"bytes"
	"testing"

	"github.com/xuri/excelize/v2"
)

var list = Sheet{
	Header:  []string{"id", "=name", "score"},
	Numeric: []bool{false, false, true},
	Rows:    [][]string{{"007", "José, Jr", "-0.125"}, {"-8", "=1+1", ""}},
}

func TestSheetAsCSV(t *testing.T) {
	equal(t, string(list.CSV()), "\ufeffid,'=name,score\n007,\"José, Jr\",-0.125\n'-8,'=1+1,\n")
	equal(t, Unguard("'-8"), "-8")
}

func TestSheetAsXLSX(t *testing.T) {
	saved := must(list.XLSX())
	if !bytes.Equal(saved, must(list.XLSX())) {
		t.Error("the same sheet gave other bytes")
	}
	book := must(excelize.OpenReader(bytes.NewReader(saved)))
	equal(t, must(book.GetRows("Sheet1")), [][]string{list.Header, list.Rows[0], list.Rows[1][:2]})
	equal(t, must(book.GetCellFormula("Sheet1", "B3")), "")
	equal(t, must(book.GetCellType("Sheet1", "A2")), excelize.CellTypeInlineString)
	equal(t, must(book.GetCellType("Sheet1", "C2")), excelize.CellTypeUnset) // a number
}
