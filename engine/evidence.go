package engine

import (
	"context"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/listing"
	"github.com/dropout-operator/dropout-operator/engine/model"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/explain"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
	"github.com/dropout-operator/dropout-operator/internal/engine/selection"
)

// explain adds each selection's evidence and the listed students' reasons. It changes no list.
func (s *Study) explain(ctx context.Context, result *Result) error {
	last, err := s.lastModelsList(ctx)
	if err != nil {
		return err
	}
	lists := s.tallies(result.Ranking, func(u *unit, _ string) string { return u.name })
	for _, u := range s.units {
		u.published().Predictor.Typical = explain.Typical(s.cohort, u.problems[0].Rows, u.problems[0].Seed)
		evidence, err := s.evidence(ctx, u, result.Ranking, last)
		if err != nil {
			return inGroup(u.name, err)
		}
		evidence.List = lists[u.name].into(summary.List{})
		for _, group := range u.groups {
			result.Summary.Selections()[group].Evidence = evidence
		}
	}
	return explain.Reasons(ctx, result.Ranking)
}

func (s *Study) evidence(ctx context.Context, u *unit, ranking *listing.Ranking, last lastList) (summary.Evidence, error) {
	outcome, seed, calibration := u.published(), u.problems[0].Seed, u.published().Predictor.Calibration
	validation, test := s.served(u, outcome.Validation), outcome.Summary.Test
	past, roster := s.judged(ranking, validation, s.served(u, outcome.Test)), u.roster()
	e := summary.Evidence{
		Curve: explain.Curve(validation.Scored(), u.scores(), calibration),
		Intervals: summary.TestIntervals{
			Selected: metric.Intervals(test.Selected), HighestF1: metric.Intervals(test.HighestF1), HighestF1Tuned: metric.Intervals(test.HighestF1Tuned),
		},
		Reliability: outcome.Test.Scored().Reliability(calibration),
		Overlap:     overlap(outcome),
		Repeats:     u.repeats(),
	}
	e.Overlap.LastModel, e.Overlap.LastModelFailed = last.overlap(roster.cases, s.cohort.Student), last.failed
	for _, column := range s.cohort.Protected {
		audit := explain.Audit(column, past.cases, roster.cases)
		e.Audits, e.CoverageGap = append(e.Audits, audit), max(e.CoverageGap, audit.CoverageGap)
	}
	var err error
	if e.Drift, err = explain.Drift(ctx, outcome.Predictor, s.cohort.Frame, past.Population, roster.Population, seed); err != nil {
		return e, err
	}
	e.Importance, err = explain.Importance(ctx, outcome.Predictor, s.cohort.Frame, outcome.Test.Rows, seed)
	return e, err
}

// verdicts are scored students, and whether each is listed.
type verdicts struct {
	explain.Population
	cases []explain.Case
}

func (v *verdicts) add(c explain.Case, score float64) {
	v.Rows, v.Scores, v.cases = append(v.Rows, c.Row), append(v.Scores, score), append(v.cases, c)
}

// judged lists past students by the cutoffs that made this run's list, quotas and capacity included.
func (s *Study) judged(ranking *listing.Ranking, parts ...selection.Cases) verdicts {
	var v verdicts
	for _, cases := range parts {
		for i, row := range cases.Rows {
			listed := cases.Scores[i] >= ranking.Cutoff(s.cohort.GroupOf(row), s.cohort.QuotaOf(row))
			v.add(explain.Case{Row: row, Listed: listed, Left: cases.Left[i]}, cases.Scores[i])
		}
	}
	return v
}

func (u *unit) roster() verdicts {
	var v verdicts
	for _, student := range u.students {
		v.add(explain.Case{Row: student.Row, Listed: student.Listed}, student.Score)
	}
	return v
}

func overlap(o *selection.Outcome) summary.Overlap {
	chosen := o.TestLists[o.Summary.Selected]
	overlap := summary.Overlap{
		HighestF1:      metric.Jaccard(chosen, o.BaselineList),
		HighestF1Tuned: metric.Jaccard(chosen, o.TestLists[o.Summary.HighestF1]),
		Candidates:     map[string]float64{},
	}
	for name, list := range o.TestLists {
		if name != o.Summary.Selected {
			overlap.Candidates[name] = metric.Jaccard(chosen, list)
		}
	}
	return overlap
}

func (u *unit) repeats() *summary.Repeats {
	seeds := make([]summary.Repeat, len(u.outcomes))
	for i, o := range u.outcomes {
		test := o.Summary.Test
		seeds[i] = summary.Repeat{Seed: u.problems[i].Seed, Candidate: o.Summary.Selected, Selected: test.Selected, HighestF1Tuned: test.HighestF1Tuned}
	}
	return explain.Repeats(seeds)
}

// lastList is whom of this roster the last published model lists, or why it cannot tell.
type lastList struct {
	listed map[int32]bool // by student; nil without such a model
	failed string
}

// lastModelsList only serves a comparison, so a model that no longer fits the data ends no run.
func (s *Study) lastModelsList(ctx context.Context) (lastList, error) {
	previous := s.previous()
	if previous == nil || previous.Model == nil || len(s.cohort.Roster) == 0 {
		return lastList{}, nil
	}
	var ranking *listing.Ranking
	file, err := model.Decode(previous.Model)
	if err == nil {
		ranking, err = listing.Rank(ctx, s.cohort, file)
	}
	if badinput.Is(err) {
		return lastList{failed: err.Error()}, nil
	} else if err != nil {
		return lastList{}, err
	}
	ranking.List()
	listed := map[int32]bool{}
	for _, student := range ranking.Students {
		listed[s.cohort.Student[student.Row]] = student.Listed
	}
	return lastList{listed: listed}, nil
}

func (l lastList) overlap(roster []explain.Case, studentOf []int32) *float64 {
	if l.listed == nil || len(roster) == 0 {
		return nil
	}
	ours, theirs := make([]bool, len(roster)), make([]bool, len(roster))
	for i, c := range roster {
		ours[i], theirs[i] = c.Listed, l.listed[studentOf[c.Row]]
	}
	return new(metric.Jaccard(ours, theirs))
}
