package table

import (
	"math"
	"regexp"
	"slices"
	"strings"
)

// fewestNumbered is how many students it takes to tell their numbers from amounts, which are often
// all different among fewer.
const fewestNumbered = 100

// TellApart reports whether so many different values name students instead of grouping them.
func TellApart(values, students int) bool { return values >= 20 && 2*values > students }

var idName = regexp.MustCompile(`(^|[^\pL])id([^\pL]|$)|(student|person|user|row|record)id$`)

// Identifies reports whether a column tells students apart although it repeats over their rows.
// [Read] cannot see that, since it takes each row for a student. Student numbers each row's.
func (c *Column) Identifies(student []int32) bool {
	const shortestNumber = 10_000
	named, owner := idName.MatchString(Fold(c.Name)), map[float64]int32{}
	for row, value := range c.Numbers {
		if math.IsNaN(value) {
			continue
		}
		other, taken := owner[value]
		if c.Kind == Date || value != math.Trunc(value) || !named && (value < shortestNumber || taken && other != student[row]) {
			return false
		}
		owner[value] = student[row]
	}
	values := len(owner) + len(c.Levels)
	return values >= fewestNumbered && TellApart(values, int(slices.Max(student))+1)
}

// serial reports whether a column of numbers numbers the students: its values are whole, all
// different, and either all of one length or nearly consecutive.
func (d *draft) serial() bool {
	if d.pack != nil { // its rows are not students, and what it numbers may repeat
		return idName.MatchString(Fold(d.name))
	}
	if d.present() < fewestNumbered {
		return false
	}
	seen := map[float64]bool{}
	low, high := math.Inf(1), 0.0
	for row := range d.forms {
		value, f := d.number(row)
		if f == missing {
			continue
		}
		if seen[value] || value < 0 || value != math.Trunc(value) {
			return false
		}
		seen[value], low, high = true, min(low, value), max(high, value)
	}
	return d.count[digits] > 0 || len(formatNumber(low)) == len(formatNumber(high)) || high-low < 2*float64(len(seen))
}

// personalNames are headers of people's names, which repeat too often to be told by counting.
var personalNames = regexp.MustCompile(`^((student|first|last|middle|given|family|full|preferred|sur|fore|nick)*name|` +
	`nome(completo|doaluno)?|sobrenome|nombres?|apellidos?|(pre)?nom|(vor|nach)name|` + letters("이름") + `|` + letters("성명") + `|姓名|氏名)$`)

// personal reports whether a column of words tells students apart instead of grouping them.
func (d *draft) personal() bool {
	levels, addresses := map[string]bool{}, 0
	for _, m := range d.meanings {
		if m.level != "" {
			levels[m.level] = true
		}
		if isAddress(m.level) {
			addresses += m.cells
		}
	}
	distinct, present := len(levels)+d.distinctNumbers(maxLevels+1), d.present()
	return addresses*2 > present ||
		distinct >= 8 && distinct == present ||
		TellApart(distinct, present) ||
		distinct >= 1000 && distinct*12 > present || // a student's name on each of their terms
		distinct > maxLevels
}

func isAddress(text string) bool {
	user, host, _ := strings.Cut(text, "@")
	return user != "" && strings.Contains(host, ".")
}
