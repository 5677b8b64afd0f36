package engine

import (
	"fmt"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/listing"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
)

// before returns the earlier runs that this roster may know of: none of its own term or a later one.
func before(l *label.Labels, request Request) []Earlier {
	return slices.DeleteFunc(slices.Clone(request.Earlier), func(run Earlier) bool {
		term := run.Summary.Cohort.RosterTerm
		if term == "" || request.Cohort.Term == "" {
			return request.AsOf != ""
		}
		return !l.Precedes(term)
	})
}

// previous is the newest earlier run, or nil.
func (s *Study) previous() *Earlier {
	if len(s.request.Earlier) == 0 {
		return nil
	}
	return &s.request.Earlier[0]
}

// CheckAgainst compares the cohort with a published run that is not among the request's Earlier.
// It changes neither model nor list.
func (s *Study) CheckAgainst(previous *summary.Run) []summary.Finding {
	return s.cohort.Layout.Against(previous, s.request.Cohort, s.cohort.Summary, s.cohort.Labels)
}

// incumbent returns the candidates that made a group's last published model.
func (s *Study) incumbent(group string) []string {
	previous := s.previous()
	if previous == nil {
		return nil
	}
	last := previous.Summary.Selections()[group]
	if last == nil {
		return nil
	}
	return last.Members()
}

// recall marks who was on the last list, and judges the earlier lists whose outcomes are now known.
// Both need ids that last from one snapshot to the next.
func (s *Study) recall(result *Result) error {
	if !s.cohort.HasIDs() {
		return nil
	}
	var draws []summary.Draw
	for i, run := range s.request.Earlier {
		past, err := listing.ReadPast(run.Scores, run.Summary.Groups != nil)
		if err != nil {
			return fmt.Errorf("reading the scores.csv of run %s: %w", run.Run, err)
		}
		if i == 0 {
			result.Ranking.HasPrevious = true
			for j := range result.Ranking.Students {
				student := &result.Ranking.Students[j]
				student.ListedBefore = past[s.cohort.Key(student.Row)].Listed
			}
		}
		term := run.Summary.Cohort.RosterTerm
		outcomes, reached := s.cohort.Outcomes(term), s.contacts[s.cohort.Spelling(term)]
		if judged := past.Judge(outcomes); judged.Students > 0 {
			judged.Run, judged.Term = run.Run, term
			judged.ExpectedCoverage, judged.CoverageRange = run.Summary.List.ExpectedCoverage, run.Summary.List.CoverageRange
			judged.Contest = contest(s.rule, s.cohort, s.cohort.Labelled, term, past, outcomes)
			if len(reached) > 0 {
				judged.Contacts = past.Contacts(outcomes, reached)
			}
			result.Summary.TrackRecord = append(result.Summary.TrackRecord, judged)
		}
		if draw := past.Draw(outcomes, reached); draw.Drawn.Students > 0 && draw.NotDrawn.Students > 0 {
			draw.Run, draw.Term = run.Run, term
			draws = append(draws, draw)
		}
	}
	result.Summary.Lottery = s.lottery(result.Ranking, draws)
	return nil
}
