package cohort

import (
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
)

// status is what an outcome cell says. Of several cells about one student, the highest counts.
type status int8

const (
	unresolved status = iota
	stayed
	left
)

// mostStatuses is how many values a column may have before a message stops quoting them, since
// they could be anything.
const mostStatuses = 12

// statuses reads a sheet's outcome column. Without the column, every row is unresolved.
func (l *loader) statuses(s *sheet) ([]status, error) {
	byRow := make([]status, s.Rows)
	c := s.find(l.spec.Outcome.Column)
	if l.spec.Outcome.Column == "" || c == nil || !hasValues(c) {
		return byRow, nil
	}
	meanings, err := meaningsOf(l.spec.Outcome)
	if err != nil {
		return nil, err
	}
	others := slices.DeleteFunc(slices.Clone(c.Levels), func(level string) bool {
		_, explained := meanings[level]
		return explained
	})
	hasDropouts := slices.ContainsFunc(c.Levels, func(level string) bool { return meanings[level] == left })
	switch {
	case len(others) > mostStatuses:
		return nil, badinput.Errorf("%s: column %q has %d different values, too many for an outcome; check cohort.outcome.column", s.Name, c.Name, len(c.Levels))
	case !hasDropouts && !l.scoring:
		return nil, badinput.Errorf("%s: no row of column %q says %q; its values are %q. Correct cohort.outcome.dropout", s.Name, c.Name, l.spec.Outcome.Dropout, c.Levels)
	case len(others) == 1 && len(l.spec.Outcome.Stayed) == 0:
		meanings[others[0]], l.layout.Outcome.Stayed = stayed, others
	case len(others) > 0:
		row := slices.Index(c.Codes, int32(slices.Index(c.Levels, others[0])))
		if l.scoring {
			return nil, badinput.Errorf("%s: the model does not know the values %q of column %q; leave the cell empty for a student who is enrolled", s.where(row), others, c.Name)
		}
		return nil, badinput.Errorf("%s: the spec does not explain the values %q of column %q; list each in cohort.outcome.dropout, stayed or unresolved (--dropout, --stayed, --unresolved)",
			s.where(row), others, c.Name)
	}
	byLevel := make([]status, len(c.Levels))
	for code, level := range c.Levels {
		byLevel[code] = meanings[level]
	}
	return pick(byLevel, c.Codes, unresolved), nil
}

func meaningsOf(o spec.Outcome) (map[string]status, error) {
	meanings := map[string]status{"": unresolved}
	for meaning, values := range [][]string{unresolved: o.Unresolved, stayed: o.Stayed, left: o.Dropout} {
		for _, value := range values {
			level := table.Level(value)
			if earlier, ok := meanings[level]; ok && earlier != status(meaning) {
				return nil, badinput.Errorf("cohort.outcome gives %q two meanings: list it once, and note that an empty cell is always unresolved", value)
			}
			meanings[level] = status(meaning)
		}
	}
	return meanings, nil
}
