package cohort

import "slices"

// past is every outcome that is known, whether or not it is learned from.
type past struct {
	keys     []string // by student
	outcomes []outcome
}

// outcome is whether a student left after a term.
type outcome struct {
	student, term int32
	left          bool
}

// Outcomes reports, by [Cohort.Key], whether each student of a past term left. It holds those
// whose outcome is known. A flat cohort ignores the term, and knows nobody without cohort.id, since
// row numbers mean nothing in another snapshot.
func (c *Cohort) Outcomes(term string) map[string]bool {
	at, known := c.timeline.index(term), map[string]bool{}
	for _, o := range c.past.outcomes {
		if o.term == at {
			known[c.past.keys[o.student]] = o.left
		}
	}
	return known
}

// KnownTerms returns the terms whose outcomes are known, oldest first.
func (c *Cohort) KnownTerms() []string {
	if c.Shape == Flat {
		return nil
	}
	names := make([]string, len(c.Terms))
	for _, o := range c.past.outcomes {
		names[o.term] = c.Terms[o.term]
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// Spelling returns a term, given in any spelling, as the data spells it, or "" if it has no such term.
func (c *Cohort) Spelling(term string) string {
	if at := c.timeline.index(term); at >= 0 {
		return c.Terms[at]
	}
	return ""
}

// Precedes reports whether a term, in any spelling, came before the roster's. No term does in a
// flat cohort.
func (c *Cohort) Precedes(term string) bool {
	at := c.timeline.index(term)
	return at >= 0 && at < c.timeline.last()
}

// keysOf spells the key of each group of a sorted order.
func keysOf(id key, order, groups []int32) []string {
	var keys []string
	for _, first := range firsts(groups) {
		keys = append(keys, id.text(order[first]))
	}
	return keys
}
