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
	switch terms := cmp.Or(c.Outcome.AbsentTerms, DefaultHorizon); {
	case c.History == nil:
		return status
	case c.Outcome.Column != "":
		return "no later record, and " + status
	case terms == 1:
		return "no record and no degree in the next regular term"
	default:
		return fmt.Sprintf("no record and no degree in the next %d regular terms", terms)
	}
}
