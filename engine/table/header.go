package table

import (
	"slices"
	"strings"
)

// record is one row of a text file or a sheet.
type record struct {
	cells []string
	line  int
}

// sampleRows is how many rows show where the header is, and what separates the cells.
const sampleRows = 100

func filled(cell string) bool { return trim(cell) != "" }

// blank also holds for a rule of dashes, and for a row of nothing but signs.
func (r record) blank() bool {
	return !slices.ContainsFunc(r.cells, func(cell string) bool { return strings.ContainsFunc(cell, alphanumeric) })
}

// fill returns how many cells hold something, and how far they reach.
func (r record) fill() (count, reach int) {
	for i, cell := range r.cells {
		if filled(cell) {
			count, reach = count+1, i+1
		}
	}
	return count, reach
}

// findHeader returns the index of the header among a file's first rows, or -1. Titles and notes
// stand above it: they fill half of the columns at most, or stop short of the rows below.
func findHeader(rows []record) int {
	counts, reaches := make([]int, len(rows)), make([]int, len(rows))
	for i, r := range rows {
		counts[i], reaches[i] = r.fill()
	}
	usualCount, usualReach := upperQuartile(counts), upperQuartile(reaches)
	header := -1
	for i, r := range rows {
		unnamedFirst := i == 0 && counts[i] == reaches[i]-1 && reaches[i] >= usualReach && !filled(r.cells[0])
		if counts[i]*2 <= usualCount && !unnamedFirst {
			continue
		}
		if resemblesData(r, rows[i+1:]) {
			if reaches[i] >= usualReach {
				break
			}
			continue
		}
		header = i
		if reaches[i] >= usualReach && (i+1 == len(rows) || !isBanner(r, rows[i+1])) {
			break
		}
	}
	return header
}

func upperQuartile(values []int) int { return slices.Sorted(slices.Values(values))[len(values)*3/4] }

// isBanner reports whether a row only groups the columns, which the row below it names.
func isBanner(r, below record) bool {
	count, _ := r.fill()
	belowCount, _ := below.fill()
	return belowCount > count+1 && !slices.ContainsFunc(below.cells, isValue)
}

// resemblesData reports whether a row is a student's record: most of the columns that hold numbers,
// dates or addresses in the next row hold one in this row too. Rising years do name columns.
func resemblesData(r record, below []record) bool {
	if len(below) == 0 {
		return !slices.ContainsFunc(r.cells, func(cell string) bool { return filled(cell) && !isValue(cell) })
	}
	var values []string
	names := 0
	for i, cell := range r.cells[:min(len(r.cells), len(below[0].cells))] {
		switch {
		case !isValue(below[0].cells[i]):
		case isValue(cell):
			values = append(values, trim(cell))
		case Level(cell) != "":
			names++
		}
	}
	years := len(values) > 1 && slices.IsSorted(values) && !slices.ContainsFunc(values, func(v string) bool {
		return len(v) < 4 || !strings.HasPrefix(v, "19") && !strings.HasPrefix(v, "20")
	})
	return len(values) > names && !years
}

func isValue(cell string) bool {
	folded := Fold(unwrap(trim(cell)))
	_, f, _ := parseAmount(folded)
	return f != word || parseDate(folded).valid() || isAddress(folded)
}

// commonestWidth returns the number of cells that most rows have, and how many have it.
func commonestWidth(rows []record) (width, count int) {
	counts := map[int]int{}
	for _, r := range rows {
		w := len(r.cells)
		counts[w]++
		if counts[w] > count {
			width, count = w, counts[w]
		}
	}
	return width, count
}
