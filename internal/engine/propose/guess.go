package propose

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/calendar"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
	"github.com/dropout-operator/dropout-operator/internal/engine/timeline"
)

// vocabulary is words by which registrars name a kind of column or status, in English, German,
// Portuguese and Spanish.
type vocabulary struct{ *regexp.Regexp }

func words(pattern string) vocabulary { return vocabulary{regexp.MustCompile(pattern)} }

var (
	idWords           = words(`\bid\b|id$|\b(student|pupil) (no|nr|num|number|code|key)\b|^student$|matric|\bpidm\b|matrícula|matrikel`)
	studentWords      = words(`student|pupil|person`)
	termWords         = words(`\b(term|semester|presentation|year|period|session|quarter|strm)\b|semestr|per[ií]odo`)
	seasonWords       = words(`\b(season|term|semester|quarter|session)$`)
	degreeWords       = words(`degree|graduat|\bgrad\b|award|confer|abschluss|conclus|cola[cç][aã]o|formatura|titulaci`)
	otherDegreeWords  = words(`expect|\bexp\b|anticip|plan|project|intend|geplant|voraussicht|angestrebt|previs|high ?school|\bhs\b|secondary|prior|previous|\bschul|\bhzb\b|ensino m`)
	outcomeWords      = words(`status|outcome|result|target|label|situa[cç]|estado`)
	dropoutWords      = words(`drop|withdr|\bleft\b|leaver|quit|abandon|attrit|discontinu|evas|evadid|desist|deserci|desertor|abbruch|abgebrochen`)
	goneWords         = words(`expel|dismiss|inactive|\b(not|no longer) enrol|stop(ped)? ?out|cancelad|desligad|jubilad`)
	finishedWords     = words(`graduated|completed`)
	negationWords     = words(`\b(no|non|not|não|nicht)\b`)
	enrolledWords     = words(`enrol|^active|current|progress|on leave|studying|ongoing|leave of absence|^ac?tiv[oa]|cursando|^matriculad|trancad|immatrikuliert|eingeschrieben|beurlaubt`)
	protectedWords    = words(`\b(gender|sex|race|religion)\b|ethnic|disabil|na[ct]ionality|special needs|geschlecht|staatsangeh|behinder|\bsexo\b|\bg[eéê]nero\b|\bra[cçz]a\b|etnia|defici[eê]ncia|discapac|nacionalidad`)
	contactWords      = words(`name\b|mail|phone|\bnome\b|\bnombre\b|apellido|telefon`)
	codeWords         = words(`\b(code|cip|course|program|programme|major|occupation|qualification|status|mode|zip|postcode|region|school|campus|type|id)$`)
	registrationWords = words(`attempt|regist|program|major|\bcip\b|campus|\blevel\b|\bload\b`)

	wordBreak    = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	severalWords = regexp.MustCompile(`\pL,? \pL`)
	nonLetter    = regexp.MustCompile(`\PL+`)
)

func (v vocabulary) in(name string) bool {
	spaced := nonLetter.ReplaceAllString(wordBreak.ReplaceAllString(name, "$1 $2"), " ")
	return v.MatchString(strings.ToLower(strings.TrimSpace(spaced)))
}

// values returns a column's different values as text.
func values(c *table.Column) []string {
	if c.Numbers == nil {
		return c.Levels
	}
	distinct := table.Column{Kind: c.Kind, Numbers: slices.DeleteFunc(slices.Clone(c.Numbers), math.IsNaN)}
	slices.Sort(distinct.Numbers)
	distinct.Numbers = slices.Compact(distinct.Numbers)
	texts := make([]string, len(distinct.Numbers))
	for i := range texts {
		texts[i] = distinct.Text(i)
	}
	return texts
}

