package cohort

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort/check"
)

// flatCure explains the usual reason why a flat cohort's roster is unlike its training rows.
const flatCure = " Rows of finished students do not resemble those of enrolled ones, whose records are all short: give the term records as a history cohort (cohort.history)."

func (c *Cohort) finding(name spec.Check, message string, holds bool) summary.Finding {
	return summary.Finding{Check: string(name), Message: message, Holds: holds && !slices.Contains(c.Layout.Relax, name)}
}

func (c *Cohort) report(name spec.Check, message string, holds bool) {
	c.Findings = append(c.Findings, c.finding(name, message, holds))
}

// unlikeTraining ends a message about a roster that is unlike the training rows.
func (c *Cohort) unlikeTraining(message string) string {
	if c.Shape == Flat {
		return message + flatCure
	}
	return message
}

func (l *loader) checkData(ctx context.Context, c *Cohort) error {
	l.checkBlank(c)
	l.checkOutside(c)
	if c.Shape != Flat {
		l.checkTerms(c)
	}
	return l.findLeaks(ctx, c)
}

func (l *loader) checkBlank(c *Cohort) {
	if len(l.blanks) == 0 {
		return
	}
	message := fmt.Sprintf("The roster has no values yet in %s, so training does without them too.", quoted(l.blanks))
	// A history still has the earlier terms' values.
	most := c.Shape != History && len(l.blanks) > len(c.Frame.Features)
	if most {
		message = c.unlikeTraining(message + " That is most of the columns.")
	}
	c.report(spec.CheckBlankColumns, message, most)
}

func (l *loader) checkTerms(c *Cohort) {
	terms, now := l.census, c.timeline.last()
	learnable, _ := l.learnable(c.timeline) // it has been read without fault before
	for i := range terms {
		terms[i].Ignored = !learnable[i]
	}
	for _, o := range c.past.outcomes {
		if o.term == now {
			continue
		}
		if terms[o.term].Known++; o.left {
			terms[o.term].Leavers++
		}
	}
	if message, recent := check.Breaks(terms); message != "" {
		c.report(spec.CheckOutcomeBreak, message, recent)
	}
	if name := l.spec.Outcome.DegreeTerm; name != "" && l.spec.Outcome.Column == "" && !l.anyDegree {
		c.report(spec.CheckOutcomeBreak, fmt.Sprintf("Nobody has a degree in %q, so graduates would count as dropouts. Export the degrees.", name), true)
	}
	if message := check.Shrunk(terms); message != "" && (l.spec.Roster == "" || c.Shape == History) {
		c.report(spec.CheckRosterSize, message, true)
	}
	if len(c.Roster) == 0 {
		c.report(spec.CheckRosterSize, fmt.Sprintf(
			"Every student of %s has a degree or a final status, so nobody is left to list. If a status also covers enrolled students, name it in cohort.outcome.unresolved.", c.Terms[now]), true)
	}
	c.census = terms
}

// quoted names the first few of some columns.
func quoted(names []string) string {
	const most = 8
	text := strings.ReplaceAll(strings.Trim(fmt.Sprintf("%q", names[:min(len(names), most)]), "[]"), `" "`, `", "`)
	if len(names) > most {
		text += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return text
}
