package synthetic

import (
	"fmt"
	"math"
	"strconv"
)

const pdpFirstYear, pdpYears, associateCredits = 2016, 8, 60

// PDP returns a community college's course.csv and cohort.csv, with columns of the analysis-ready files
// of the National Student Clearinghouse's Postsecondary Data Partnership. As in those, the cohort file
// tells what each student did in later years.
func PDP(students int, seed uint64) map[string][]byte {
	c := college{dice: newDice(seed)}
	c.courses.text("Student GUID", "Institution ID", "Student Age", "Race", "Gender", "Cohort", "Cohort Term", "Academic Year", "Academic Term",
		"Course Prefix", "Course Number", "Section ID", "Course Type", "Course Begin Date", "Grade", "Number of Credits Attempted",
		"Number of Credits Earned", "Delivery Method", "Enrolled at Other Institution(s)").endRow()
	c.cohort.text("Student GUID", "Institution ID", "Student Age", "Race", "Gender", "Cohort", "Cohort Term", "Ethnicity", "First Gen",
		"Pell Status First Year", "Enrollment Type", "Math Placement", "Program of Study Term 1", "GPA Group Year 1",
		"Number of Credits Earned Year 1", "Number of Credits Earned Year 2", "Number of Credits Earned Year 3", "Retention", "Persistence",
		"Years to Bachelors at cohort inst.", "Years to Associates or Certificate at cohort inst.",
		"Years of Last Enrollment at cohort institution").endRow()
	for i := range students {
		c.study(strconv.Itoa(700_000 + 7*i))
	}
	return map[string][]byte{"course.csv": c.courses.bytes, "cohort.csv": c.cohort.bytes}
}

type college struct {
	dice
	courses, cohort sheet
}

func academicTerm(term int) []string {
	year := pdpFirstYear + term/2
	return []string{fmt.Sprintf("%d-%02d", year, (year+1)%100), []string{"FALL", "SPRING"}[term%2]}
}

func (c *college) study(id string) {
	var (
		ability, engagement = c.NormFloat64(), c.NormFloat64()
		entry               = 2*c.IntN(pdpYears) + int(indicator(c.chance(0.2)))
		traits              = []string{id, "00123400", c.oneOf("20 and younger", ">20 - 24", "Older than 24"), c.oneOf("White", "Hispanic", "Asian"), c.oneOf("F", "M")}
		earned              [pdpYears]float64
		total, points       float64
		years, toCredential int
	)
	traits = append(traits, academicTerm(entry)...)
	for term := entry; term < 2*pdpYears && toCredential == 0; term++ {
		engagement, years = c.normal(0.75*engagement, 0.65), 1+term/2-entry/2
		for _, course := range c.Perm(18)[:3+c.IntN(3)] {
			mark := math.Round(clamp(c.normal(2.6+0.5*ability+0.5*engagement, 0.8), 0, 4))
			grade := strconv.Itoa(int(mark))
			if c.odds(-3 - engagement) {
				grade, mark = "W", 0
			}
			attempted := float64(3 + course%2)
			credits := attempted * indicator(mark > 0)
			earned[years-1], total, points = earned[years-1]+credits, total+credits, points+credits*mark*indicator(years == 1)
			c.courses.text(traits...).text(academicTerm(term)...)
			c.courses.text([]string{"ART", "BIO", "ENG", "HIS", "MAT", "PSY"}[course%6], strconv.Itoa(101+50*(course/6)), c.oneOf("1", "2", "3"), c.oneOf("CU", "CD"))
			c.courses.text(fmt.Sprintf("%d%s", pdpFirstYear+(term+1)/2, []string{"0825", "0115"}[term%2]), grade)
			c.courses.number(attempted, 0).number(credits, 0).text(c.oneOf("F", "O", "H"), "N").endRow()
		}
		if total >= associateCredits {
			toCredential = years
		} else if c.odds(-2.1 - 0.9*engagement - 0.3*ability) {
			break
		}
	}
	placement := map[bool]string{true: "C", false: "N"}[c.odds(ability)]
	c.cohort.text(traits...).text(c.oneOf("H", "N"), c.oneOf("N", "P", "B"), c.oneOf("Y", "N"), c.oneOf("First-Time", "Transfer-In"), placement, c.oneOf("240101", "513801", "520201"))
	c.cohort.number(points/max(1, earned[0]), 2).number(earned[0], 0).number(earned[1], 0).number(earned[2], 0)
	c.cohort.number(indicator(years > 1), 0).number(indicator(years > 1 || c.chance(0.2)), 0).text("0", strconv.Itoa(toCredential), strconv.Itoa(years)).endRow()
}
