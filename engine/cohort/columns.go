package cohort

import (
	"fmt"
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

// barred returns the role by which the spec keeps a column from being learned from, if any.
func (l *loader) barred(name string) string {
	for _, u := range l.uses() {
		if u.role != "" && listed(u.names, name) {
			return u.role
		}
	}
	if (len(l.spec.Include) > 0 || l.scoring) && !listed(l.spec.Include, name) {
		return "not included"
	}
	return ""
}

func (l *loader) skips(name string) bool {
	return l.barred(name) != "" && !slices.ContainsFunc(l.uses(), func(u use) bool { return u.read && listed(u.names, name) })
}

// requireColumns refuses a name in the spec that no sheet has. A file to score needs fewer.
func (l *loader) requireColumns(sheets ...*sheet) error {
	all := table.Table{Name: sheets[0].Name, Columns: sortedColumns(sheets...)}
	for _, s := range sheets[1:] {
		all.Name += " with " + s.Name
	}
	for _, u := range l.uses() {
		// A roster file may bring the carried columns by itself.
		if u.role == "carried" && l.spec.Roster != "" && l.layout.Shape != History || l.scoring && (u.role == "outcome" || u.role == "carried") {
			continue
		}
		for _, name := range u.names {
			_, err := all.Column(name)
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
		role := l.barred(c.Name)
		switch {
		case role != "":
		case c.Kind == table.Empty:
			role = roleEmpty
		case c.Kind == table.Text || !listed(l.spec.Include, c.Name) && identifies(c, student):
			role = roleIdentifier
		default:
			role = roleFeature
			l.layout.Variables = append(l.layout.Variables, Variable{Name: table.Fold(c.Name), Label: l.label(c.Name), Kind: c.Kind, OfStudent: ofStudent})
		}
		l.columns = append(l.columns, summary.Column{Name: c.Name, Kind: string(c.Kind), Role: role})
	}
}

// label is a column's name for people. It takes its capitals from the spec, never from the file,
// so that saving the file another way changes nothing.
func (l *loader) label(name string) string {
	label := table.Fold(name)
	if i := slices.IndexFunc(l.spec.Include, func(included string) bool { return table.Fold(included) == label }); i >= 0 {
		label = l.spec.Include[i]
	}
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
	c, err := s.Column(v.Name)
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

// describe sets the attributes of a cohort's rows. Locate returns a column and, for each of those
// rows, its row in that column.
func (l *loader) describe(c *Cohort, locate func(name string) (*table.Column, []int32)) {
	verbatim := func(name string) Attribute {
		column, rows := locate(name)
		return attribute(name, column, rows)
	}
	category := func(name string) *Attribute {
		if name == "" {
			return nil
		}
		a := verbatim(name)
		for code, level := range a.Levels {
			a.Levels[code] = table.Level(level)
		}
		a.Levels = sortLevels(a.Codes, a.Levels)
		return &a
	}
	for _, name := range l.spec.ID {
		c.ID = append(c.ID, verbatim(name))
	}
	for _, name := range l.spec.Carry {
		c.Carry = append(c.Carry, verbatim(name))
	}
	for _, name := range l.spec.Protected {
		a := *category(name)
		if column, rows := locate(name); column.Numbers != nil && len(a.Levels) > mostAuditGroups {
			a = quartiles(name, column, rows)
		}
		c.Protected = append(c.Protected, a)
	}
	c.Group, c.Quota = category(l.spec.GroupBy), category(l.layout.Quota)
}

const mostAuditGroups = 12

// quartiles bands a column of amounts or dates, such as an age, into groups that can be audited.
func quartiles(name string, c *table.Column, rows []int32) Attribute {
	values := pick(c.Numbers, rows, math.NaN())
	sorted := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	slices.Sort(sorted)
	n := len(sorted)
	bounds := table.Column{Kind: c.Kind, Numbers: slices.Compact([]float64{sorted[n/4], sorted[n/2], sorted[3*n/4]})}
	bands := []string{"up to " + bounds.Text(0)}
	for i := 1; i < len(bounds.Numbers); i++ {
		bands = append(bands, fmt.Sprintf("over %s, up to %s", bounds.Text(i-1), bounds.Text(i)))
	}
	bands = append(bands, "over "+bounds.Text(len(bounds.Numbers)-1))
	a := Attribute{Name: name}
	a.Codes, a.Levels = encode(len(rows), func(i int) string {
		if math.IsNaN(values[i]) {
			return ""
		}
		band, _ := slices.BinarySearch(bounds.Numbers, values[i])
		return bands[band]
	})
	return a
}

// blankFor reports whether a column's values are not in yet for some rows: none has one or, where
// zeros may stand in, nearly all are missing or zero although most earlier ones are not.
func blankFor(c *table.Column, now, earlier []int32, zeroFilled bool) bool {
	missing := func(row int32) bool {
		return c.Numbers != nil && math.IsNaN(c.Numbers[row]) || c.Codes != nil && c.Codes[row] < 0
	}
	void := func(row int32) bool { return missing(row) || c.Numbers != nil && c.Numbers[row] == 0 }
	return len(now) > 0 && (shareOf(now, missing) == 1 || zeroFilled && shareOf(now, void) >= 0.9 && shareOf(earlier, void) < 0.5)
}

func shareOf(rows []int32, holds func(row int32) bool) float64 {
	count := 0
	for _, row := range rows {
		if holds(row) {
			count++
		}
	}
	return float64(count) / float64(max(1, len(rows)))
}
