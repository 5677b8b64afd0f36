package propose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/propose/guess"
)

// findOutcome settles who left: those with certain statuses or, in term records, those who stopped
// coming without a degree.
func (p *proposal) findOutcome() {
	o := &p.spec.Outcome
	if o.Column == "" && o.DegreeTerm == "" && !o.NoGraduates && !p.isOpen("outcome.column") {
		p.chooseOutcome()
	}
	if c := p.column(o.Column); c != nil {
		p.explainStatuses(c)
		if p.spec.History != nil && o.DegreeTerm == "" && !o.NoGraduates { // a graduate's status is often just "inactive"
			if degree := p.guessDegree(p.free(p.files...)); degree.Sure {
				o.DegreeTerm = degree.Columns[0].Name
			}
		}
	}
	switch {
	case o.Column != "" && len(o.Dropout) == 0 && p.followsStudents() && !p.isOpen("outcome.dropout"):
		p.note("A student counts as having left after two regular terms with no record, unless %q says that they graduated.", o.Column)
	case o.Column != "":
	case o.DegreeTerm != "":
		p.note("A student counts as having left after two regular terms with no record and no degree in %q. Transfers to other institutions count too.", o.DegreeTerm)
	case o.NoGraduates:
		p.note("Everyone without a record for two regular terms counts as having left. Replace outcome.noGraduates with degreeTerm before the first students graduate.")
	}
}

func (p *proposal) chooseOutcome() {
	o, free := &p.spec.Outcome, p.free(p.files...)
	status, degree := guess.Outcome(free), p.guessDegree(free)
	r := role{field: "outcome.column", question: "Which column says whether a student left?", how: "Name it with --label."}
	switch {
	case degree.Sure && !slices.ContainsFunc(free, guess.Leaving):
		o.DegreeTerm = degree.Columns[0].Name
		return
	case p.followsStudents():
		status.Sure = status.Sure && !degree.Sure
		r.none = "None: students who stop coming without a degree have left"
		r.how += " If those who stop coming have left, name the column of the degree's term with --degree-term, or give --no-graduates." + candidates(degree.Columns)
		if !slices.ContainsFunc(status.Columns, guess.Leaving) {
			status.Columns = nil // so that "none" comes first
		}
	}
	if c := p.fill(r, status, guess.Outcome(free).Columns); c != nil {
		o.Column = c.Name
	}
	if o.Column != "" || p.isOpen(r.field) {
		return
	}
	r = role{
		field: "outcome.degreeTerm", question: "Which column holds the term or date of a student's degree?",
		none: "None: nobody has graduated yet", how: "Name it with --degree-term, or give --no-graduates.",
	}
	if c := p.fill(r, degree, nil); c != nil {
		o.DegreeTerm = c.Name
	}
	o.NoGraduates = o.DegreeTerm == "" && !p.isOpen(r.field)
}

// followsStudents reports whether the records may show who stopped coming.
func (p *proposal) followsStudents() bool {
	return p.spec.History != nil || p.spec.Term != "" && p.records().students != nil || p.isOpen("term")
}

func (p *proposal) guessDegree(columns []*guess.Column) guess.Guess {
	records := p.records()
	term := first(named(records.columns, p.spec.Term))
	if term == nil || !p.followsStudents() {
		return guess.Guess{}
	}
	rowOf, matched := map[string]int32{}, map[*guess.Column][]int32{}
	if len(p.files) > 1 {
		for row := range records.Rows {
			rowOf[records.key(row)] = int32(row) + 1
		}
	}
	for _, f := range p.files {
		rows := make([]int32, f.Rows)
		for row := range rows {
			rows[row] = int32(row)
			if f != records {
				rows[row] = rowOf[f.key(row)] - 1
			}
		}
		for _, c := range f.columns {
			matched[c] = rows
		}
	}
	return guess.Degree(columns, term, records.students, func(c *guess.Column, row int32) int32 { return matched[c][row] })
}

// meaning is one of the lists of statuses.
type meaning struct {
	name     guess.Meaning
	says     string
	statuses *[]string
}

func (p *proposal) meanings() []meaning {
	o := &p.spec.Outcome
	return []meaning{
		{guess.Dropout, "left without finishing", &o.Dropout},
		{guess.Stayed, "graduated or went on", &o.Stayed},
		{guess.Unresolved, "is still enrolled", &o.Unresolved},
		{"excused", "died or transferred", &o.Excused},
		{"away", "is on approved leave", &o.Away},
	}
}

func (p *proposal) meaningOf(status string) guess.Meaning {
	for _, m := range p.meanings() {
		if slices.ContainsFunc(*m.statuses, func(known string) bool { return table.Level(known) == table.Level(status) }) {
			return m.name
		}
	}
	return ""
}

