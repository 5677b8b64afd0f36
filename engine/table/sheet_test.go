package table

import (
	"bytes"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/dropout-operator/dropout-operator/internal/engine/tabletest"
)

var list = Sheet{
	Header:  []string{"id", "=name", "score"},
	Numeric: []bool{false, false, true},
	About:   []Note{{"What it is", "=A list."}},
	Rows:    [][]string{{"007", "José, Jr", "-0.125"}, {"-8", "=1+1", ""}},
}

func TestSheetAsCSV(t *testing.T) {
	equal(t, string(list.CSV()), "\ufeffid,'=name,score\n007,\"José, Jr\",-0.125\n'-8,'=1+1,\n")
}

func TestSheetAsXLSX(t *testing.T) {
	saved := tabletest.Must(list.XLSX())
	for range 20 {
		if !bytes.Equal(saved, tabletest.Must(list.XLSX())) {
			t.Fatal("the same sheet gave other bytes")
		}
	}
	book := tabletest.Must(excelize.OpenReader(bytes.NewReader(saved)))
	equal(t, tabletest.Must(book.GetRows("List")), [][]string{list.Header, list.Rows[0], list.Rows[1][:2]})
	equal(t, tabletest.Must(book.GetCellFormula("List", "B3")), "")
	equal(t, tabletest.Must(book.GetCellType("List", "A2")), excelize.CellTypeInlineString)
	equal(t, tabletest.Must(book.GetCellType("List", "C2")), excelize.CellTypeUnset) // a number
}
