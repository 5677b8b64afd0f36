package ledger_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/calendar"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
)

func held(run *ledger.Manifest) *ledger.Manifest {
	run.Findings = []summary.Finding{{Check: "drift", Holds: true}}
	return run
}

func line(run *ledger.Manifest, reason ledger.Reason) ledger.Publication {
	return ledger.Publication{Run: run.ID, Term: run.Term, Reason: reason}
}

func series(term, spec string) string { return ledger.Series(term, ledger.Spec{Rerun: spec}) }

func TestChoose(t *testing.T) {
	type runs = []*ledger.Manifest
	var (
		old       = manifest("0", "a", "x", 1)
		spring    = manifest("1", "a", "x", 2)
		corrected = manifest("1", "a", "y", 3)
		otherSpec = manifest("1", "b", "x", 4)
		autumn    = manifest("2", "a", "x", 5)
		heldRun   = held(manifest("2", "a", "y", 6))
		at        = func(run *ledger.Manifest) ledger.Latest { return ledger.Log{line(run, ledger.Passed)}.Latest() }
		pinnedAt  = func(run *ledger.Manifest) ledger.Latest { return ledger.Log{line(run, ledger.Pinned)}.Latest() }
		covering  = func(run, before *ledger.Manifest) ledger.Latest {
			return ledger.Log{line(before, ledger.Passed), line(run, ledger.Pinned)}.Latest()
		}
		trial = manifest("2", "a", "z", 7)
	)
	trial.Trial = true
	schedule := must(calendar.New(&v1alpha1.Schedule{Terms: []v1alpha1.Term{
		{Name: "0", At: "2020-01-01"}, {Name: "1", At: "2021-01-01"}, {Name: "2", At: "2022-01-01"}, {Name: "3", At: "2023-01-01"}, {Name: "4", At: "2024-01-01"},
	}}))
	for name, c := range map[string]struct {
		policy ledger.Policy
		runs   runs
		latest ledger.Latest
		want   *ledger.Manifest
	}{
		"nothing yet":                                   {},
		"only a held run":                               {runs: runs{heldRun}},
		"the new term":                                  {ledger.Policy{Wanted: series("2", "a")}, runs{spring, autumn}, at(spring), autumn},
		"a term finished in an outage":                  {ledger.Policy{Wanted: series("3", "a")}, runs{spring, autumn}, at(spring), autumn},
		"a hold keeps the last list":                    {ledger.Policy{Wanted: series("2", "a")}, runs{spring, heldRun}, at(spring), spring},
		"an approval":                                   {ledger.Policy{Wanted: series("2", "a"), Approved: []ledger.ID{heldRun.ID}}, runs{spring, heldRun}, at(spring), heldRun},
		"an approval tidied away":                       {ledger.Policy{Wanted: series("3", "a")}, runs{spring, heldRun}, at(heldRun), heldRun},
		"manual approval":                               {ledger.Policy{Wanted: series("2", "a"), ManualApproval: true}, runs{spring, autumn}, at(spring), spring},
		"a pin":                                         {ledger.Policy{Wanted: series("2", "a"), Pin: old.ID}, runs{old, autumn}, at(autumn), old},
		"a pin removed":                                 {ledger.Policy{Wanted: series("2", "a")}, runs{old, spring, heldRun}, pinnedAt(old), spring},
		"a pin is no approval":                          {ledger.Policy{Wanted: series("2", "a")}, runs{spring, heldRun}, pinnedAt(heldRun), spring},
		"nor with no other run":                         {ledger.Policy{Wanted: series("2", "a")}, runs{heldRun}, pinnedAt(heldRun), nil},
		"nor when no other is approved":                 {ledger.Policy{Wanted: series("2", "a"), ManualApproval: true}, runs{spring, autumn}, covering(autumn, spring), spring},
		"a pin takes no approval away":                  {ledger.Policy{Wanted: series("2", "a")}, runs{spring, heldRun}, covering(heldRun, heldRun), heldRun},
		"a stale Job that finished late":                {ledger.Policy{Wanted: series("3", "a")}, runs{autumn, manifest("1", "b", "x", 9)}, at(autumn), autumn},
		"an earlier term, although wanted and approved": {ledger.Policy{Wanted: series("1", "a"), Approved: []ledger.ID{spring.ID}}, runs{spring, autumn}, at(autumn), autumn},
		"a term that has not begun":                     {ledger.Policy{Wanted: series("3", "a")}, runs{autumn, manifest("4", "a", "x", 9)}, at(autumn), autumn},
		"a trial":                                       {ledger.Policy{Wanted: series("2", "a")}, runs{spring, trial}, at(spring), spring},
		"a trial asked for":                             {ledger.Policy{Wanted: string(trial.ID)}, runs{spring, trial}, at(spring), trial},
		"an approval that was acted on": {ledger.Policy{Wanted: string(heldRun.ID)}, runs{autumn, heldRun},
			ledger.Log{line(heldRun, ledger.Approved), line(autumn, ledger.Passed)}.Latest(), heldRun},
		"a spec reverted":                {ledger.Policy{Wanted: series("1", "a")}, runs{spring, otherSpec}, at(otherSpec), spring},
		"an abandoned spec stays unused": {ledger.Policy{Wanted: series("2", "a")}, runs{spring, otherSpec}, at(spring), spring},
		"a corrected snapshot":           {ledger.Policy{Wanted: series("1", "a")}, runs{spring, corrected}, at(spring), corrected},
		"a snapshot restored":            {ledger.Policy{Wanted: string(spring.ID)}, runs{spring, corrected}, at(corrected), spring},
	} {
		c.policy.Present = c.latest.Present(schedule, calendar.Term{Name: "3", Start: schedule.Start("3")}, time.Time{}, nil)
		t.Run(name, func(t *testing.T) { equal(t, must(c.policy.Choose(c.runs, c.latest)), c.want) })
	}
	if _, err := (ledger.Policy{Pin: "typo"}).Choose(runs{spring}, at(spring)); !errors.Is(err, ledger.ErrNoSuchPin) {
		t.Errorf("a pin that names nothing: %v", err)
	}
}

