// Package rights answers a student's requests to see what the runs hold about them, and to have it erased.
package rights

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/ranked"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
)

// Erased is what an erasure did.
type Erased struct {
	ledger.Erasure
	// Found counts the students whom some file named.
	Found int
	// Misspelled are the positions of the keys that no file had, but for letter case or leading zeros.
	// Those students are not erased, since such ids can be different people's.
	Misspelled []int
	// Unsearched are the runs whose id columns are too many or too few for the keys.
	Unsearched []ledger.ID
}

// Erase removes the students with these keys from all that a ledger holds. The id columns serve
// for the files whose run does not say which are its own.
func Erase(ctx context.Context, book *ledger.Ledger, id, keys []string, now time.Time) (Erased, error) {
	e := eraser{id: id, asked: map[string]bool{}, seen: map[string]bool{}, unsearched: map[ledger.ID]bool{}}
	for _, key := range keys {
		e.asked[key] = true
	}
	record, err := book.Erase(ctx, ledger.Erasure{At: now.UTC(), Students: len(e.asked)}, e.redact)
	erased, everyone := Erased{Erasure: record, Unsearched: slices.Sorted(maps.Keys(e.unsearched))}, records.NewDirectory(e.seen)
	for key := range e.asked {
		if e.seen[key] {
			erased.Found++
		}
	}
	for i, key := range keys {
		if !e.seen[key] && len(everyone.Find(key)) > 0 {
			erased.Misspelled = append(erased.Misspelled, i)
		}
	}
	return erased, err
}

type eraser struct {
	id          []string
	asked, seen map[string]bool // by key
	unsearched  map[ledger.ID]bool
}

var errAltered = badinput.Errorf("the file is not as a run wrote it, so students cannot be removed from it: restore or delete it")

func (e eraser) redact(run *ledger.Manifest, name string, data []byte) ([]byte, error) {
	id := e.id
	if run != nil {
		id = run.Spec.Cohort.ID
	}
	if len(id) != len(e.id) {
		e.unsearched[run.ID] = true
		return data, nil
	}
	sheet := &sieve{eraser: e, id: id}
	redact := sheet.redactCSV
	if path.Ext(name) == ".xlsx" {
		redact = sheet.redactWorkbook
	}
	redacted, err := redact(data)
	// A list that somebody has saved over, say with semicolons, must not pass for one without the students.
	mustName := slices.Contains([]string{ledger.ListFile, ledger.WorkbookFile, ledger.ScoresFile, ledger.FeaturesFile}, path.Base(name))
	if err != nil || mustName && !sheet.namesStudents() {
		return nil, errAltered
	}
	return redacted, nil
}

// sieve takes one sheet's rows in order, header first.
type sieve struct {
	eraser
	id      []string
	columns []int // of the ids
}

func (s *sieve) namesStudents() bool { return s.columns != nil && !slices.Contains(s.columns, -1) }

// catches reports whether a row is to be erased.
func (s *sieve) catches(cells []string) bool {
	if s.columns == nil {
		for _, name := range s.id {
			s.columns = append(s.columns, slices.IndexFunc(cells, func(cell string) bool { return table.Fold(cell) == table.Fold(name) }))
		}
		return false
	}
	if !s.namesStudents() || slices.Max(s.columns) >= len(cells) {
		return false
	}
	parts := make([]string, len(s.columns))
	for i, column := range s.columns {
		parts[i] = cells[column]
	}
	key := strings.Clone(strings.Join(parts, ranked.KeySeparator)) // which lets go of the row
	s.seen[key] = true
	return s.asked[key]
}

func (s *sieve) redactCSV(data []byte) ([]byte, error) {
	return ranked.Rewrite(data, func(cells []string, row []byte) []byte {
		if s.catches(cells) {
			return nil
		}
		return row
	})
}

// redactWorkbook writes the workbook afresh from the rows that remain.
func (s *sieve) redactWorkbook(data []byte) (_ []byte, err error) {
	book, err := excelize.OpenReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, book.Close()) }()
	list := book.GetSheetName(0)
	rows, err := book.GetRows(list, excelize.Options{RawCellValue: true})
	if err != nil {
		return nil, err
	}
	all := len(rows)
	rows = slices.DeleteFunc(rows, s.catches)
	if len(rows) == all {
		return data, nil
	}
	// A run writes each text into its cell. A workbook that was saved since may hold somebody's work.
	if kind, err := book.GetCellType(list, "A1"); err != nil || kind != excelize.CellTypeInlineString {
		return nil, errAltered
	}
	sheet := table.Sheet{Header: rows[0], Rows: rows[1:]}
	for column := range sheet.Header {
		cell, _ := excelize.CoordinatesToCellName(column+1, 2) // the header has this column
		kind, err := book.GetCellType(list, cell)
		if err != nil {
			return nil, err
		}
		text, _ := book.GetCellValue(list, cell)
		sheet.Numeric = append(sheet.Numeric, text != "" && kind != excelize.CellTypeInlineString)
	}
	for _, about := range book.GetSheetList()[1:] {
		notes, err := book.GetRows(about)
		if err != nil {
			return nil, err
		}
		for _, note := range notes {
			note = append(note, "", "")
			sheet.About = append(sheet.About, table.Note{Heading: note[0], Text: note[1]})
		}
	}
	return sheet.XLSX()
}
