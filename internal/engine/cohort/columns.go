package cohort

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/engine/table"
)

// The roles that a column's content decides. The spec gives the others.
const (
	roleFeature    = "feature"
	roleIdentifier = "identifier"
	roleEmpty      = "empty"
	roleBlank      = "blank for the roster"
)

// use is a field of the spec that names columns.
type use struct {
	field string
	names []string
	// role, if any, keeps the columns from being learned from.
	role string
	// read is true when their values are needed even so.
	read bool
}

func (l *loader) uses() []use {
	s, protected := l.spec, "protected"
	if s.LearnFromProtected {
		protected = ""
	}
	uses := []use{
		{"cohort.id", s.ID, "id", true},
		{"cohort.term", []string{s.Term}, "term", true},
		{"cohort.calendar.seasonColumn", []string{l.layout.Calendar.SeasonColumn}, "term", true},
		{"cohort.outcome.column", []string{s.Outcome.Column}, "outcome", true},
		{"cohort.outcome.degreeTerm", []string{s.Outcome.DegreeTerm}, "outcome", true},
		{"cohort.carry", s.Carry, "carried", true},
		{"cohort.protected", s.Protected, protected, true},
		{"cohort.exclude", s.Exclude, "excluded", false},
		{"cohort.rowKey", s.RowKey, "", true},
		{"cohort.groupBy", []string{s.GroupBy}, "", true},
		{"selection.quotas.column", []string{l.layout.Quota}, "", true},
		{"cohort.include", s.Include, "", false},
		{"cohort.categorical", s.Categorical, "", false},
	}
	if s.History != nil {
		uses = append(uses, use{"cohort.history.knownAtStart", s.History.KnownAtStart, "", false})
	}
	if s.Checks != nil {
		uses = append(uses, use{"cohort.checks.allowColumns", s.Checks.AllowColumns, "", false})
	}
	return uses
}

// naming is what the spec says of one column.
type naming struct {
	role     string
	read     bool
	included string // as cohort.include spells it
}

func (l *loader) naming(name string) naming {
	if l.namings == nil {
		l.namings = map[string]naming{}
		for _, u := range l.uses() {
			for _, name := range u.names {
				n := l.namings[table.Fold(name)]
				if n.role, n.read = cmp.Or(n.role, u.role), n.read || u.read; u.field == "cohort.include" {
					n.included = name
				}
				l.namings[table.Fold(name)] = n
			}
		}
	}
	return l.namings[table.Fold(name)]
}

// barred returns the role by which the spec keeps a column from being learned from, if any.
func (l *loader) barred(name string) string {
	n := l.naming(name)
	if n.role == "" && n.included == "" && (len(l.spec.Include) > 0 || l.scoring) {
		return "not included"
	}
	return n.role
}

// requireColumns refuses a name in the spec that no sheet has. A file to score needs fewer.
func (l *loader) requireColumns(sheets ...*sheet) error {
	all := merged(sheets...)
	for _, u := range l.uses() {
		// A roster file may bring the carried columns by itself.
		if u.role == "carried" && l.spec.Roster != "" && l.layout.Shape != History || l.scoring && (u.role == "outcome" || u.role == "carried") {
			continue
		}
		for _, name := range u.names {
			_, err := all.require(name)
			switch {
			case name == "" || err == nil:
			case l.scoring:
				return badinput.Errorf("the model needs a column: %w", err)
			default:
				return badinput.Errorf("%s: %w", u.field, err)
			}
		}
	}
	return nil
}

// chooseVariables decides what each of a sheet's columns is for. Student numbers each row's student.
func (l *loader) chooseVariables(columns []*table.Column, student []int32, ofStudent bool) {
	if l.scoring {
		return
	}
	for _, c := range columns {
		role, isYesNo := l.barred(c.Name), yesNo(c)
		switch {
		case role != "":
		case c.Kind == table.Empty:
			role = roleEmpty
		case c.Kind == table.Text || l.naming(c.Name).included == "" && identifies(c, student):
			role = roleIdentifier
		default:
			role = roleFeature
			l.layout.Variables = append(l.layout.Variables, Variable{Name: table.Fold(c.Name), Label: l.label(c.Name), Kind: c.Kind, OfStudent: ofStudent, YesNo: isYesNo})
		}
		l.columns = append(l.columns, summary.Column{Name: c.Name, Kind: string(c.Kind), Role: role, YesNo: isYesNo})
	}
}

// yesNo goes by a column's values and not by their spelling, since saving a file can turn yes into 1.
func yesNo(c *table.Column) bool {
	return c.Kind == table.Number && !slices.ContainsFunc(c.Numbers, func(value float64) bool { return value != 0 && value != 1 && !math.IsNaN(value) })
}

// label is a column's name for people. It takes its capitals from the spec, never from the file,
// so that saving the file another way changes nothing.
func (l *loader) label(name string) string {
	label := cmp.Or(l.naming(name).included, table.Fold(name))
	return strings.Join(strings.Fields(strings.ReplaceAll(label, "_", " ")), " ")
}

var idName = regexp.MustCompile(`(^|[^\pL])id([^\pL]|$)|(student|person|user|row|record)id$`)

// identifies reports whether a column tells students apart although it repeats over their rows,
// which the table reader cannot know.
func identifies(c *table.Column, student []int32) bool {
	const enough, shortestNumber = 100, 10_000
	students := int(slices.Max(student)) + 1
	if c.Kind != table.Number {
		return len(c.Levels) >= enough && 2*len(c.Levels) > students
	}
	named, owner := idName.MatchString(table.Fold(c.Name)), map[float64]int32{}
	for row, value := range c.Numbers {
		if math.IsNaN(value) {
			continue
		}
		other, taken := owner[value]
		if value != math.Trunc(value) || !named && (value < shortestNumber || taken && other != student[row]) {
			return false
		}
		owner[value] = student[row]
	}
	return len(owner) >= enough && 2*len(owner) > students
}

// column returns a variable's column, which must be of the kind that the model knows.
func (v Variable) column(s *sheet) (*table.Column, error) {
	c, err := s.require(v.Name)
	if err == nil && hasValues(c) && c.Kind != v.Kind {
		return nil, badinput.Errorf("%s: column %q is of kind %s, but the model knows it as %s; export it as before", s.Name, c.Name, c.Kind, v.Kind)
	}
	return c, err
}

// relativeLabel is the variable's name once its dates have become days before a term.
func (v Variable) relativeLabel() string {
	if v.Kind == table.Date {
		return v.Label + " (days before the term)"
	}
	return v.Label
}