func TestAChoiceIsAllowedAndSettles(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom([]string{"a", "b", "c"})
		policy := ledger.Policy{Wanted: series(name.Draw(t, "term"), name.Draw(t, "spec")), ManualApproval: rapid.Bool().Draw(t, "manual")}
		var runs []*ledger.Manifest
		var latest ledger.Latest
		for i := range rapid.IntRange(1, 6).Draw(t, "runs") {
			run := manifest(name.Draw(t, "term"), name.Draw(t, "spec"), fmt.Sprint(i), rapid.IntRange(1, 4).Draw(t, "day"))
			if rapid.Bool().Draw(t, "held") {
				held(run)
			}
			if rapid.Bool().Draw(t, "approved") {
				policy.Approved = append(policy.Approved, run.ID)
			}
			if rapid.Bool().Draw(t, "published") {
				latest.Run = run.ID
			}
			runs = append(runs, run)
		}
		chosen := must(policy.Choose(runs, latest))
		if chosen == nil {
			if latest.Run != "" {
				t.Fatal("the published run was dropped")
			}
			return
		}
		if chosen.ID != latest.Run && len(policy.Holds(chosen)) > 0 {
			t.Fatal("a held run was chosen")
		}
		slices.Reverse(runs)
		latest.Run = chosen.ID
		if again := must(policy.Choose(runs, latest)); again != chosen {
			t.Fatalf("%s, then %s", chosen.ID, again.ID)
		}
	})
}

func TestGates(t *testing.T) {
	selection := func(recall, precision, gap float64) *summary.Selection {
		s := &summary.Selection{}
		s.Test.Selected.Recall, s.Test.Selected.Precision, s.Evidence.CoverageGap = recall, precision, gap
		return s
	}
	run := manifest("t", "", "", 1)
	run.Groups, run.List.Size = map[string]*summary.Selection{"9": selection(0.7, 0.5, 0.1), "10": selection(0.8, 0.4, 0.2)}, 100
	messages := func(gates ledger.Gates) (messages []string) {
		for _, hold := range (ledger.Policy{Gates: gates}).Holds(run) {
			messages = append(messages, hold.Message)
		}
		return messages
	}
	equal(t, messages(ledger.Gates{}), nil)
	equal(t, messages(ledger.Gates{MinRecall: 0.7, MinPrecision: 0.4, MaxCoverageGap: 0.2, MinListSize: 100, MaxListSize: 100}), nil)
	equal(t, messages(ledger.Gates{MinRecall: 0.75, MinPrecision: 0.45, MaxCoverageGap: 0.15, MinListSize: 101, MaxListSize: 99}), []string{
		`test precision in group "10" is 40.0%, below the gate of 45%`,
		`the coverage gap in group "10" is 20.0 points, above the gate of 15`,
		`test recall in group "9" is 70.0%, below the gate of 75%`,
		"the list has 100 students, below the gate of 101",
		"the list has 100 students, above the gate of 99",
	})
}
