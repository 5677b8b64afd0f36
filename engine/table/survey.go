package table

import (
	"cmp"
	"encoding/xml"
	"errors"
	"strings"

	"github.com/xuri/excelize/v2"
)

// survey notes what excelize's stream of stored values leaves out of a sheet: each number's format,
// and the cells that come out empty or 0 although a spreadsheet shows a value in them.
type survey struct {
	name   string // of the workbook
	styles map[string]cellFormat
	// placeholders is true when the workbook asks to be recalculated, as from writers such as
	// XlsxWriter, which save 0 as every formula's result.
	placeholders bool

	formats map[int][]cellFormat // by row, from 1
	lowest  map[mark][2]int      // two rows, because the lowest may be a total's

	row, column int // from 1
	cell        surveyedCell
}

type surveyedCell struct {
	kind, style      string
	formula, inValue bool
	saved, zero      bool
}

// mark is a kind of cell in one column, from 1.
type mark struct {
	column int
	kind   cellKind
}

type cellKind int

const (
	mergedCell cellKind = iota
	unsavedFormula
	zeroFormula
	calculatedFormula
)

func newSurvey(name string, book *excelize.File) *survey {
	calculation := book.WorkBook.CalcPr
	return &survey{
		name: name, styles: numberFormats(book), formats: map[int][]cellFormat{}, lowest: map[mark][2]int{},
		placeholders: calculation != nil && calculation.FullCalcOnLoad != nil && *calculation.FullCalcOnLoad,
	}
}

// visit takes the sheet's XML token by token.
func (s *survey) visit(token xml.Token) (err error) {
	switch t := token.(type) {
	case xml.StartElement:
		err = s.open(t)
	case xml.CharData:
		if s.cell.inValue {
			s.cell.saved, s.cell.zero = true, string(t) == "0"
		}
	case xml.EndElement:
		s.cell.inValue = false
		if t.Name.Local == "c" {
			err = s.closeCell()
		}
	}
	return err
}

func (s *survey) open(e xml.StartElement) (err error) {
	switch e.Name.Local {
	case "row": // a row or cell without a reference follows the one before
		s.row, s.column = cmp.Or(atoi(attribute(e, "r")), s.row+1), 0
	case "c":
		s.column, s.cell = s.column+1, surveyedCell{kind: attribute(e, "t"), style: attribute(e, "s")}
		if reference := attribute(e, "r"); reference != "" {
			s.column, _, err = excelize.CellNameToCoordinates(reference)
		}
	case "f":
		s.cell.formula = true
	case "v": // only text can have an empty result
		s.cell.inValue, s.cell.saved = true, s.cell.kind == "str"
	case "is":
		s.cell.saved = true
	case "mergeCell":
		first, last, _ := strings.Cut(attribute(e, "ref"), ":")
		column, top, _ := excelize.CellNameToCoordinates(first)
		if _, bottom, _ := excelize.CellNameToCoordinates(last); bottom > top {
			s.note(mark{column, mergedCell}, bottom)
		}
	}
	return err
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (s *survey) closeCell() error {
	c := s.cell
	switch {
	case !c.formula:
	case !c.saved:
		s.note(mark{s.column, unsavedFormula}, s.row)
	case c.zero:
		s.note(mark{s.column, zeroFormula}, s.row)
	default:
		s.note(mark{s.column, calculatedFormula}, s.row)
	}
	if !c.saved || c.kind != "" && c.kind != "n" {
		return nil
	}
	if err := (extent{rows: int64(len(s.formats)), columns: int64(s.column)}).check(s.name); err != nil {
		return err
	}
	formats := s.formats[s.row]
	formats = append(formats, make([]cellFormat, max(0, s.column-len(formats)))...)
	formats[s.column-1] = cmp.Or(s.styles[cmp.Or(c.style, "0")], asNumber)
	s.formats[s.row] = formats
	return nil
}

func (s *survey) note(m mark, row int) {
	rows := s.lowest[m]
	s.lowest[m] = [2]int{max(rows[0], row), max(rows[1], min(rows[0], row))}
}

// checkGaps refuses a cell that g has read and whose value the file does not hold. Titles, a total
// and excluded columns may have them.
func (s *survey) checkGaps(g *grid) error {
	for i, c := range g.targets {
		if c == nil {
			continue
		}
		find := func(kind cellKind) int {
			for _, row := range s.lowest[mark{i + 1, kind}] {
				if row > g.header.line && row != g.total {
					return row
				}
			}
			return 0
		}
		if row := find(mergedCell); row > 0 {
			return cellError(g.where(row), c.name, errors.New("the cell is merged with the one above; unmerge the column and fill in every row"))
		}
		row := find(unsavedFormula)
		if s.placeholders && find(calculatedFormula) == 0 { // beside other results, 0 is one too
			row = max(row, find(zeroFormula))
		}
		if row > 0 {
			return cellError(g.where(row), c.name, errors.New("the cell's formula has not been calculated; recalculate the workbook in a spreadsheet and save it"))
		}
	}
	return nil
}
