package ledger

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"io"
	"strconv"

	"github.com/dropout-operator/dropout-operator/internal/engine/formula"
)

// Entry is one line of a counselling list.
type Entry struct {
	// Group is empty unless the cohort is grouped.
	Group string
	// ID holds the student's value in each id column.
	ID    []string
	Rank  int
	Score float64
}

// Top returns at most limit entries from the top of a run's list. Groups share the limit equally.
func (l *Ledger) Top(ctx context.Context, run *Manifest, limit int) ([]Entry, error) {
	list, err := l.ReadFile(ctx, run, ListFile)
	if err != nil {
		return nil, err
	}
	entries, ok := top(list, len(run.Groups), limit)
	if !ok {
		return nil, l.damaged(l.runKey(run.ID, ListFile))
	}
	return entries, nil
}

func top(list []byte, groups, limit int) (entries []Entry, ok bool) {
	firstID, share := 0, limit
	if groups > 0 {
		firstID, share = 1, max(1, limit/groups)
	}
	lines := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(list, []byte("\ufeff"))))
	header, _ := lines.Read()
	rank := firstID + 1
	for rank+1 < len(header) && (header[rank] != "rank" || header[rank+1] != "score") {
		rank++
	}
	if rank+1 >= len(header) {
		return nil, false
	}
	taken := map[string]int{}
	for len(entries) < limit {
		line, err := lines.Read()
		if err != nil {
			return entries, errors.Is(err, io.EOF)
		}
		for i := range rank {
			line[i] = formula.Unguard(line[i])
		}
		entry := Entry{ID: line[firstID:rank]}
		if groups > 0 {
			entry.Group = line[0]
		}
		if entry.Rank, err = strconv.Atoi(line[rank]); err != nil {
			return nil, false
		}
		if entry.Score, err = strconv.ParseFloat(line[rank+1], 64); err != nil {
			return nil, false
		}
		if taken[entry.Group]++; taken[entry.Group] <= share {
			entries = append(entries, entry)
		}
	}
	return entries, true
}
