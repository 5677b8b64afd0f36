package propose

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/propose/guess"
)

// chooseColumns decides what is carried, audited and learned from. A column that may be personal is
// learned from only on the user's word.
func (p *proposal) chooseColumns() {
	s := &p.spec
	if s.Carry == nil {
		s.Carry = names(where(p.free(p.files...), guess.Contact))
	}
	if s.Include == nil {
		p.noteEmpty()
	}
	columns := where(p.free(p.files...), func(c *guess.Column) bool { return c.Typed.Kind != table.Text })
	personal := where(columns, func(c *guess.Column) bool {
		return !table.Among(s.RowKey, c.Name) && !table.Among(s.Include, c.Name) && !table.Among(p.usable, c.Name) && guess.Personal(c, p.holder(c).students)
	})
	if s.Protected == nil {
		likely := where(personal, guess.Protected)
		protected, ok := p.pick("protected", "Which columns are protected traits? The list is audited by them, and they are not learned from.",
			slices.Concat(likely, without(personal, likely)), likely)
		if !ok && len(likely) > 0 {
			protected = likely
			p.note("The list is audited by %s. Protected columns are not learned from.", quoted(names(likely)))
		}
		s.Protected = names(protected)
	}
	protected := named(columns, s.Protected...)
	if s.Include == nil {
		s.Include = names(p.chooseFeatures(without(columns, protected), without(personal, protected)))
		p.requireFeatures()
	}
	used := named(columns, slices.Concat(s.Include, s.Protected)...)
	if codes := names(where(used, guess.Codes)); len(codes) > 0 {
		s.Categorical = append(s.Categorical, codes...)
		p.note("The numbers in %s are taken for codes, not amounts.", quoted(codes))
	}
	p.repair(used, without(columns, used))
}

// noteEmpty names the columns without a value, which no question offers.
func (p *proposal) noteEmpty() {
	var empty []string
	for _, f := range p.files {
		for _, c := range f.Columns {
			if c.Kind == table.Empty {
				empty = append(empty, c.Name)
			}
		}
	}
	if empty != nil {
		p.note("Not learned from, because they are empty: %s. Add them to cohort.include once the exports fill them.", quoted(empty))
	}
}

func (p *proposal) chooseFeatures(columns, personal []*guess.Column) []*guess.Column {
	if p.usable != nil {
		return named(columns, p.usable...)
	}
	safe := without(columns, personal)
	chosen, ok := p.pick("include", "Which columns may be learned from? Those not ticked may be personal traits or name a person. "+
		"Leave out any column that is filled in or changed after a student leaves.", slices.Concat(personal, safe), safe)
	if ok {
		return where(columns, func(c *guess.Column) bool { return slices.Contains(chosen, c) })
	}
	if len(personal) > 0 {
		p.note("Not learned from, because they may be personal traits or name a person: %s. Add those that are neither to cohort.include.", quoted(names(personal)))
	}
	p.note("Remove from cohort.include any column that is filled in or changed after a student leaves.")
	return safe
}

// repair asks what to do with each used column whose cells cannot be read. A gap names the unused
// ones too, since the user may yet add them.
func (p *proposal) repair(used, unused []*guess.Column) {
	const mostWords = 5
	var faults []error
	for _, c := range used {
		bad, isBad := p.bad[c.Name]
		if !isBad || table.Among(slices.Concat(p.spec.RowKey, p.spec.Categorical), c.Name) {
			continue
		}
		var chosen []int
		if len(bad.Words) > 0 && len(bad.Words) <= mostWords {
			chosen, _ = p.ask(Question{Field: "missing", Text: fmt.Sprintf("%q holds %s among its numbers or dates. What are they?", c.Name, quoted(bad.Words)), Options: []Option{
				{Name: "Marks of a missing value", Detail: "they are read as empty cells, in every column"},
				{Name: "Categories", Detail: "so are the column's other values"},
			}})
		}
		switch {
		case len(chosen) == 0:
			faults = append(faults, bad.Err)
		case chosen[0] == 0:
			p.spec.Missing = append(p.spec.Missing, bad.Words...)
		default:
			p.spec.Categorical = append(p.spec.Categorical, c.Name)
		}
	}
	if faults != nil {
		for _, c := range unused {
			faults = append(faults, p.bad[c.Name].Err)
		}
		p.leaveOpen("missing", "Some columns cannot be read. List words that stand for an empty cell with --missing, or leave a column out with --exclude.\n%v", errors.Join(faults...))
	}
}
