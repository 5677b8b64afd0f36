package table

import (
	"errors"
	"strings"

	"github.com/xuri/excelize/v2"
)

// gaps notes the cells of a sheet that come out empty or 0 although a spreadsheet shows a value in them.
type gaps struct {
	// placeholders is true when the workbook asks to be recalculated, as from writers such as
	// XlsxWriter, which save 0 as every formula's result.
	placeholders bool
	lowest       map[mark][2]int // two rows, because the lowest may be a total's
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

func newGaps(book *excelize.File) gaps {
	calculation := book.WorkBook.CalcPr
	return gaps{calculation != nil && calculation.FullCalcOnLoad != nil && *calculation.FullCalcOnLoad, map[mark][2]int{}}
}

// noteMerge takes a range such as B4:B5.
func (s gaps) noteMerge(cells string) {
	first, last, _ := strings.Cut(cells, ":")
	column, top, _ := excelize.CellNameToCoordinates(first)
	if _, bottom, _ := excelize.CellNameToCoordinates(last); bottom > top {
		s.note(mark{column, mergedCell}, bottom)
	}
}

func (s gaps) noteFormula(column, row int, saved, zero bool) {
	switch {
	case !saved:
		s.note(mark{column, unsavedFormula}, row)
	case zero:
		s.note(mark{column, zeroFormula}, row)
	default:
		s.note(mark{column, calculatedFormula}, row)
	}
}

func (s gaps) note(m mark, row int) {
	rows := s.lowest[m]
	s.lowest[m] = [2]int{max(rows[0], row), max(rows[1], min(rows[0], row))}
}

// checkGaps refuses a cell that g has read and whose value the file does not hold. Titles, a total
// and excluded columns may have them.
func (s gaps) checkGaps(g *grid) error {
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
