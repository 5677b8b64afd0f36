// Package ranked reads back a run's list.csv, scores.csv and features.csv, which begin with the same columns.
package ranked

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/dropout-operator/dropout-operator/internal/engine/formula"
)

// Line is one student's.
type Line struct {
	// Group is empty unless the cohort is grouped.
	Group string
	// ID holds the student's value in each id column.
	ID    []string
	Rank  int
	Score float64

	cells   []string
	columns map[string]int
}

// ErrMalformed quotes nothing, since the file names students.
var ErrMalformed = errors.New("it is not a sheet of ranked students")

// KeySeparator joins the values of several id columns into a key's text.
const KeySeparator = "\x1f"

// Key identifies the line's student across runs.
func (l Line) Key() string { return strings.Join(l.ID, KeySeparator) }

// Cell returns the text in one of the columns after the score, or "" if there is no such column.
func (l Line) Cell(column string) string {
	if at, ok := l.columns[column]; ok {
		return formula.Unguard(l.cells[at])
	}
	return ""
}

// Read returns every line of a sheet.
func Read(sheet []byte, grouped bool) ([]Line, error) {
	return Where(sheet, grouped, func(Line) bool { return true })
}

// Where returns the lines of a sheet for which keep holds.
func Where(sheet []byte, grouped bool, keep func(Line) bool) ([]Line, error) {
	rows := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(sheet, []byte("\ufeff"))))
	header, err := rows.Read()
	firstID := 0
	if grouped {
		firstID = 1
	}
	at := firstID + 1
	for at+1 < len(header) && (header[at] != "rank" || header[at+1] != "score") {
		at++
	}
	if err != nil || at+1 >= len(header) {
		return nil, ErrMalformed
	}
	columns := map[string]int{}
	for i := len(header) - 1; i > at+1; i-- { // ours come before a carried column of the same name
		columns[formula.Unguard(header[i])] = i
	}
	var lines []Line
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return lines, nil
		} else if err != nil {
			return nil, ErrMalformed
		}
		rank, badRank := strconv.Atoi(row[at])
		score, badScore := strconv.ParseFloat(row[at+1], 64)
		if badRank != nil || badScore != nil {
			return nil, ErrMalformed
		}
		for j := range at {
			row[j] = formula.Unguard(row[j])
		}
		line := Line{ID: row[firstID:at], Rank: rank, Score: score, cells: row, columns: columns}
		if grouped {
			line.Group = row[0]
		}
		if keep(line) {
			lines = append(lines, line)
		}
	}
}
