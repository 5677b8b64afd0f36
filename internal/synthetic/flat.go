package synthetic

import (
	"fmt"

	"github.com/dropout-operator/dropout-operator/engine/spec"
)

// Flat returns cohort.csv with one row per student: an id, a status and the given number of
// features. Every tenth feature is a category and every seventh has missing values. A tenth of the
// students are still enrolled, and about 15% of the others dropped out.
func Flat(rows, columns int, seed uint64) (files map[string][]byte, cohort spec.Cohort) {
	d := newDice(seed)
	s := sheet{make([]byte, 0, (rows+2)*(5*columns+20))}
	s.text("student_id", "status")
	for j := range columns {
		s.text(fmt.Sprintf("x%02d", j+1))
	}
	s.endRow()
	levels := []string{"north", "south", "east", "west", "centre", "abroad"}
	for i := range rows {
		traits := [3]float64{d.NormFloat64(), d.NormFloat64(), d.NormFloat64()}
		status := "graduate"
		if d.odds(-2.5 + 1.2*traits[0] - 0.7*traits[1] + 0.6*traits[0]*traits[2]) {
			status = "dropout"
		}
		if i%10 == 9 {
			status = "enrolled"
		}
		s.text(fmt.Sprintf("S%07d", i+1), status)
		for j := range columns {
			// Later columns say less and less about the trait that they measure.
			value := d.normal(traits[j%len(traits)]/(1+float64(j)/6), 0.7)
			switch {
			case j%10 == 9:
				s.text(levels[int(clamp(3+1.5*value, 0, 5))])
			case j%7 == 6:
				s.number(d.orMissing(50+10*value, 0.1), 1)
			default:
				s.number(50+10*value, j%2)
			}
		}
		s.endRow()
	}
	return map[string][]byte{"cohort.csv": s.bytes}, spec.Cohort{
		Path:    "cohort.csv",
		ID:      []string{"student_id"},
		Outcome: spec.Outcome{Column: "status", Dropout: []string{"dropout"}, Unresolved: []string{"enrolled"}},
	}
}
