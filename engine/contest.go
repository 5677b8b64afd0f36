package engine

import (
	"fmt"

	"github.com/dropout-operator/dropout-operator/engine/listing"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
	"github.com/dropout-operator/dropout-operator/internal/engine/rule"
)

// chooseRule finds the rule that lists are compared with: the office's own, or else the best single
// column on the validation rows.
func (s *Study) chooseRule() (err error) {
	given := s.request.Selection.CompareWith
	if given == nil {
		var rows []int32
		for _, u := range s.units {
			for _, fold := range u.problems[0].Plan.Folds {
				rows = append(rows, fold.Eval...)
			}
		}
		s.rule = rule.Best(s.cohort, rows)
		return nil
	}
	s.rule, err = rule.Named(s.cohort, *given)
	if s.rule == nil {
		s.findings = append(s.findings, summary.Finding{
			Check: "compare-with", Message: fmt.Sprintf("The list is not compared with the office's rule, because this run does not learn from column %q.", given.Column),
		})
	}
	return err
}

// rehearse judges a list like this run's, limits included, on the test's students.
func (s *Study) rehearse(ranking *listing.Ranking) *summary.TermResult {
	var cases []rule.Case
	for _, u := range s.units {
		test, calibration := ranking.Served(u.name, u.published().Test), ranking.Predictors[u.name].Calibration
		for i, listed := range ranking.Rehearse(u.name, test) {
			cases = append(cases, rule.Case{Row: test.Rows[i], Risk: calibration.Risk(test.Scores[i]), Listed: listed, Left: test.Left[i]})
		}
	}
	verdicts, left := make([]listing.Verdict, len(cases)), make([]bool, len(cases))
	for i, c := range cases {
		verdicts[i], left[i] = listing.Verdict{Risk: c.Risk, Listed: c.Listed}, c.Left
	}
	result := listing.Judge(verdicts, left)
	result.Contest = s.rule.Contest(cases)
	return &result
}

// contest sets a past list against a rule, on those of the rows that are of its term. A flat cohort
// has no contest, since it does not keep the values that its students had back then.
func contest(r *rule.Rule, c *cohort.Cohort, rows []int32, term string, past listing.Past, outcomes map[string]bool) *summary.Contest {
	if c.Layout.Shape == records.Flat {
		return nil
	}
	var cases []rule.Case
	at := c.Timeline.Index(term)
	for _, row := range rows {
		if c.Term[row] != at || len(cases) > 0 && c.Student[cases[len(cases)-1].Row] == c.Student[row] {
			continue
		}
		verdict, scored := past[c.Key(row)]
		if left, known := outcomes[c.Key(row)]; scored && known {
			cases = append(cases, rule.Case{Row: row, Risk: verdict.Risk, Listed: verdict.Listed, Left: left})
		}
	}
	return r.Contest(cases)
}
