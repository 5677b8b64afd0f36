package run_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/calendar"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/run"
	"github.com/dropout-operator/dropout-operator/internal/snapshot"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

func TestAPastTermIsWrittenButNotPublished(t *testing.T) {
	w := newWorld(t)
	files, cohort := synthetic.University(1500, 1)
	w.spec.Cohort = cohort
	for key, data := range files {
		w.put(key, data)
	}
	schedule := must(calendar.New(&v1alpha1.Schedule{Terms: []v1alpha1.Term{{Name: "autumn", At: "2025-01-10"}}}))
	scheduled := func() (run.Result, error) {
		return run.Local(t.Context(), run.Request{Source: w.store, Ledger: w.ledger(), Term: "autumn", Schedule: schedule, Spec: w.spec})
	}
	current := must(scheduled()).Manifest
	refused := func(result run.Result) {
		t.Helper()
		equal(t, result.Holds[len(result.Holds)-1].Check, run.BehindCheck)
		equal(t, result.Latest.Terms, []ledger.Published{current.Published()})
		equal(t, w.published().ID, current.ID)
	}
	w.spec.AsOf = "2023-1"
	refused(must(scheduled()))
	refused(must(w.local(w.store, "")))

	w.spec.AsOf = ""
	old := slices.DeleteFunc(strings.SplitAfter(string(files["terms.csv"]), "\n"), func(line string) bool { return strings.Contains(line, ",2024-") })
	w.put("terms.csv", []byte(strings.Join(old, "")))
	refused(must(w.local(w.store, "")))
	_, findings, err := run.Check(t.Context(), run.Request{Source: w.store, Ledger: w.ledger(), Spec: w.spec})
	equal(t, must(findings, err)[len(findings)-1].Check, run.BehindCheck)
	_, err = scheduled()
	equal(t, errors.Is(err, snapshot.ErrStale), true)
	w.spec.Selection.Seed++
	equal(t, errors.Is(w.job(w.store, w.order(""), nil), snapshot.ErrStale), true)
	w.spec.Rerun = "for a pin"
	check(w.job(w.store, w.order("autumn"), nil))
	refused(must(scheduled()))
}

func TestATrialChangesNothingUntilItIsRunInEarnest(t *testing.T) {
	w := newWorld(t)
	w.upload("1", 1)
	w.upload("2", 2)
	first := must(w.local(w.store, "1")).Manifest
	request := run.Request{Source: w.store, Ledger: w.ledger(), Term: "2", Spec: w.spec, KeepRuns: 1, Trial: true}
	trial := must(run.Local(t.Context(), request))
	equal(t, w.published().ID, first.ID)

	request.Trial = false
	equal(t, must(run.Local(t.Context(), request)).Reused, true)
	equal(t, must(w.ledger().Runs(t.Context())), []*ledger.Manifest{trial.Manifest})
	equal(t, w.published().ID, trial.Manifest.ID)
}

func TestLocalKeepsTheLastRerunRequest(t *testing.T) {
	w := newWorld(t)
	w.upload("1", 1)
	must(w.local(w.store, "1"))
	w.spec.Rerun = "again"
	again := must(w.local(w.store, "1")).Manifest
	w.spec.Rerun = ""
	equal(t, must(w.local(w.store, "1")).Latest.Run, again.ID)
}
