package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/dropout-operator/dropout-operator/internal/engine/formula"
)

// Sheet is a table to write for people who open it in a spreadsheet.
type Sheet struct {
	Header []string
	// Numeric marks the columns whose cells are numbers of our own formatting. All others are text.
	Numeric []bool
	Rows    [][]string
}

func (s Sheet) numeric(column int) bool { return column < len(s.Numeric) && s.Numeric[column] }

// CSV returns the sheet as UTF-8, with the byte order mark that Excel needs to show accents. Text
// that a spreadsheet would take for a formula gets a leading apostrophe, which [formula.Unguard] removes.
func (s Sheet) CSV() []byte {
	out := bytes.NewBufferString("\ufeff")
	w := csv.NewWriter(out)
	var cells []string
	write := func(row []string, header bool) {
		cells = append(cells[:0], row...)
		for i, cell := range cells {
			if header || !s.numeric(i) {
				cells[i] = formula.Guard(cell)
			}
		}
		_ = w.Write(cells) // a buffer takes every write
	}
	write(s.Header, true)
	for _, row := range s.Rows {
		write(row, false)
	}
	w.Flush()
	return out.Bytes()
}

// XLSX returns the sheet as a workbook with a frozen header. Text is stored as text, so ids keep
// their zeros and nothing is a formula.
func (s Sheet) XLSX() (_ []byte, err error) {
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	w, err := book.NewStreamWriter(book.GetSheetName(0))
	if err != nil {
		return nil, err
	}
	if err := s.writeHeader(book, w); err != nil {
		return nil, err
	}
	var cells []any
	for i, row := range s.Rows {
		cells = cells[:0]
		for column, text := range row {
			cells = append(cells, s.cell(column, text))
		}
		start, err := excelize.CoordinatesToCellName(1, i+2)
		if err != nil {
			return nil, err
		}
		if err := w.SetRow(start, cells); err != nil {
			return nil, err
		}
	}
	if err := w.Flush(); err != nil {
		return nil, err
	}
	out, err := book.WriteToBuffer()
	if err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

func (s Sheet) cell(column int, text string) any {
	if text == "" {
		return nil
	}
	if s.numeric(column) {
		if value, f := parseNumber(text); f != word {
			return value
		}
	}
	return text
}

func (s Sheet) writeHeader(book *excelize.File, w *excelize.StreamWriter) error {
	bold, err := book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	if err != nil {
		return err
	}
	cells := make([]any, len(s.Header))
	for i, name := range s.Header {
		cells[i] = excelize.Cell{StyleID: bold, Value: name}
		width := utf8.RuneCountInString(name)
		for _, row := range s.Rows[:min(len(s.Rows), sampleRows)] {
			if i < len(row) {
				width = max(width, utf8.RuneCountInString(row[i]))
			}
		}
		if err := w.SetColWidth(i+1, i+1, float64(min(width+2, 80))); err != nil {
			return err
		}
	}
	if err := w.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}); err != nil {
		return err
	}
	return w.SetRow("A1", cells)
}
