package synthetic

import (
	"fmt"
	"math"

	"github.com/dropout-operator/dropout-operator/engine/spec"
)

const (
	// firstLogged is the first term of the learning platform, which came later than the records.
	firstLogged = recordedTerms - 8
	termDays    = 105
)

// Campus returns the [University] with two further tables: courses.csv has each course's grade, and
// activity.csv what students did on the learning platform in the last four years, day by day. Many
// leavers fall silent at some point of their last term.
func Campus(students int, seed uint64) (files map[string][]byte, cohort spec.Cohort) {
	c := &campus{dice: newDice(seed + 1)}
	c.courses.text("student_id", "term", "course", "credits", "grade").endRow()
	c.activity.text("student_id", "date", "action", "minutes").endRow()
	files, cohort = universityWith(students, seed, c.record)
	files["courses.csv"], files["activity.csv"] = c.courses.bytes, c.activity.bytes
	cohort.History.KnownAtStart = []string{"programme", "credits_attempted"}
	cohort.Calendar = &spec.Calendar{Starts: map[string]spec.Date{termName(recordedTerms - 2): start(recordedTerms - 2), termName(recordedTerms - 1): start(recordedTerms - 1)}}
	cohort.Tables = []spec.Table{
		{Name: "courses", Path: "courses.csv", Class: []string{"course"}, Weight: "credits", KnownAtStart: []string{"credits"}},
		{Name: "activity", Path: "activity.csv", Date: "date"},
	}
	return files, cohort
}

// CampusDay is the end of the sixth week of the campus's last term.
const CampusDay spec.Date = "2024-10-13"

func start(term int) spec.Date {
	return spec.Date(fmt.Sprintf("%d-%s", firstYear+term/2, []string{"03-02", "09-01"}[term%2]))
}

// campus has dice of its own, so that the university's files are the same with and without it.
type campus struct {
	dice
	courses, activity sheet
}

// termTaken is what the further tables are made from.
type termTaken struct {
	id, programme              string
	term                       int
	attempted, gpa, engagement float64
	leaves                     bool
}

func (c *campus) record(t termTaken) {
	const offered = 12
	for _, course := range c.Perm(offered)[:int(t.attempted/3)] {
		hardness := 0.1 * float64(course%5-2)
		c.courses.text(t.id, termName(t.term), fmt.Sprintf("%.3s%d", t.programme, 101+course)).number(3, 0)
		c.courses.number(clamp(c.normal(t.gpa-hardness, 0.5), 0, 4), 1).endRow()
	}
	if t.term < firstLogged {
		return
	}
	first, _ := start(t.term).Days()
	habit, fades := c.normal(-1+0.35*t.engagement, 0.6), termDays
	if t.leaves && c.chance(0.6) || c.chance(0.05) {
		fades = c.IntN(termDays)
	}
	for day := range termDays {
		if c.odds(habit - 0.15*float64(max(0, day-fades))) {
			c.activity.text(t.id, string(spec.DateOf(first+int32(day))), c.oneOf("reading", "reading", "quiz", "forum"))
			c.activity.number(math.Ceil(math.Exp(c.normal(3+0.2*t.engagement, 0.7))), 0).endRow()
		}
	}
}
