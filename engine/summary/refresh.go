package summary

import (
	"fmt"

	"github.com/dropout-operator/dropout-operator/engine/spec"
)

// Changes is how a list differs from the one before it in the same term. changes.csv names the students.
type Changes struct {
	// Since is that list's run, and On its day in a cohort with dates.
	Since string    `json:"since,omitempty"`
	On    spec.Date `json:"on,omitempty"`
	// New were not on it. Off were on it and are not on this one, Gone of them because they are off the roster.
	New  int `json:"new"`
	Off  int `json:"off"`
	Gone int `json:"gone"`
}

func (c Changes) String() string {
	last := "the term's last list"
	if c.On != "" {
		last = "the list of " + string(c.On)
	}
	return fmt.Sprintf("Since %s, %d students are new and %d have come off, %d of them because they are no longer on the roster.", last, c.New, c.Off, c.Gone)
}

// Refreshing says what a term's several lists were worth.
type Refreshing struct {
	// Together is all the lists as one, which reached a leaver if any named them before they left.
	Together Counts `json:"together"`
	// Budget is the size of the first list. AtOnce counts the leavers whom it reached, and Spread those whom
	// as many contacts reach in equal shares: on each day, the highest risks among those not yet contacted.
	Budget int `json:"budget"`
	AtOnce int `json:"atOnce"`
	Spread int `json:"spread"`
}

// When says for which day a list was made, or returns "".
func (c Cohort) When() string {
	if c.Day == nil {
		return ""
	}
	return fmt.Sprintf("%s, which is day %d of the term", c.On, *c.Day)
}
