package engine

import (
	"context"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
)

// before returns the earlier runs that this roster may know of: none of its own term or a later one.
func before(l *label.Labels, request Request) []Earlier {
	return slices.DeleteFunc(slices.Clone(request.Earlier), func(run Earlier) bool {
		term := run.Summary.Cohort.RosterTerm
		if term == "" || request.Cohort.Term == "" {
			return request.AsOf != "" || run.Refreshed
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
func (s *Study) recall(ctx context.Context, result *Result) error {
	if !s.cohort.HasIDs() {
		return nil
	}
	var draws []summary.Draw
	for _, run := range s.request.Earlier {
		judged, series, err := s.judgeTerm(ctx, &run)
		if err != nil {
			return err
		}
		term := run.Summary.Cohort.RosterTerm
		past, outcomes, reached := series.Past, series.Outcomes, s.contacts[s.cohort.Spelling(term)]
		if judged.Students > 0 {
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
	return s.markChanges(result)
}
