package label

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/spec"
)

// Leaving says in words what counts as leaving, such as "no record and no degree in the next 2 regular terms".
func Leaving(c spec.Cohort) string {
	status := fmt.Sprintf("a value of %s in column %s", strings.Join(c.Outcome.Dropout, " or "), c.Outcome.Column)
	if c.Outcome.Date != "" {
		status += ", dated after the list's day"
	}
	absence := "no record and no degree in the next regular term"
	if terms := cmp.Or(c.Outcome.AbsentTerms, DefaultHorizon); terms > 1 {
		absence = fmt.Sprintf("no record and no degree in the next %d regular terms", terms)
	}
	switch {
	case c.History == nil:
		return status
	case len(c.Outcome.Dropout) == 0:
		return absence
	case c.Outcome.DegreeTerm == "":
		return "no later record, and " + status
	default:
		return absence + "; or no later record, and " + status
	}
}
