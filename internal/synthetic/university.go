package synthetic

import (
	"fmt"
	"math"

	"github.com/dropout-operator/dropout-operator/engine/spec"
)

const (
	firstYear     = 2015
	recordedTerms = 20
	// Students also enter before the records begin, so that the first term has seniors.
	earlierTerms  = 8
	degreeCredits = 120
)

var programmes = []struct {
	name                string
	difficulty, leaving float64
}{
	{"Biology", 0.1, 0}, {"Business", -0.1, 0.1}, {"Computing", 0.25, 0.15}, {"Education", -0.2, -0.3},
	{"Engineering", 0.35, 0}, {"History", -0.05, 0.2}, {"Nursing", 0, -0.5}, {"Undeclared", 0, 0.5},
}

// University returns ten years of term records, terms.csv, and their students, students.csv. Terms
// are 2015-1 to 2024-2, and more students leave after a year's second term. Grades, failed credits,
// unpaid fees and use of the library say something about who leaves, but far from everything.
func University(students int, seed uint64) (files map[string][]byte, cohort spec.Cohort) {
	return universityWith(students, seed, func(termTaken) {})
}

// universityWith also tells of each term on record.
func universityWith(students int, seed uint64, tell func(termTaken)) (files map[string][]byte, cohort spec.Cohort) {
	u := university{dice: newDice(seed), tell: tell}
	u.terms.text("student_id", "term", "programme", "standing", "credits_attempted", "credits_earned",
		"gpa", "library_visits", "fees_overdue").endRow()
	u.students.text("student_id", "gender", "admission", "entrance_score", "first_generation", "degree_term").endRow()
	for enrolled := 0; enrolled < students; {
		if u.study(fmt.Sprintf("U%07d", enrolled+1)) {
			enrolled++
		}
	}
	return map[string][]byte{"terms.csv": u.terms.bytes, "students.csv": u.students.bytes}, spec.Cohort{
		Path:      "terms.csv",
		ID:        []string{"student_id"},
		Term:      "term",
		History:   &spec.History{Students: "students.csv"},
		Outcome:   spec.Outcome{DegreeTerm: "degree_term"},
		Protected: []string{"gender"},
	}
}

type university struct {
	dice
	terms, students sheet
	tell            func(termTaken)
}

func termName(term int) string { return fmt.Sprintf("%d-%d", firstYear+term/2, 1+term%2) }

// study writes one student's career, and reports whether any of it falls within the records.
func (u *university) study(id string) (recorded bool) {
	var (
		ability, engagement = u.NormFloat64(), u.NormFloat64()
		firstGeneration     = u.odds(-1 - 0.3*ability)
		programme           = programmes[u.IntN(len(programmes))]
		entry               = 2*u.IntN((earlierTerms+recordedTerms)/2) - earlierTerms + int(indicator(u.chance(0.1)))
		admission, credits  = "school leaver", 0.0
		degree              string
	)
	if u.chance(0.15) {
		admission, credits = "transfer", 30
	}
	for term := entry; term < recordedTerms; term++ {
		engagement = u.normal(0.75*engagement, 0.65)
		attempted := 3 * math.Round(clamp(u.normal(5.2+0.3*engagement, 0.7), 2, 7))
		gpa := clamp(u.normal(2.9+0.4*ability+0.3*engagement-programme.difficulty, 0.35), 0, 4)
		failed := min(attempted, 3*math.Floor(max(0, u.normal(1.8*(2.6-gpa), 0.7))))
		overdue := u.odds(-3 + 0.8*indicator(firstGeneration) - 0.4*engagement)
		credits += attempted - failed
		if term >= 0 {
			recorded = true
			u.terms.text(id, termName(term), programme.name, standing(gpa)).number(attempted, 0).number(attempted-failed, 0)
			u.terms.number(gpa, 2).number(math.Floor(math.Exp(u.normal(1.6+0.6*engagement, 0.5))), 0).text(yesNo(overdue)).endRow()
		}
		graduates := credits >= degreeCredits
		leaves := !graduates && u.odds(-2.9-0.75*engagement-0.5*(gpa-2.9)+0.06*failed+1.1*indicator(overdue)+
			programme.leaving+0.45*float64(term&1)-0.012*credits)
		if term >= 0 {
			u.tell(termTaken{id, programme.name, term, attempted, gpa, engagement, leaves})
		}
		if graduates {
			degree = termName(max(0, term))
		}
		if graduates || leaves {
			break
		}
		if u.odds(-3.6 - 0.4*engagement) {
			term++ // a term's leave
		}
		if u.chance(0.04) || programme.name == "Undeclared" && u.chance(0.4) {
			programme = programmes[u.IntN(len(programmes)-1)]
		}
	}
	if recorded {
		u.students.text(id, u.oneOf("female", "male"), admission).number(u.orMissing(clamp(u.normal(70+8*ability, 6), 30, 100), 0.1), 0)
		u.students.text(yesNo(firstGeneration), degree).endRow()
	}
	return recorded
}

func standing(gpa float64) string {
	switch {
	case gpa < 1.5:
		return "probation"
	case gpa < 2:
		return "warning"
	}
	return "good"
}
