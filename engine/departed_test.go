package engine_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

func TestAListForADayLeavesOutThoseKnownToHaveGone(t *testing.T) {
	const on, term = "2024-09-29", "2024-2"
	whole, described := synthetic.Campus(1500, 3)
	current := edit(t, whole, "activity.csv", func(rows [][]string) [][]string {
		return append(rows[:1], slices.DeleteFunc(rows[1:], func(row []string) bool { return row[1] > on })...)
	})
	mistyped := edit(t, current, "activity.csv", func(rows [][]string) [][]string {
		rows[1][1] = "2042-03-02"
		return rows
	})
	for name, c := range map[string]struct {
		files  map[string][]byte
		status string
		// onEarly puts the status on the early registration, and not on the running term's record.
		registeredEarly, onEarly bool
	}{
		"excused, with events of later days":  {whole, "deceased", false, false},
		"withdrawn, with early registrations": {current, "withdrawn", true, false},
		"excused, on an early registration":   {current, "deceased", true, true},
		"withdrawn, with one mistyped date":   {mistyped, "withdrawn", false, false},
	} {
		t.Run(name, func(t *testing.T) {
			var gone []string
			files := edit(t, c.files, "terms.csv", func(rows [][]string) [][]string {
				rows[0] = append(rows[0], "status")
				for i := range rows[1:] {
					rows[i+1] = append(rows[i+1], "")
					row := rows[i+1]
					if row[1] != term || i%10 != 0 {
						continue
					}
					if c.registeredEarly {
						rows = append(rows, slices.Concat([]string{row[0], "2025-1"}, row[2:]))
					}
					if c.onEarly {
						row = rows[len(rows)-1]
					}
					gone, row[len(row)-1] = append(gone, row[0]), c.status
				}
				return rows
			})
			cohort := described
			cohort.Outcome.Column, cohort.Outcome.Excused = "status", []string{"deceased"}
			if c.status == "withdrawn" {
				cohort.Outcome.Dropout = []string{c.status}
			}
			result := run(t, engine.Request{Source: inMemory(files), Cohort: cohort, On: on, Selection: spec.Selection{Learners: []string{"lasso"}}})
			scores := filesOf(t, result)["scores.csv"]
			if len(gone) == 0 || slices.ContainsFunc(gone, func(id string) bool { return bytes.Contains(scores, []byte(id)) }) {
				t.Errorf("some of the %d students who have gone are scored", len(gone))
			}
		})
	}
}
