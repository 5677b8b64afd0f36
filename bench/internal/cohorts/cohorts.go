// Package cohorts describes the three benchmark cohorts, for us and for the peer.
package cohorts

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/run"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

// Cohort is one flat file of the public data.
type Cohort struct {
	Name string
	// Spec's path is within the data folder.
	Spec      spec.Cohort
	Separator string // for the peer, unless it is a comma
}

// All lists the cohorts, smallest first. Like the peer, we are given no ids and no terms.
var All = []Cohort{
	{"uci-697", spec.Cohort{
		Path:    "uci-697/data.csv",
		Outcome: spec.Outcome{Column: "Target", Dropout: []string{"Dropout"}, Unresolved: []string{"Enrolled"}},
	}, ";"},
	{"oulad", spec.Cohort{
		Path:    "oulad/day60.csv",
		Outcome: spec.Outcome{Column: "final_result", Dropout: []string{"Withdrawn"}, Stayed: []string{"Pass", "Fail", "Distinction"}},
		Exclude: []string{"id_student", "code_presentation"},
	}, ""},
	{"synthetic-university", spec.Cohort{
		Path:    "synthetic-university/wide.csv",
		Outcome: spec.Outcome{Column: "Dropout", Dropout: []string{"1"}},
		Exclude: []string{"StudentID"},
	}, ""},
}

// Load reads the cohort from the data folder.
func (c Cohort) Load(ctx context.Context, data string) (*cohort.Cohort, error) {
	snapshot, err := run.FetchNow(ctx, storage.Folder(data), c.Spec, "")
	if err != nil {
		return nil, err
	}
	defer snapshot.Close()
	return cohort.Load(ctx, snapshot.Open, c.Spec, cohort.Options{})
}

// PeerArgs describes the cohort to the scripts in bench/peer.
func (c Cohort) PeerArgs(data string) []string {
	outcome := c.Spec.Outcome
	args := []string{filepath.Join(data, c.Spec.Path), "--sep", cmp.Or(c.Separator, ","), "--label", outcome.Column, "--positive", outcome.Dropout[0]}
	args = append(append(args, "--unresolved"), outcome.Unresolved...)
	return append(append(args, "--exclude"), c.Spec.Exclude...)
}

// Args describes the cohort to dropout run.
func (c Cohort) Args(data string) []string {
	outcome := c.Spec.Outcome
	return []string{
		filepath.Join(data, c.Spec.Path), "--label", outcome.Column, "--dropout", outcome.Dropout[0],
		"--stayed", strings.Join(outcome.Stayed, ","), "--unresolved", strings.Join(outcome.Unresolved, ","),
		"--exclude", strings.Join(c.Spec.Exclude, ","),
	}
}
