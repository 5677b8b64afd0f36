package synthetic

import (
	"fmt"
	"math"
	"strconv"

	"github.com/dropout-operator/dropout-operator/engine/spec"
)

const (
	firstSchoolYear, schoolYears = 2021, 4
	grades                       = 3
	schoolSize                   = 300
	schoolMeasures               = 14
)

var subjects = []string{"language", "mathematics", "biology", "chemistry", "physics", "history", "geography", "english"}

// School returns network.csv: four years of a network of secondary schools, with one row per
// student and year, three grades and 49 variables. From 1 to 4% of a grade drop out in a year. The
// last year's outcomes are not known yet.
func School(studentsPerYear int, seed uint64) (files map[string][]byte, cohort spec.Cohort) {
	n := network{dice: newDice(seed), schools: make([][schoolMeasures]float64, 1+studentsPerYear/schoolSize)}
	for i := range n.schools {
		for j := range n.schools[i] {
			n.schools[i][j] = n.NormFloat64()
		}
	}
	n.writeHeader()
	var classes [grades][]pupil
	for year := range schoolYears {
		var next [grades][]pupil
		for grade, class := range classes {
			for len(class) < (studentsPerYear+grade)/grades {
				class = append(class, n.admit())
			}
			for _, p := range class {
				if left := n.writeYear(p, year, grade); !left && grade+1 < grades {
					next[grade+1] = append(next[grade+1], p)
				}
			}
		}
		classes = next
	}
	return map[string][]byte{"network.csv": n.bytes}, spec.Cohort{
		Path:    "network.csv",
		ID:      []string{"student_id"},
		Term:    "year",
		GroupBy: "grade",
		Outcome: spec.Outcome{Column: "dropped_out", Dropout: []string{"yes"}},
	}
}

type network struct {
	dice
	sheet
	schools  [][schoolMeasures]float64
	admitted int
}

type pupil struct {
	id, school                 int
	ability, attachment, delay float64
	sex, area, transport       string
	evening, welfare           bool
}

func (n *network) admit() pupil {
	n.admitted++
	ability := n.NormFloat64()
	return pupil{
		id: n.admitted, school: n.IntN(len(n.schools)),
		ability: ability, attachment: n.normal(0.3*ability, 1), delay: math.Floor(max(0, n.normal(0.2-0.4*ability, 1))),
		sex: n.oneOf("female", "male"), area: n.oneOf("urban", "urban", "suburban", "rural"), transport: n.oneOf("none", "bus", "bicycle"),
		evening: n.odds(-1.8 - 0.4*ability), welfare: n.odds(-0.8 - 0.5*ability),
	}
}

func (n *network) writeHeader() {
	n.text("student_id", "year", "grade", "dropped_out", "sex", "area", "transport", "evening_shift", "welfare")
	n.text("age", "years_behind", "distance_km", "class_size", "subjects_failed", "assessment_language")
	for _, subject := range subjects {
		n.text("mark_"+subject, "absences_"+subject, "class_mark_"+subject)
	}
	for j := range schoolMeasures {
		n.text(fmt.Sprintf("school_index_%02d", j+1))
	}
	n.endRow()
}

func (n *network) writeYear(p pupil, year, grade int) (left bool) {
	school := n.schools[p.school]
	effort := n.normal(p.attachment, 0.6)
	left = n.odds(-4.5 - 0.6*float64(grade) - 0.8*effort - 0.35*p.ability + 0.45*p.delay + 0.5*indicator(p.evening) - 0.2*school[0])
	outcome := yesNo(left)
	if year == schoolYears-1 {
		outcome = ""
	}
	n.text(fmt.Sprintf("P%07d", p.id), strconv.Itoa(firstSchoolYear+year), strconv.Itoa(grade+1), outcome)
	n.text(p.sex, p.area, p.transport, yesNo(p.evening), yesNo(p.welfare))
	n.number(15+float64(grade)+p.delay, 0).number(p.delay, 0).number(3*n.ExpFloat64(), 1).number(n.normal(34, 4), 0)
	n.number(math.Floor(clamp(n.normal(0.5-p.ability-0.5*effort, 1), 0, 8)), 0)
	n.number(n.orMissing(n.normal(260+35*p.ability, 25), 0.08), 0)
	for range subjects {
		n.number(clamp(n.normal(65+9*p.ability+5*effort, 10), 0, 100), 0)
		n.number(math.Floor(math.Exp(n.normal(1-0.5*effort, 0.7))), 0)
		n.number(n.normal(65+3*school[0], 3), 0)
	}
	for _, measure := range school {
		n.number(n.normal(5+measure, 0.2), 1)
	}
	n.endRow()
	return left
}
