package engine_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

// withBalances gives a university's student table today's balances: a share of those who have gone owe something.
func withBalances(t *testing.T, lastTerm string, share float64) engine.Request {
	t.Helper()
	files, described := synthetic.University(5000, 1)
	last := map[string]string{}
	files = edit(t, files, "terms.csv", func(rows [][]string) [][]string {
		kept := slices.DeleteFunc(rows[1:], func(row []string) bool { return row[1] > lastTerm })
		for _, row := range kept {
			last[row[0]] = row[1]
		}
		return rows[:1+len(kept)]
	})
	files = edit(t, files, "students.csv", func(rows [][]string) [][]string {
		random, degree := rand.New(rand.NewPCG(1, 1)), slices.Index(rows[0], "degree_term")
		rows[0] = append(rows[0], "balance")
		for i, row := range rows[1:] {
			leaves, owesAnyway := random.Float64() < share, random.Float64() < 0.03
			if row[degree] > lastTerm {
				row[degree] = ""
			}
			owes := owesAnyway || leaves && row[degree] == "" && last[row[0]] < lastTerm
			rows[i+1] = append(row, map[bool]string{true: "500", false: "0"}[owes])
		}
		return rows
	})
	return engine.Request{Cohort: described, Selection: spec.Selection{Coverage: "80%", Learners: []string{"lasso"}}, Source: inMemory(files)}
}

func TestABacktestRepairsWhatOnlyTheWholeExportShows(t *testing.T) {
	request := withBalances(t, "2024-2", 0.6)
	got, err := engine.Backtest(t.Context(), request, 1)
	if err != nil {
		t.Fatal(err)
	}
	request.Cohort.Exclude = []string{"balance"}
	want, err := engine.Backtest(t.Context(), request, 1)
	if err != nil {
		t.Fatal(err)
	}
	if got[0].Counts != want[0].Counts || got[0].ROCAUC != want[0].ROCAUC || len(got[0].Repairs) != 1 {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestASubtleRewritePassesOneRunAndIsProvedByTheNext(t *testing.T) {
	first := run(t, withBalances(t, "2023-2", 0.2))
	request := withBalances(t, "2024-1", 0.2)
	if alone := run(t, request); len(first.Summary.Findings)+len(alone.Summary.Findings) > 0 {
		t.Fatalf("the rewrite is not subtle: %v, %v", first.Summary.Findings, alone.Summary.Findings)
	}
	request.Earlier = []engine.Earlier{{Summary: &first.Summary, Scores: first.Ranking.ScoreSheet().CSV()}}
	second := run(t, request)
	if repairs := second.Summary.Repairs(); len(repairs) != 1 || repairs[0].Check != string(spec.CheckRewrittenColumns) || len(second.Summary.Holds()) > 0 {
		t.Fatalf("got %+v", second.Summary.Findings)
	}
	request.Cohort.Exclude = []string{"balance"}
	sameFiles(t, second, run(t, request))
}
