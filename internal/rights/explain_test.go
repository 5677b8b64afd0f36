package rights_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/dropout-operator/dropout-operator/internal/engine/explain"
	"github.com/dropout-operator/dropout-operator/internal/engine/ranked"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/rights"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

func TestEveryStudentIsExplainedAsTheRunScoredThem(t *testing.T) {
	folder := storage.Folder(t.TempDir())
	run, book := newCampus(t, storage.Folder(t.TempDir()), "ann").publish(folder, "2022-1"), ledger.New(folder, prefix)
	for _, line := range must(ranked.Read(must(book.ReadFile(t.Context(), run, ledger.ScoresFile)), false)) {
		e := must(rights.Explain(t.Context(), book, run, line.ID))
		if e.Rank != line.Rank || e.Of != run.List.Roster || e.Listed != (e.Score >= e.Cut.Score) || e.Listed != (len(e.Carried) == 2) || len(e.Data) != run.Cohort.Features {
			t.Fatalf("rank %d is explained as %+v", line.Rank, e)
		}
		// The reasons were found from the snapshot, and the influences from features.csv.
		for _, reason := range e.Reasons {
			if !slices.ContainsFunc(e.Raised, func(i explain.Influence) bool { return strings.HasPrefix(reason, i.Variable) }) {
				t.Errorf("rank %d has the reason %q, and was raised by %v", line.Rank, reason, e.Raised)
			}
		}
		weight := 0.0
		for _, influence := range slices.Concat(e.Raised, e.Lowered) {
			weight += influence.Share
		}
		if math.Abs(weight-1) > 0.03 {
			t.Errorf("the weights of rank %d add up to %v", line.Rank, weight)
		}
	}
	if e := must(rights.Explain(t.Context(), book, run, []string{"nobody"})); e != nil {
		t.Errorf("nobody is explained as %+v", e)
	}
}
