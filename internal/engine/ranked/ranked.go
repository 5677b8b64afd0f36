// Package ranked reads back a run's list.csv and scores.csv, which begin with the same columns.
package ranked

import (
	"bytes"
	"encoding/csv"
	"errors"
	"strconv"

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
	// Rest holds the cells after the score.
	Rest []string
}

// ErrMalformed quotes nothing, since the file names students.
var ErrMalformed = errors.New("it is not a sheet of ranked students")

// Read returns every line of a sheet.
func Read(sheet []byte, grouped bool) ([]Line, error) {
	rows, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(sheet, []byte("\ufeff")))).ReadAll()
	if err != nil || len(rows) == 0 {
		return nil, ErrMalformed
	}
	header, firstID := rows[0], 0
	if grouped {
		firstID = 1
	}
	at := firstID + 1
	for at+1 < len(header) && (header[at] != "rank" || header[at+1] != "score") {
		at++
	}
	if at+1 >= len(header) {
		return nil, ErrMalformed
	}
	lines := make([]Line, len(rows)-1)
	for i, row := range rows[1:] {
		rank, badRank := strconv.Atoi(row[at])
		score, badScore := strconv.ParseFloat(row[at+1], 64)
		if badRank != nil || badScore != nil {
			return nil, ErrMalformed
		}
		for j := range at {
			row[j] = formula.Unguard(row[j])
		}
		lines[i] = Line{ID: row[firstID:at], Rank: rank, Score: score, Rest: row[at+2:]}
		if grouped {
			lines[i].Group = row[0]
		}
	}
	return lines, nil
}
