package label

import (
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// status is what an outcome cell says. Of several cells about one student, the highest counts.
type status int8

const (
	unresolved status = iota
	stayed
	left
	exempt // excused or away: neither learned from nor listed
)

// MostStatuses is how many values a column may have before a message stops quoting them, since
// they could be anything.
const MostStatuses = 12

// FitOutcome returns the records' outcome with a meaning for every status that they hold.
func FitOutcome(r *records.Records) (spec.Outcome, error) {
	o := r.Schema.Outcome
	t, c := r.Find(o.Column)
	if c == nil || !records.HasValues(c) {
		return o, nil
	}
	meanings, others, err := meaningsOf(t, c, o)
	switch {
	case err != nil:
		return o, err
	case len(o.Dropout) > 0 && !slices.ContainsFunc(c.Levels, func(level string) bool { return meanings[level] == left }):
		return o, badinput.Errorf("%s: no row of column %q says %q; its values are %q. Correct cohort.outcome.dropout", t.Name, c.Name, o.Dropout, c.Levels)
	case len(others) == 1 && len(o.Dropout)+len(o.Stayed)+len(o.Unresolved) == 0: // degrees and absence tell the rest
		o.Unresolved = others
	case len(others) == 1 && len(o.Stayed) == 0:
		o.Stayed = others
	case len(others) > 0:
		return o, badinput.Errorf("%s: the spec does not explain the values %q of column %q; list each in cohort.outcome.dropout, stayed, unresolved (--dropout, --stayed, --unresolved), excused or away",
			firstWith(t, c, others[0]), others, c.Name)
	}
	return o, nil
}

// readStatuses reads the outcome column, by row of its table. It is nil without one.
func readStatuses(r *records.Records, o spec.Outcome) ([]status, error) {
	t, c := r.Find(o.Column)
	if c == nil || !records.HasValues(c) {
		return nil, nil
	}
	meanings, others, err := meaningsOf(t, c, o)
	if len(others) > 0 {
		return nil, badinput.Errorf("%s: the model does not know the values %q of column %q; leave the cell empty for a student who is enrolled", firstWith(t, c, others[0]), others, c.Name)
	}
	byLevel := make([]status, len(c.Levels))
	for code, level := range c.Levels {
		byLevel[code] = meanings[level]
	}
	return dataset.Pick(byLevel, c.Codes, unresolved), err
}

func firstWith(t *records.Table, c *table.Column, level string) string {
	return t.Where(slices.Index(c.Codes, int32(slices.Index(c.Levels, level))))
}

// meaningsOf returns what each status means, and the column's other values.
func meaningsOf(t *records.Table, c *table.Column, o spec.Outcome) (meanings map[string]status, others []string, err error) {
	meanings = map[string]status{"": unresolved}
	for meaning, values := range [][]string{unresolved: o.Unresolved, stayed: o.Stayed, left: o.Dropout, exempt: slices.Concat(o.Excused, o.Away)} {
		for _, value := range values {
			if earlier, ok := meanings[table.Level(value)]; ok && earlier != status(meaning) {
				return nil, nil, badinput.Errorf("cohort.outcome gives %q two meanings: list it once, and note that an empty cell is always unresolved", value)
			}
			meanings[table.Level(value)] = status(meaning)
		}
	}
	others = slices.DeleteFunc(slices.Clone(c.Levels), func(level string) bool {
		_, explained := meanings[level]
		return explained
	})
	if len(others) > MostStatuses {
		return nil, nil, badinput.Errorf("%s: column %q has %d different values, too many for an outcome; check cohort.outcome.column", t.Name, c.Name, len(c.Levels))
	}
	return meanings, others, nil
}
