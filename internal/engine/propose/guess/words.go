package guess

import (
	"regexp"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/table"
)

// words are what registrars call a thing. They order the answers to a question, or second what the
// values show. A file in other words gets more questions, and no other list.
type words struct{ *regexp.Regexp }

var (
	idWords       = words{regexp.MustCompile(`^((student|pupil|person) ?(id|guid|no|nr|num|number|nummer)|id student|matr[ií]cula|matrikel ?(nr|nummer))$`)}
	termWords     = words{regexp.MustCompile(`\b(term|season|year|period|quarter)\b|semest|per[ií]odo`)}
	degreeWords   = words{regexp.MustCompile(`degree|\bgrad(uat|\b)|abschluss|conclus|titulaci`)}
	dropoutNames  = words{regexp.MustCompile(`^(is )?(drop(ped)? ?out|evas[aã]o|deserci[oó]n|(studien)?abbruch)$`)}
	leavingWords  = words{regexp.MustCompile(`drop|withdr|\bleft\b|retain|retention|abandon|evas|evadi|deser[ct]|abbruch`)}
	traitWords    = words{regexp.MustCompile(`\b(gender|sexo?|race|ra[çcz]a|age|g[eéê]nero)\b|ethni|disab|na[ct]ional|citizen|religi|marital|geschlecht`)}
	relativeWords = words{regexp.MustCompile(`advis[eo]r|tutor|mentor|counsel|teacher|instructor|orientador|mother|father|birth|idade|\bedad|\balter\b`)}
	contactWords  = words{regexp.MustCompile(`name\b|mail|phone|\bnome\b|\bnombre\b|apellido|telefon`)}

	wordBreak = regexp.MustCompile(`(\p{Ll})(\p{Lu})|\PL+`)
)

func (w words) in(name string) bool {
	return w.MatchString(table.Fold(strings.TrimSpace(wordBreak.ReplaceAllString(name, "$1 $2"))))
}