// explainStatuses gives each status a meaning. It asks about all of them unless each has one reading.
func (p *proposal) explainStatuses(c *guess.Column) {
	const mostStatuses = 30
	var codes []int // one for each status without a meaning, however it is spelled
	rows := map[string]int{}
	// In a history, "no" may be said of graduates alone, or of enrolled students too.
	plain := p.spec.History == nil || c.Typed.Numbers == nil
	for code, status := range c.Levels {
		level := table.Level(status)
		if rows[level] == 0 && level != "" && p.meaningOf(status) == "" {
			_, sure := guess.Status(c, code)
			codes, plain = append(codes, code), plain && sure
		}
		rows[level] += c.Counts[code]
	}
	if len(codes) > mostStatuses {
		p.leaveOpen("outcome.column", "%q has %d different values, too many for statuses. Name another column with --label.", c.Name, len(c.Levels))
		return
	}
	// As for dropout run, the only other status is that of those who stayed.
	onlyOther := len(rows) == 2 && len(codes) == 1 && len(p.spec.Outcome.Dropout) > 0 && p.spec.History == nil && !plain
	var open []string
	for _, code := range codes {
		status := c.Levels[code]
		likeliest, _ := guess.Status(c, code)
		if onlyOther {
			likeliest = guess.Stayed
		}
		meanings := p.meanings()
		at := slices.IndexFunc(meanings, func(m meaning) bool { return m.name == likeliest })
		m, known := meanings[at], plain || onlyOther
		if known {
			p.note("In %q, %q is taken to mean that a student %s.", c.Name, status, m.says)
		} else {
			m, known = p.askMeaning(fmt.Sprintf("In %q, what does %q (%d rows) say of a student?", c.Name, status, rows[table.Level(status)]),
				slices.Concat(meanings[at:at+1], meanings[:at], meanings[at+1:]))
		}
		if known {
			*m.statuses = append(*m.statuses, status)
		} else {
			open = append(open, status)
		}
	}
	if open != nil {
		var flags []string
		for _, m := range p.meanings() {
			flags = append(flags, fmt.Sprintf("--%s if the student %s", m.name, m.says))
		}
		p.leaveOpen("outcome.dropout", "Which values of %q mean that a student left? Give each of %s to %s.", c.Name, quoted(open), strings.Join(flags, "; "))
	}
}

func (p *proposal) askMeaning(question string, meanings []meaning) (meaning, bool) {
	q := Question{Field: "outcome.dropout", Text: question}
	for _, m := range meanings {
		q.Options = append(q.Options, Option{Name: string(m.name), Detail: "the student " + m.says})
	}
	chosen, ok := p.ask(q)
	if !ok {
		return meaning{}, false
	}
	return meanings[chosen[0]], true
}

// findShape tells term records from rows that each have their own outcome.
func (p *proposal) findShape() {
	s, records := &p.spec, p.records()
	status, term := first(named(records.columns, s.Outcome.Column)), first(named(records.columns, s.Term))
	switch {
	case s.History != nil:
		return
	case s.Outcome.DegreeTerm != "" || s.Outcome.NoGraduates:
		s.History = &spec.History{}
		return
	case status == nil || len(s.Gaps) > 0 || records.id == nil:
		return
	}
	meanings := make([]guess.Meaning, len(status.Levels))
	for code, level := range status.Levels {
		meanings[code] = p.meaningOf(level)
	}
	says := func(row int32, m guess.Meaning) bool {
		return status.Codes[row] >= 0 && meanings[status.Codes[row]] == m
	}
	if s.Term == "" && s.Test == "" && s.Roster == "" {
		open := dataset.RowsWhere(records.Rows, func(row int32) bool { return status.Codes[row] < 0 || says(row, guess.Unresolved) })
		byCourse := s.RowKey == nil && 2*records.students.Repeats() >= records.Rows
		if c := p.fill(p.termRole(), guess.LatestOpen(p.free(records), open, byCourse), nil); c != nil {
			s.Term = c.Name
			p.orderSeasons(c)
		}
	}
	if term == nil {
		return
	}
	throughout, partly := guess.Final(records.students, term, func(row int32) bool { return says(row, guess.Dropout) })
	if len(s.Outcome.Dropout) == 0 || throughout > 20*partly || throughout > partly && p.askWhetherFinal(status) {
		s.History = &spec.History{}
		p.note("%q is taken to be each student's final status, and not the outcome of its row's term.", status.Name)
	}
}

func (p *proposal) askWhetherFinal(status *guess.Column) bool {
	q := Question{Field: "history", Text: fmt.Sprintf("Most students who left have that status on their earlier rows too. What does %q describe?", status.Name), Options: []Option{
		{Name: "The student", Detail: "it is their status today, copied to their earlier terms"},
		{Name: "The row's term", Detail: "it is how that term ended"},
	}}
	chosen, ok := p.ask(q)
	if !ok {
		p.leaveOpen(q.Field, "%s If it is the student's status today, add history: {} to the cohort. If it is how the row's term ended, only delete this gap.", q.Text)
	}
	return ok && chosen[0] == 0
}
