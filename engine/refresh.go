package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/listing"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
)

// Replaced is a published list that a later one of its term replaced. A term may have very many, so
// each is opened only when it is needed.
type Replaced struct {
	On spec.Date
	// Open returns the run without its model, or nil if it is no longer kept.
	Open func(context.Context) (*Earlier, error)
}

// lastOfTerm returns the list that this one refreshes, or nil: the newest of the roster's own term
// and, where lists have days, of an earlier day.
func lastOfTerm(ctx context.Context, c *cohort.Cohort, runs []Earlier) (*Earlier, error) {
	today := c.Summary.On
	for _, run := range runs {
		of := run.Summary.Cohort
		if sameTerm := c.Timeline.Index(of.RosterTerm) == c.Timeline.Last(); !sameTerm || !run.Refreshed && of.On == "" {
			continue
		}
		if of.On < today || of.On == today && run.Refreshed {
			return &run, nil
		}
		for _, list := range slices.Backward(run.Replaced) {
			if list.On < today {
				return list.Open(ctx)
			}
		}
	}
	return nil, nil
}

func (e *Earlier) past() (listing.Past, error) {
	past, err := listing.ReadPast(e.Scores, e.Summary.Groups != nil)
	if err != nil {
		return nil, fmt.Errorf("reading the scores.csv of run %s: %w", e.Run, err)
	}
	return past, nil
}

// markChanges says who was on the last list and, if that was of the same term, what has changed.
func (s *Study) markChanges(result *Result) error {
	last := s.lastList()
	if last == nil {
		return nil
	}
	past, err := last.past()
	if err != nil {
		return err
	}
	result.Ranking.HasPrevious = true
	for j := range result.Ranking.Students {
		student := &result.Ranking.Students[j]
		student.ListedBefore = past[s.cohort.Key(student.Row)].Listed
	}
	if s.refreshed != nil {
		sheet, changes := result.Ranking.ChangesSince(past)
		changes.Since, changes.On = last.Run, last.Summary.Cohort.On
		result.changes, result.Summary.Changes = &sheet, &changes
	}
	return nil
}

// lastList is the list that was published last before this one, or nil.
func (s *Study) lastList() *Earlier {
	if s.refreshed != nil {
		return s.refreshed
	}
	return s.previous()
}

// leftAfter says of the students of a term whether they left after a list's day, if it has one.
func leftAfter(c *cohort.Cohort, term string, on spec.Date) map[string]bool {
	if day, dated := on.Days(); dated {
		return c.OutcomesAfter(term, float32(day))
	}
	return c.Outcomes(term)
}

// judge compares one list with what then happened.
func judge(run *Earlier, past listing.Past, outcomes map[string]bool) summary.TermResult {
	judged, of := past.Judge(outcomes), run.Summary
	judged.Run, judged.Term, judged.On = run.Run, of.Cohort.RosterTerm, of.Cohort.On
	judged.ExpectedCoverage, judged.CoverageRange = of.List.ExpectedCoverage, of.List.CoverageRange
	return judged
}

// judgeTerm judges all the lists that a term has had, each by itself and then as one.
func (s *Study) judgeTerm(ctx context.Context, last *Earlier) (summary.TermResult, listing.Series, error) {
	var series listing.Series
	var lists []summary.TermResult
	term := last.Summary.Cohort.RosterTerm
	if len(s.cohort.Outcomes(term)) == 0 {
		return summary.TermResult{}, series, nil
	}
	for _, list := range append(slices.Clip(last.Replaced), Replaced{Open: func(context.Context) (*Earlier, error) { return last, nil }}) {
		run, err := list.Open(ctx)
		if err != nil {
			return summary.TermResult{}, series, err
		} else if run == nil {
			continue
		}
		past, err := run.past()
		if err != nil {
			return summary.TermResult{}, series, err
		}
		outcomes := leftAfter(s.cohort, term, run.Summary.Cohort.On)
		series.Add(past, outcomes)
		lists = append(lists, judge(run, past, outcomes))
	}
	if len(lists) == 1 {
		lists[0].Contest = contest(s.rule, s.cohort, s.cohort.Labelled, term, series.Past, series.Outcomes)
		return lists[0], series, nil
	}
	together := series.Past.Judge(series.Outcomes)
	together.Run, together.Term, together.Lists = last.Run, term, lists
	return together, series, nil
}

// refreshing compares ways to use the lists of a term's days. It takes each list with who left after its day.
func refreshing(lists []listing.Past, outcomes []map[string]bool) *summary.Refreshing {
	first := lists[0].Judge(outcomes[0])
	r := &summary.Refreshing{Budget: first.ListSize, AtOnce: first.TP}
	var series listing.Series
	contacted := map[string]bool{}
	for i, list := range lists {
		series.Add(list, outcomes[i])
		for _, key := range list.Highest(r.Budget*(i+1)/len(lists)-len(contacted), contacted) {
			contacted[key] = true
			if outcomes[i][key] {
				r.Spread++
			}
		}
	}
	r.Together = series.Past.Judge(series.Outcomes).Counts
	return r
}
