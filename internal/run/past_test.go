package run_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/dispatch"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/snapshot"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

func TestARerunBuildsOnEarlierTermsOnly(t *testing.T) {
	w := newWorld(t)
	var runs []*ledger.Manifest
	for term := range 3 {
		w.upload(fmt.Sprint(term), uint64(term))
		runs = append(runs, must(w.local(w.store, fmt.Sprint(term))).Manifest)
	}
	w.spec.Rerun = "again"
	rerun := must(w.local(w.store, "2")).Manifest
	equal(t, rerun.Earlier, []ledger.ID{runs[1].ID, runs[0].ID})
	for _, name := range []string{ledger.ModelFile, ledger.ListFile} {
		equal(t, rerun.Files[name], runs[2].Files[name])
	}

	check(w.store.Delete(t.Context(), "out/runs/"+string(runs[0].ID)+"/"+ledger.ScoresFile))
	w.spec.Rerun = "after a purge"
	rerun = must(w.local(w.store, "2")).Manifest
	equal(t, rerun.Earlier, []ledger.ID{runs[1].ID})
	equal(t, rerun.Findings[len(rerun.Findings)-1].Check, "earlier-run")
}

func TestAJobRefusesLastTermsSnapshot(t *testing.T) {
	history, historyCohort := synthetic.University(1500, 1)
	flat, flatCohort := synthetic.Flat(600, 4, 1)
	for name, c := range map[string]struct {
		files      map[string][]byte
		cohort     spec.Cohort
		edit       string
		published  bool
		rerunCures bool
	}{
		"a published term, exported again": {history, historyCohort, "\n", true, false},
		"a held term, exported again":      {history, historyCohort, "\n", false, true},
		"a published flat file":            {flat, flatCohort, "", true, true},
		"a held flat file":                 {flat, flatCohort, "", false, true},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.spec.Cohort = c.cohort
			for key, data := range c.files {
				w.put(key, data)
			}
			spring := w.order("spring")
			check(w.job(w.store, spring, nil))
			if c.published {
				w.publish("", must(w.ledger().Manifest(t.Context(), spring.ID)))
			}
			w.put(c.cohort.Path, append(c.files[c.cohort.Path], c.edit...))
			equal(t, dispatch.FailureOf(w.job(w.store, w.order("autumn"), nil)).Kind, dispatch.StaleSnapshot)
			w.spec.Rerun = "on purpose"
			equal(t, w.job(w.store, w.order("autumn"), nil) == nil, c.rerunCures)
		})
	}
}

func TestAFrequentScheduleMakesOneListForAnAcademicTerm(t *testing.T) {
	w := newWorld(t)
	files, cohort := synthetic.University(1500, 1)
	w.spec.Cohort = cohort
	w.put("students.csv", files["students.csv"])
	staleOn := func(day string, export int) bool {
		w.put("terms.csv", append(files["terms.csv"], strings.Repeat("\n", export)...))
		order := w.order(day)
		order.Frequent = true
		err := w.job(w.store, order, nil)
		if !errors.Is(err, snapshot.ErrStale) {
			check(err)
		}
		return err != nil
	}
	equal(t, staleOn("monday", 0), false) // and held
	equal(t, staleOn("tuesday", 0), true)
	equal(t, staleOn("tuesday", 1), false)
	w.publish("", must(w.ledger().Manifest(t.Context(), w.order("tuesday").ID)))
	equal(t, staleOn("wednesday", 2), true)
	w.spec.Rerun = "a correction"
	equal(t, staleOn("wednesday", 2), false)
}

func TestAJobRefusesLastTermsSnapshotUnderANewName(t *testing.T) {
	w := newWorld(t)
	w.upload("spring", 1)
	must(w.local(w.store, "spring"))
	w.upload("autumn", 1)
	equal(t, dispatch.FailureOf(w.job(w.store, w.order("autumn"), nil)).Kind, dispatch.StaleSnapshot)
}

func TestRunsWithoutAScheduleBuildOnEarlierRosters(t *testing.T) {
	w := newWorld(t)
	files, cohort := synthetic.University(1500, 1)
	w.spec.Cohort = cohort
	w.put("students.csv", files["students.csv"])
	lines := strings.SplitAfter(string(files["terms.csv"]), "\n")
	runOn := func(lines []string) *ledger.Manifest {
		w.put("terms.csv", []byte(strings.Join(lines, "")))
		return must(w.local(w.store, "")).Manifest
	}
	first := runOn(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return strings.Contains(line, ",2024-") }))
	second := runOn(lines)
	if len(second.TrackRecord) != 1 || second.TrackRecord[0].Run != string(first.ID) {
		t.Errorf("track record = %+v, want the list of %s", second.TrackRecord, first.Cohort.RosterTerm)
	}
	w.spec.Rerun = "again"
	equal(t, runOn(lines).Files[ledger.ListFile], second.Files[ledger.ListFile])
}

func TestAFlatCohortWithoutAScheduleFollowsNoHistory(t *testing.T) {
	w := newWorld(t)
	files, history := synthetic.University(1500, 1)
	flatFiles, flat := synthetic.Flat(600, 4, 1)
	maps.Copy(files, flatFiles)
	for key, data := range files {
		w.put(key, data)
	}
	for _, w.spec.Cohort = range []spec.Cohort{history, flat} {
		outcome := must(w.local(w.store, ""))
		equal(t, outcome.Manifest.Earlier, nil)
		equal(t, outcome.Holds, nil)
	}
}

func TestAFlatCohortWithoutAScheduleIsCheckedAgainstItsLastExport(t *testing.T) {
	w := newWorld(t)
	runOn := func(path string, rows, columns int) (manifest *ledger.Manifest, holds []string) {
		files, _ := synthetic.Flat(rows, columns, 1)
		w.spec.Cohort.Path = path
		w.put(path, files["cohort.csv"])
		outcome := must(w.local(w.store, ""))
		for _, hold := range outcome.Holds {
			holds = append(holds, hold.Check)
		}
		return outcome.Manifest, slices.Compact(holds)
	}
	first, _ := runOn("cohort.csv", 1500, 5)
	cut, holds := runOn("cohort.csv", 600, 4)
	equal(t, holds, []string{string(spec.CheckChangedColumns), string(spec.CheckRosterSize)})
	equal(t, w.published().ID, first.ID)

	other, holds := runOn("another cohort.csv", 600, 4)
	equal(t, holds, nil)
	equal(t, cut.Files[ledger.ListFile], other.Files[ledger.ListFile])
}
