package propose

import (
	"fmt"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/calendar"
	"github.com/dropout-operator/dropout-operator/internal/engine/propose/guess"
)

// findID finds the id of the records, and by its values that of each other file.
func (p *proposal) findID() {
	records := p.records()
	if p.spec.ID == nil { // an empty list says that there is none
		r := role{field: "id", question: "Which column identifies a student?", how: "Name it with --id."}
		if p.spec.History == nil && p.spec.Term == "" {
			r.none, r.how = "None: list students by their row numbers", `Name it with --id, or give --id "" to list row numbers.`
		}
		var others []*guess.Column
		for _, f := range p.files[1:] {
			others = append(others, f.columns...)
		}
		g := guess.ID(p.free(records), others)
		g.Sure = g.Sure && (len(g.Columns) > 0 || r.none != "")
		if c := p.fill(r, g, p.free(records)); c != nil {
			p.spec.ID = []string{c.Name}
		} else if g.Sure {
			p.note("No column looks like a student's id, so the list will carry row numbers.")
		}
	}
	records.identify(named(records.columns, p.spec.ID...))
	for _, f := range p.files[1:] {
		p.join(f, "history.id", "--students-id", &p.spec.History.ID)
	}
}

// join finds another file's id columns, and writes them to a field if it names them differently.
func (p *proposal) join(f *file, field, flag string, id *[]string) {
	found := named(f.columns, *id...)
	if len(*id) > 0 {
		f.identify(found)
		return
	}
	for _, own := range p.records().id {
		r := role{field: field, question: fmt.Sprintf("Which column of %s holds the ids that are in %q?", f.Name, own.Name), how: "Name it with " + flag + "."}
		c := p.fill(r, guess.Join(own, f.columns), f.columns)
		if c == nil {
			return
		}
		found = append(found, c)
	}
	f.identify(found)
	if !slices.Equal(found, named(f.columns, p.spec.ID...)) {
		*id = names(found)
	}
}

func (p *proposal) termRole() role {
	r := role{field: "term", question: "Which column holds the term of each row?", how: "Name it with --term."}
	if p.spec.History == nil {
		r.none, r.how = "None: the rows are not by term", r.how+" If the rows are not by term, name what tells one student's rows apart with --row-key, or all the id's columns with --id."
	}
	return r
}

func (p *proposal) findTerm() {
	records := p.records()
	if records.id == nil {
		return
	}
	if p.spec.Term == "" {
		r, g := p.termRole(), guess.Term(records.students, p.free(records))
		if !g.Sure && r.none != "" && p.spec.RowKey != nil && records.students.Split(named(records.columns, p.spec.RowKey...)...) == nil {
			return
		}
		g.Sure = g.Sure && (len(g.Columns) > 0 || r.none != "")
		if c := p.fill(r, g, p.free(records)); c != nil {
			p.spec.Term = c.Name
		}
	}
	if term := first(named(records.columns, p.spec.Term)); term != nil {
		p.findSeason(term)
		p.orderSeasons(term)
	}
}

func (p *proposal) findSeason(year *guess.Column) {
	records, settings := p.records(), p.calendar()
	if settings.SeasonColumn != "" {
		return
	}
	r := role{
		field: "calendar.seasonColumn", question: fmt.Sprintf("%q holds only years. Which column holds the season or semester?", year.Name),
		none: "None: a term is a whole year", how: "Name it with --season-column. If a term is a whole year, name what tells its rows apart with --row-key.",
	}
	g := guess.Season(records.students, year, without(p.free(records), named(records.columns, p.spec.RowKey...)))
	if !g.Sure && p.spec.RowKey != nil {
		return
	}
	if c := p.fill(r, g, nil); c != nil {
		settings.SeasonColumn = c.Name
		p.spec.Calendar = &settings
	}
}

// orderSeasons asks for the order of seasons whose names leave it open, such as Winter and Fall.
func (p *proposal) orderSeasons(term *guess.Column) {
	settings, terms := p.calendar(), term.Levels
	if season := p.column(settings.SeasonColumn); season != nil {
		terms = nil
		for _, year := range term.Levels {
			for _, name := range season.Levels {
				terms = append(terms, year+" "+name)
			}
		}
	}
	if _, err := calendar.New(settings, terms); err == nil {
		return
	}
	var options []Option
	for _, name := range terms {
		own, _ := calendar.New(spec.Calendar{}, []string{name})
		parsed, err := own.Parse(name)
		if err == nil && !slices.ContainsFunc(options, func(o Option) bool { return o.Name == parsed.Season }) {
			options = append(options, Option{Name: parsed.Season, Detail: "as in " + name})
		}
	}
	if len(options) < 2 || len(options) > 12 { // they are no seasons, as loading the files will say
		return
	}
	for question := "Which season comes first among the terms with one year in their name?"; len(options) > 0; question = "Which season comes next?" {
		chosen, ok := []int{0}, true
		if len(options) > 1 {
			chosen, ok = p.ask(Question{Field: "calendar.seasons", Text: question, Options: options})
		}
		if !ok {
			p.leaveOpen("calendar.seasons", "In which order do the seasons of %q come, among the terms with one year in their name? List them with --seasons.", term.Name)
			return
		}
		settings.Seasons, options = append(settings.Seasons, options[chosen[0]].Name), slices.Delete(options, chosen[0], chosen[0]+1)
	}
	p.spec.Calendar = &settings
}

// findRowKey finds what tells a student's rows in one term apart, or points out a repeated row.
func (p *proposal) findRowKey() {
	records := p.records()
	groups := records.students.Split(named(records.columns, p.spec.Term, p.calendar().SeasonColumn)...)
	if groups == nil || p.spec.RowKey != nil || p.isOpen("term") || p.isOpen("calendar.seasonColumn") {
		return
	}
	free := p.free(records)
	found := guess.RowKey(groups, free)
	key := where(free, func(c *guess.Column) bool { return slices.Contains(found, c) }) // in the file's order
	question := fmt.Sprintf("%s and %s have the same %s. Rows that repeat another in this way: %d of %d.",
		records.Where(int(groups[0][0])), records.Where(int(groups[0][1])), quoted(names(named(records.columns, slices.Concat(p.spec.ID, []string{p.spec.Term})...))),
		groups.Repeats(), records.Rows)
	// The column could as well be the other half of the id, as a school is of a pupil's number.
	described := slices.Concat(free, named(records.columns, p.spec.Outcome.Column))
	if found == nil || len(p.files) == 1 && !guess.OnePerson(records.students, described) {
		key, _ = p.pick("rowKey", question+" Which columns tell one student's rows apart? Choose none if the repeats are mistakes.",
			slices.Concat(key, without(free, key)), key)
	}
	if len(key) == 0 {
		p.leaveOpen("rowKey", "%s If they are mistakes, remove them from the export. Otherwise name what tells one student's rows apart with --row-key, or all the id's columns with --id.%s",
			question, candidates(found))
		return
	}
	p.spec.RowKey = names(key)
	p.note("A student's rows are told apart by %s. Splits and the list count students, not rows.", quoted(p.spec.RowKey))
}
