package main

import (
	"fmt"
	"io"

	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/report"
)

// printPromise says whom the list is about, what to expect of it, and how earlier ones and one like it did.
func printPromise(out io.Writer, run *summary.Run) {
	w := columns(out)
	fmt.Fprintln(w)
	if term := run.Cohort.RosterTerm; term != "" {
		fmt.Fprintf(w, "Roster\tthe students of term %s\n", term)
	}
	if when := run.Cohort.When(); when != "" {
		fmt.Fprintf(w, "As of\t%s\n", when)
	}
	if run.Changes != nil {
		fmt.Fprintf(w, "Changes\t%s\n", run.Changes)
	}
	if run.Leaving != "" {
		fmt.Fprintf(w, "Leaving\t%s\n", run.Leaving)
	}
	if list := run.List; list.CoverageRange != nil && list.Size > 0 {
		fmt.Fprintf(w, "Expect\tto reach %s of the leavers in nine terms out of ten; about %.0f%% of those listed will leave\n", list.CoverageRange, 100*list.ExpectedPrecision)
	}
	if outcome := report.LastOutcome(run); outcome != "" {
		fmt.Fprintf(w, "Record\t%s\n", outcome)
	}
	if like := run.Rehearsal; like != nil {
		fmt.Fprintf(w, "Tested\tOf past students, a list like this one reached %.0f%% of the leavers, and %.0f%% of those on it left.\n", 100*like.Recall, 100*like.Precision)
		if like.Contest != nil {
			fmt.Fprintf(w, "Compared\t%s\n", like.Contest)
		}
	}
	for _, gap := range report.Gaps(run) {
		fmt.Fprintf(w, "Gap\t%s\n", gap)
	}
	if run.Lottery != nil {
		fmt.Fprintf(w, "Lottery\t%s\n", run.Lottery.Verdict())
	}
	w.Flush()
}
