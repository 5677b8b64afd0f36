package spec

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

// rule is a fault that a spec may have, and the message for it.
type rule struct {
	broken  bool
	message string
}

func firstBroken(rules ...rule) error {
	for _, r := range rules {
		if r.broken {
			return badinput.Errorf("%s", r.message)
		}
	}
	return nil
}

// Validate reports the first fault that shows without the data.
func (c Cohort) Validate() error {
	history, byTerm, status := c.History != nil, c.Term != "", c.Outcome.Column != ""
	unknown := func(check Check) bool { return !slices.Contains(allChecks, check) }
	open := make([]string, len(c.Gaps))
	for i, gap := range c.Gaps {
		open[i] = "cohort." + gap.Field
	}
	err := firstBroken(
		rule{len(open) > 0, "cohort.gaps leaves " + strings.Join(open, ", ") + " open: answer each question there, then delete its gap"},
		rule{c.Path == "", "cohort.path is empty: name the snapshot"},
		rule{history && !byTerm, "cohort.history needs cohort.term, the column that holds each record's term"},
		rule{byTerm && len(c.ID) == 0, "cohort.term needs cohort.id, to follow a student across terms"},
		rule{len(c.RowKey) > 0 && len(c.ID) == 0, "cohort.rowKey needs cohort.id"},
		rule{c.Withhold+c.Contacts != "" && len(c.ID) == 0, "cohort.withhold and cohort.contacts need cohort.id, to find their students"},
		rule{slices.Contains(c.Protected, ""), "cohort.protected has an empty name: remove it"},
		rule{!status && !history, "cohort.outcome.column is empty: name the column that says who dropped out"},
		rule{status && len(c.Outcome.Dropout) == 0 && (!history || len(c.Outcome.Stayed) == 0 && c.Outcome.DegreeTerm == "" && !c.Outcome.NoGraduates),
			"cohort.outcome.dropout is empty: list the statuses that mean the student left"},
		rule{history && !status && c.Outcome.DegreeTerm == "" && !c.Outcome.NoGraduates,
			"cohort.outcome needs column or degreeTerm: without either, every graduate would count as a dropout. If nobody has graduated yet, set cohort.outcome.noGraduates"},
		rule{c.Outcome.NoGraduates && !history, "cohort.outcome.noGraduates needs cohort.history"},
		rule{history && len(c.History.ID) > 0 && (len(c.History.ID) != len(c.ID) || c.History.Students == ""),
			"cohort.history.id needs history.students, and one name for each of cohort.id"},
		rule{!history && (c.Outcome.AbsentTerms != 0 || c.Outcome.DegreeTerm != ""),
			"cohort.outcome.absentTerms and degreeTerm need cohort.history"},
		rule{!byTerm && (c.Calendar != nil || c.TrainFrom != "" || len(c.ExcludeTerms) > 0),
			"cohort.calendar, trainFrom and excludeTerms need cohort.term"},
		rule{byTerm && c.Test != "", "cohort.test is for flat cohorts: with cohort.term, the latest known term is the test"},
		rule{c.Outcome.AbsentTerms < 0 || c.Outcome.AbsentTerms > 12, "cohort.outcome.absentTerms must be from 1 to 12"},
		rule{history && (c.History.Window < 0 || c.History.Window > 24), "cohort.history.window must be from 1 to 24"},
		rule{!status && len(slices.Concat(c.Outcome.Dropout, c.Outcome.Stayed, c.Outcome.Unresolved, c.Outcome.Excused, c.Outcome.Away)) > 0,
			"cohort.outcome.dropout, stayed, unresolved, excused and away need cohort.outcome.column"},
		rule{c.Checks != nil && slices.ContainsFunc(c.Checks.Relax, unknown),
			fmt.Sprintf("cohort.checks.relax names a check that does not exist: choose from %v", allChecks)},
	)
	return cmp.Or(err, firstBroken(c.tableRules()...))
}

// allLearners lets the operator, which imports no learner, check their names.
var allLearners = []string{"tree", "svm", "mlp", "forest", "gbdt-depthwise", "gbdt-symmetric", "gbdt-leafwise", "lasso", "naive-bayes"}

// Validate reports the first fault that shows without the data. The engine checks the names of
// learners, samplers and parameters.
func (s Selection) Validate() error {
	rules := []rule{
		{!slices.Contains([]Preset{"", Recommended, UniversityStudy, SchoolStudy}, s.Preset),
			"selection.preset must be recommended, university-study or school-study"},
		{s.Confidence != "" && (s.Confidence.Share() < 0.5 || s.Confidence.Share() == 1),
			"selection.confidence must be a percentage from 50% to below 100%, such as 90%"},
		{s.Lottery != "" && s.Lottery.count() <= 0 && (Percent(s.Lottery).Share() == 0 || Percent(s.Lottery).Share() > 0.5),
			"selection.lottery must be a count of places above 0, such as 200, or a share of the list up to 50%, such as 20%"},
		{s.Seed < 0, "selection.seed must not be negative"},
		{s.Repeats < 0 || s.Repeats > 100, "selection.repeats must be from 1 to 100"},
	}
	for _, name := range slices.Sorted(maps.Keys(s.Grids)) {
		rules = append(rules, rule{!slices.Contains(allLearners, name),
			fmt.Sprintf("selection.grids has the unknown name %q: choose from %s", name, strings.Join(allLearners, ", "))})
	}
	rules = append(rules, Quota{s.Coverage, s.Capacity}.rules("selection")...)
	if s.CompareWith != nil {
		rules = append(rules, s.CompareWith.rules()...)
	}
	if q := s.Quotas; q != nil {
		rules = append(rules, rule{q.Column == "", "selection.quotas.column is empty: name the campus or programme column"})
		rules = append(rules, q.Each.rules("selection.quotas.each")...)
		for _, value := range slices.Sorted(maps.Keys(q.Values)) {
			rules = append(rules, q.Values[value].rules("selection.quotas.values."+value)...)
		}
	}
	return firstBroken(rules...)
}

func (q Quota) rules(field string) []rule {
	return []rule{
		{q.Coverage != "" && q.Coverage.Share() == 0, field + ".coverage must be a percentage above 0 and up to 100, such as 80%"},
		{q.Capacity != "" && q.Capacity.count() <= 0 && Percent(q.Capacity).Share() == 0,
			field + ".capacity must be a count above 0, such as 600, or a share of the roster, such as 10%"},
	}
}