// guessID takes the column that is most like a student's id and tells most rows apart.
func (p *proposal) guessID() {
	s, best := p.sheets[0], 0
	for _, c := range p.free(s) {
		shared := len(p.sheets) > 1 && p.sheets[1].Find(c.Name) != nil
		if !shared && (len(p.sheets) > 1 || contactWords.in(c.Name) || holdsNames(c) || !idWords.in(c.Name) && c.Kind != table.Text) {
			continue
		}
		score := len(values(c))
		if 100*score < s.Rows || c.Kind != table.Text && !shared && score < 20 {
			continue
		}
		for _, v := range []vocabulary{idWords, studentWords} {
			if v.in(c.Name) {
				score += s.Rows
			}
		}
		if score > best {
			best, p.spec.ID = score, []string{c.Name}
		}
	}
	if best == 0 {
		p.note("No column looks like a student's id, so the list will carry row numbers.")
	}
}

// holdsNames reports whether most values of a text column are several words.
func holdsNames(c *table.Column) bool {
	return c.Kind == table.Text && metric.Share(dataset.AllRows(len(c.Levels)), func(i int32) bool { return severalWords.MatchString(c.Levels[i]) }) > 0.5
}

// repeats counts the rows whose values in the given columns are those of another row.
func (p *proposal) repeats(names ...string) int {
	k, err := p.sheets[0].Key(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" }))
	if err != nil || len(k) == 0 {
		return 0
	}
	return p.sheets[0].Rows - len(slices.CompactFunc(k.Order(), k.Same))
}

// holdsTerms reports whether every value of a column reads as a term, and as one with a year.
func holdsTerms(c *table.Column) (terms, dated bool) {
	names := values(c)
	if len(names) < 2 || len(names) > timeline.MostTerms {
		return false, false
	}
	cal, err := calendar.New(spec.Calendar{}, names)
	if err != nil { // only the seasons' order is open
		return true, false
	}
	dated = true
	for _, name := range names {
		term, err := cal.Parse(name)
		if err != nil {
			return false, false
		}
		dated = dated && term.Year >= 1900
	}
	return true, dated
}

// guessTerm takes the column of terms that best tells one student's rows apart.
func (p *proposal) guessTerm() {
	fewest := p.repeats(p.spec.ID...)
	for _, wantDated := range []bool{true, false} {
		for _, c := range p.free(p.sheets[0]) {
			// Words that the calendar cannot read are still terms: their order is then asked for.
			terms, dated := holdsTerms(c)
			if !terms && c.Kind != table.Category || dated != wantDated || !dated && !termWords.in(c.Name) || fewest == 0 {
				continue
			}
			// A term has many students, unlike a date of birth.
			if repeats := p.repeats(p.spec.ID[0], c.Name); repeats < fewest && 10*len(values(c)) <= p.sheets[0].Rows {
				fewest, p.spec.Term = repeats, c.Name
			}
		}
		if p.spec.Term != "" {
			break
		}
	}
	if p.spec.Term == "" {
		return
	}
	for _, c := range p.free(p.sheets[0]) {
		if seasonWords.in(c.Name) && len(values(c)) <= 6 && p.repeats(p.spec.ID[0], p.spec.Term, c.Name) < fewest {
			p.spec.Calendar = &spec.Calendar{SeasonColumn: c.Name}
			p.note("A term is taken to be %q and %q together. If the years are academic ones, list the seasons' order in cohort.calendar.seasons.", p.spec.Term, c.Name)
			return
		}
	}
}

// guessDegreeTerm prefers a column that is spelled like the records' terms to one of dates. A
// degree that is only planned, or is a school's, does not count.
func (p *proposal) guessDegreeTerm() (name string) {
	if p.spec.Term == "" {
		return ""
	}
	terms := p.sheets[0].Find(p.spec.Term).Levels
	for _, c := range p.free(p.sheets...) {
		if !degreeWords.in(c.Name) || otherDegreeWords.in(c.Name) {
			continue
		}
		if slices.ContainsFunc(c.Levels, func(level string) bool { return slices.Contains(terms, level) }) {
			return c.Name
		}
		if _, dated := holdsTerms(c); c.Kind == table.Date && name == "" || c.Kind != table.Date && dated {
			name = c.Name
		}
	}
	return name
}

func meansDropout(level string) bool { return dropoutWords.in(level) && !negationWords.in(level) }

func (p *proposal) guessOutcome() error {
	o, best := &p.spec.Outcome, 0
	var statuses []string
	// Absence is on record everywhere, and statuses are often entered late.
	if o.DegreeTerm = p.guessDegreeTerm(); o.DegreeTerm != "" {
		return nil
	}
	for _, c := range p.free(p.sheets...) {
		levels, score := values(c), 0
		switch {
		case len(levels) > label.MostStatuses:
		case dropoutWords.in(c.Name) && slices.Equal(levels, []string{"0", "1"}):
			score = 3
		case slices.ContainsFunc(levels, meansDropout) && outcomeWords.in(c.Name):
			score = 4
		case slices.ContainsFunc(levels, meansDropout):
			score = 2
		case outcomeWords.in(c.Name) && slices.Equal(levels, []string{"0", "1"}):
			score = 1
		}
		if score > best {
			best, o.Column, statuses = score, c.Name, levels
		}
	}
	if best == 0 {
		return badinput.Errorf("no column of %s says who dropped out or when they graduated: it takes one named like degree_term, or a status with a value like dropout, in the records or in a student table", p.sheets[0].Name)
	}
	p.sortStatuses(statuses)
	return nil
}

func (p *proposal) sortStatuses(levels []string) {
	o := &p.spec.Outcome
	for _, level := range levels {
		switch {
		case level == "1" || meansDropout(level) || goneWords.in(level) && !finishedWords.in(level):
			o.Dropout = append(o.Dropout, level)
		case enrolledWords.in(level) && !negationWords.in(level) && len(levels) > 2:
			o.Unresolved = append(o.Unresolved, level)
		default:
			o.Stayed = append(o.Stayed, level)
		}
	}
	p.note("In %q, %s is taken to mean that a student left, and %s that they stayed.", o.Column, badinput.Quoted(o.Dropout), badinput.Quoted(o.Stayed))
	if len(o.Unresolved) > 0 {
		p.note("Students with %s are taken to be still enrolled, and are the ones to score.", badinput.Quoted(o.Unresolved))
	}
}

// guessRowKey takes the column with the fewest values that makes every row's key unique.
func (p *proposal) guessRowKey() {
	key := records.NewSchema(p.spec, "").KeyColumns()
	if len(p.spec.ID) == 0 || p.repeats(key...) == 0 {
		return
	}
	fewest := math.MaxInt
	for _, c := range p.free(p.sheets[0]) {
		if count := len(values(c)); count < fewest && p.repeats(append(key, c.Name)...) == 0 {
			fewest, p.spec.RowKey = count, []string{c.Name}
		}
	}
	if len(p.spec.RowKey) > 0 {
		p.note("Students have several rows, told apart by %q. Splits and the list count students.", p.spec.RowKey[0])
	}
}

func (p *proposal) guessRoles() {
	const mostCodes = 1000
	s := &p.spec
	for _, c := range p.free(p.sheets...) {
		switch {
		case table.Among(slices.Concat(s.Protected, s.Carry, s.Categorical), c.Name):
		case contactWords.in(c.Name) && c.Kind == table.Text || studentWords.in(c.Name) && holdsNames(c):
			s.Carry = append(s.Carry, c.Name)
		case codeWords.in(c.Name) && c.Kind == table.Number && !protectedWords.in(c.Name):
			whole := !slices.ContainsFunc(c.Numbers, func(v float64) bool { return v-math.Trunc(v) > 0 })
			if count := len(values(c)); whole && count > 2 && count <= mostCodes {
				s.Categorical = append(s.Categorical, c.Name)
			}
		case protectedWords.in(c.Name):
			if s.Protected = append(s.Protected, c.Name); c.Kind == table.Number && len(values(c)) > cohort.MostAuditGroups {
				s.Categorical = append(s.Categorical, c.Name)
			}
		}
	}
	if len(s.Protected) > 0 {
		p.note("The list is audited by %s. Protected columns are not learned from.", badinput.Quoted(s.Protected))
	}
	if len(s.Categorical) > 0 {
		p.note("The numbers in %s are taken for codes, not amounts.", badinput.Quoted(s.Categorical))
	}
}
