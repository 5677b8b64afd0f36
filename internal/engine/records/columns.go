package records

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/engine/table"
)

// The roles that a column's content decides. The spec gives the others.
const (
	RoleFeature    = "feature"
	RoleIdentifier = "identifier"
	RoleEmpty      = "empty"
	RoleBlank      = "blank for the roster"
	RoleUniform    = "the same for all"
	RoleCopy       = "a copy of another"
	RoleHindsight  = "filled in afterwards"
)

// Column is how a column was read, and what it is for.
type Column struct {
	summary.Column
	// Label is its name for people, and Table the field of the table that has it.
	Label, Table string
}

// Uses is what is asked of each column.
type Uses struct {
	fields []use
	byName map[string]use // folded; names holds the spelling of cohort.include, if that has it
	// closed is true when only the included columns may be learned from.
	closed               bool
	categorical, numeric []string
}

// use is a field of the spec that names columns.
type use struct {
	field string
	names []string
	// role, if any, keeps the columns from being learned from.
	role string
	// read is true when their values are needed even so, and optional when a file may lack them.
	read, optional bool
}

func (s Schema) uses() []use {
	return []use{
		{field: "cohort.id", names: s.ID, role: "id", read: true},
		{field: "cohort.term", names: []string{s.Term}, role: "term", read: true},
		{field: "cohort.calendar.seasonColumn", names: []string{s.Calendar.SeasonColumn}, role: "term", read: true},
		{field: "cohort.outcome.column", names: []string{s.Outcome.Column}, role: "outcome", read: true},
		{field: "cohort.outcome.date", names: []string{s.Outcome.Date}, role: "outcome", read: true},
		{field: "cohort.registrationDate", names: []string{s.RegistrationDate}, read: true},
		{field: "cohort.outcome.degreeTerm", names: []string{s.Outcome.DegreeTerm}, role: "outcome", read: true},
		{field: "cohort.splitBy", names: []string{s.SplitBy}, role: "carried", read: true},
		{field: "cohort.carry", names: s.Carry, role: "carried", read: true},
		{field: "cohort.rowKey", names: s.RowKey, read: true},
		{field: "cohort.groupBy", names: []string{s.GroupBy}, read: true},
		{field: "selection.quotas.column", names: []string{s.Quota}, read: true},
	}
}

// SpecUses returns what a spec asks of the columns. Quota is as in [NewSchema].
func SpecUses(s spec.Cohort, quota string) Uses {
	protected := use{field: "cohort.protected", names: s.Protected, role: "protected", read: true}
	if s.LearnFromProtected {
		protected.role = ""
	}
	fields := append(NewSchema(s, quota).uses(), protected,
		use{field: "cohort.exclude", names: s.Exclude, role: roleExcluded},
		use{field: "cohort.include", names: s.Include},
		use{field: "cohort.labels", names: slices.Sorted(maps.Keys(s.Labels))},
		use{field: "cohort.categorical", names: s.Categorical},
		use{field: "cohort.history.knownAtStart", names: cmp.Or(s.History, &spec.History{}).KnownAtStart},
		use{field: "cohort.checks.allowColumns", names: cmp.Or(s.Checks, &spec.Checks{}).AllowColumns},
	)
	for i, u := range fields { // a roster file may bring the carried columns by itself
		fields[i].optional = u.role == "carried" && s.Roster != "" && s.History == nil
	}
	uses := newUses(fields, s.Include, len(s.Include) > 0)
	uses.categorical = s.Categorical
	return uses
}

// ModelUses returns what a model that learned from the given columns asks of a file to score.
func (s Schema) ModelUses(kinds map[string]table.Kind) Uses {
	learned := slices.Sorted(maps.Keys(kinds))
	fields := append(s.uses(), use{names: learned})
	for i, u := range fields {
		fields[i].field, fields[i].optional = "the model needs a column", u.role == "outcome" || u.role == "carried"
	}
	uses := newUses(fields, learned, true)
	for _, name := range learned {
		uses = uses.as(name, kinds[name])
	}
	return uses
}

func newUses(fields []use, included []string, closed bool) Uses {
	u := Uses{fields: fields, byName: map[string]use{}, closed: closed}
	for _, name := range included {
		u.byName[table.Fold(name)] = use{names: []string{name}}
	}
	for _, field := range fields {
		for _, name := range field.names {
			said := u.byName[table.Fold(name)]
			u.byName[table.Fold(name)] = use{names: said.names, role: cmp.Or(said.role, field.role), read: said.read || field.read}
		}
	}
	return u
}

// as returns the uses with a column's kind fixed, as a model or an earlier file knows it.
func (u Uses) as(name string, kind table.Kind) Uses {
	if kind == table.Category {
		u.categorical = append(slices.Clip(u.categorical), name)
	} else {
		u.numeric = append(slices.Clip(u.numeric), name)
	}
	return u
}

// Barred returns the role that keeps a column from being learned from, if it was given one.
func (u Uses) Barred(name string) string {
	said := u.byName[table.Fold(name)]
	if said.role == "" && said.names == nil && u.closed {
		return "not included"
	}
	return said.role
}

func (u Uses) skips(name string) bool {
	return u.Barred(name) != "" && !u.byName[table.Fold(name)].read
}

// require refuses a name that no table has.
func (u Uses) require(r *Records) error {
	tables := r.Tables
	var all table.Table
	for _, t := range tables {
		all.Name, all.Columns = strings.TrimPrefix(all.Name+" with "+t.Name, " with "), append(all.Columns, t.Sorted()...)
	}
	for _, field := range u.fields {
		for _, name := range field.names {
			if name == "" || field.optional || slices.ContainsFunc(tables, func(t *Table) bool { return t.Find(name) != nil }) || !field.read && r.inFurther(name) {
				continue
			}
			_, err := all.Column(name)
			return badinput.Errorf("%s: %w", field.field, err)
		}
	}
	return nil
}

// describe decides what each column is for. Of two with one name, the earlier table's counts.
func (u Uses) describe(r *Records) (columns []Column) {
	for _, t := range r.Tables {
		for _, c := range t.Sorted() {
			if holder, _ := r.Find(c.Name); holder != t {
				continue
			}
			role, included := u.Barred(c.Name), u.byName[table.Fold(c.Name)].names
			switch {
			case role != "":
			case c.Kind == table.Empty:
				role = RoleEmpty
			case c.Kind == table.Text || included == nil && c.Identifies(t.Student):
				role = RoleIdentifier
			default:
				role = RoleFeature
			}
			// A label takes its capitals from the spec, so that saving the file another way changes nothing.
			label := strings.Join(strings.Fields(strings.ReplaceAll(cmp.Or(append(included, table.Fold(c.Name))...), "_", " ")), " ")
			label = cmp.Or(r.Schema.Labels.Of(c.Name).Name, label)
			columns = append(columns, Column{summary.Column{Name: c.Name, Kind: string(c.Kind), Role: role, YesNo: yesNo(c)}, label, t.Field})
		}
	}
	return columns
}

// Without returns the records with some columns taken out of those that are learned from.
func (r Records) Without(names []string, role string) *Records {
	r.Columns = slices.Clone(r.Columns)
	for i, c := range r.Columns {
		if table.Among(names, c.Name) {
			r.Columns[i].Role = role
		}
	}
	return &r
}

// yesNo goes by a column's values and not by their spelling, since saving a file can turn yes into 1.
func yesNo(c *table.Column) bool {
	return c.Kind == table.Number && !slices.ContainsFunc(c.Numbers, func(value float64) bool { return value != 0 && value != 1 && !math.IsNaN(value) })
}
