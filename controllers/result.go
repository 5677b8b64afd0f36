package controllers

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
)

// maxEntryText bounds the ids and group names of all entries together. An id is never shortened,
// because it might then be another student's.
const maxEntryText = 128 << 10

// resultOf is a run as status shows it, without the list's entries.
func resultOf(run *ledger.Manifest, in *ledger.Ledger) *v1alpha1.Result {
	result := &v1alpha1.Result{
		Run:           string(run.ID),
		Term:          run.Term,
		FinishedAt:    *stamp(run.Created),
		Report:        in.URI(run.ID, ledger.ReportFile),
		Retrospective: run.Cohort.Retrospective,
		Display:       display(run.Selections(), run.List),
		List: v1alpha1.List{
			Size:             run.List.Size,
			Roster:           run.List.Roster,
			ExpectedCoverage: run.List.ExpectedCoverage,
			CoverageByRisk:   run.List.CoverageByRisk,
			CutByCapacity:    run.List.CutByCapacity,
			URI:              in.URI(run.ID, ledger.ListFile),
			SHA256:           run.Files[ledger.ListFile].SHA256,
		},
	}
	if r := run.List.CoverageRange; r != nil {
		result.List.CoverageRange = r[:]
	}
	if run.Selection != nil {
		result.Choice = choiceOf(run.Selection)
	}
	names := slices.Sorted(maps.Keys(run.Groups))
	for _, name := range names[:min(len(names), v1alpha1.MaxGroups)] {
		result.Groups = append(result.Groups, v1alpha1.Group{Name: clip(name, maxName), Pooled: run.Groups[name].Pooled, Choice: choiceOf(run.Groups[name])})
	}
	for _, past := range run.TrackRecord[:min(len(run.TrackRecord), v1alpha1.MaxTrackRecord)] {
		result.TrackRecord = append(result.TrackRecord, v1alpha1.Outturn{
			Run: past.Run, Term: past.Term, Students: past.Students, Test: testOf(past.Counts, past.ROCAUC),
		})
	}
	return result
}

func choiceOf(selection *summary.Selection) v1alpha1.Choice {
	return v1alpha1.Choice{
		Model:          selection.Selected,
		Threshold:      selection.Threshold,
		TargetCoverage: selection.TargetCoverage,
		Test:           new(testOf(selection.Test.Selected, selection.Test.ROCAUC)),
	}
}

func testOf(counts summary.Counts, rocAUC float64) v1alpha1.Test {
	return v1alpha1.Test{Precision: counts.Precision, Recall: counts.Recall, F1: counts.F1, ROCAUC: rocAUC, ListSize: counts.ListSize}
}

func display(selections map[string]*summary.Selection, list summary.List) v1alpha1.Display {
	var shown v1alpha1.Display
	var thresholds, coverages []float64
	for _, selection := range selections {
		shown.Model = selection.Selected
		thresholds, coverages = append(thresholds, selection.Threshold), append(coverages, 100*selection.TargetCoverage)
	}
	if len(selections) > 1 {
		shown.Model = fmt.Sprintf("%d groups", len(selections))
	}
	if len(selections) > 0 {
		shown.Threshold, shown.Coverage = span(thresholds), span(coverages)+"%"
	}
	if r := list.CoverageRange; r != nil {
		shown.Coverage = fmt.Sprintf("%.0f-%.0f%%", 100*r[0], 100*r[1])
	}
	return shown
}

func span(values []float64) string {
	ends := []string{fmt.Sprintf("%.3g", slices.Min(values)), fmt.Sprintf("%.3g", slices.Max(values))}
	return strings.Join(slices.Compact(ends), "-")
}

// entriesOf returns the top of a run's list, if the resource asks for it. It reads the list only when status lacks it.
func entriesOf(ctx context.Context, f *facts, run *ledger.Manifest) ([]v1alpha1.Entry, error) {
	if run.List.Size == 0 || !f.selection.Spec.Publish.StatusIDs {
		return nil, nil
	}
	if last := f.selection.Status.Current; last != nil && last.List.SHA256 == run.Files[ledger.ListFile].SHA256 &&
		len(last.List.Entries) > 0 && last.List.Entries[0].ID != "" {
		return last.List.Entries, nil
	}
	top, err := f.ledger.Top(ctx, run, v1alpha1.MaxEntries)
	var entries []v1alpha1.Entry
	text := 0
	for _, line := range top {
		entry := v1alpha1.Entry{Group: clip(line.Group, maxName), Rank: line.Rank, Score: line.Score, ID: strings.Join(line.ID, ",")}
		text += len(entry.Group) + len(entry.ID)
		if text > maxEntryText {
			break
		}
		entries = append(entries, entry)
	}
	return entries, err
}
