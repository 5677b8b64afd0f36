package calendar

import "github.com/dropout-operator/dropout-operator/engine/spec"

// Before reports whether two names alone show that the first term comes before the second.
func Before(settings spec.Calendar, first, second string) bool {
	c, err := New(settings, []string{first, second})
	if err != nil {
		return false
	}
	a, badFirst := c.Parse(first)
	b, badSecond := c.Parse(second)
	return badFirst == nil && badSecond == nil && a.Compare(b) < 0
}
