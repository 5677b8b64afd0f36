package tally

import (
	"math"
	"math/bits"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

// The windows, in days up to the cut.
const (
	week   = 7
	recent = 28
)

// activity is a slot's rows, whatever they hold.
type activity struct {
	rows, inWeek, inRecent int32
	// youngest is the age of the latest row, and days has a bit for each recent age with a row.
	youngest int32
	days     uint32
}

func (a activity) activeDays() int { return bits.OnesCount32(a.days) }

func (v *view) activity() []activity {
	all := slices.Repeat([]activity{{youngest: math.MaxInt32}}, len(v.groupOf))
	v.each(func(_ int, rows []seen) {
		for _, r := range rows {
			a := &all[r.slot]
			a.rows++
			a.youngest = min(a.youngest, r.age)
			a.inWeek += under(r.age, week)
			a.inRecent += under(r.age, recent)
			a.days |= uint32(under(r.age, recent)) << (r.age & 31)
		}
	})
	return all
}

// under is 1 if the age is under the limit, without a branch that rows in no order would mispredict.
func under(age, limit int32) int32 { return int32(uint32(age-limit) >> 31) }

// amounts is a slot's values of one column. The latest are those of the youngest day that has any.
type amounts struct {
	count, recentCount, latestCount, youngest int32
	lowest, highest                           float32
	sum, recentSum, latestSum                 float64
}

// valuesOf returns the numbers of some rows of a block. For a second date that is the days by which
// the row's own came later. One that lies after the cut may have been filled in since, so it is missing.
func (v *view) valuesOf(c *table.Column, block int, rows []seen, into []float32) []float32 {
	values := v.File.Blocks[c][block]
	into = into[:len(rows)]
	for i, r := range rows {
		into[i] = values[r.row]
	}
	if c.Kind != table.Date || v.datesRows(c) {
		return into
	}
	for i := range rows {
		into[i] = v.Day[block][rows[i].row] - into[i]
		if into[i] < -float32(rows[i].age) {
			into[i] = dataset.NaN
		}
	}
	return into
}

func (v *view) datesRows(c *table.Column) bool { return table.Fold(c.Name) == table.Fold(v.Date) }

func (v *view) classMeans(c *table.Column) []float32 {
	classes, buffer := make([]mean, v.Classes), make([]float32, table.BlockRows)
	v.each(func(block int, rows []seen) {
		for i, value := range v.valuesOf(c, block, rows, buffer) {
			classes[v.Class[block][rows[i].row]].add(value)
		}
	})
	means := make([]float32, len(classes))
	for class, m := range classes {
		means[class] = m.value()
	}
	return means
}

func (v *view) amounts(c *table.Column) []amounts {
	inf := float32(math.Inf(1))
	all, buffer := slices.Repeat([]amounts{{youngest: math.MaxInt32, lowest: inf, highest: -inf}}, len(v.groupOf)), make([]float32, table.BlockRows)
	timed := v.timed()
	v.each(func(block int, rows []seen) {
		for i, value := range v.valuesOf(c, block, rows, buffer) {
			if dataset.Missing(value) {
				continue
			}
			r := rows[i]
			a := &all[r.slot]
			a.count, a.sum, a.lowest, a.highest = a.count+1, a.sum+float64(value), min(a.lowest, value), max(a.highest, value)
			if !timed {
				continue
			}
			isRecent := under(r.age, recent)
			a.recentCount, a.recentSum = a.recentCount+isRecent, a.recentSum+float64(value*float32(isRecent))
			if r.age < a.youngest {
				a.youngest, a.latestCount, a.latestSum = r.age, 0, 0
			}
			if r.age == a.youngest {
				a.latestCount, a.latestSum = a.latestCount+1, a.latestSum+float64(value)
			}
		}
	})
	return all
}

// standing is how far a slot's values lie above their classes' means: on average, at the least, and on
// the youngest day that has any.
type standing struct{ mean, lowest, latest float32 }

func (v *view) standings(c *table.Column, of []amounts) []standing {
	all := make([]standing, len(of))
	if v.Class == nil { // all of a slot's rows have one class, so its sums will do
		groups := make([]mean, len(v.groups))
		for slot, a := range of {
			groups[v.groupOf[slot]].sum += a.sum
			groups[v.groupOf[slot]].count += int(a.count)
		}
		for slot, a := range of {
			usual := groups[v.groupOf[slot]].value()
			all[slot] = standing{ratio(a.sum, a.count) - usual, a.lowest - usual, ratio(a.latestSum, a.latestCount) - usual}
		}
		return all
	}
	sums := slices.Repeat([]struct {
		all, latest float64
		lowest      float32
	}{{lowest: float32(math.Inf(1))}}, len(of))
	means, buffer := v.classMeans(c), make([]float32, table.BlockRows)
	v.each(func(block int, rows []seen) {
		for i, value := range v.valuesOf(c, block, rows, buffer) {
			if dataset.Missing(value) {
				continue
			}
			r := rows[i]
			s, above := &sums[r.slot], value-means[v.Class[block][r.row]]
			s.all, s.lowest = s.all+float64(above), min(s.lowest, above)
			if r.age == of[r.slot].youngest {
				s.latest += float64(above)
			}
		}
	})
	for slot, s := range sums {
		all[slot] = standing{ratio(s.all, of[slot].count), s.lowest, ratio(s.latest, of[slot].latestCount)}
	}
	return all
}

// weighted is a slot's sums of values times their weights, and of those weights.
type weighted struct{ points, weight float64 }

func (v *view) weighted(c, by *table.Column) []weighted {
	all := make([]weighted, len(v.groupOf))
	v.each(func(block int, rows []seen) {
		values, weights := v.File.Blocks[c][block], v.File.Blocks[by][block]
		for _, r := range rows {
			if points := values[r.row] * weights[r.row]; points-points == 0 { // neither missing nor infinite
				all[r.slot].points += float64(points)
				all[r.slot].weight += float64(weights[r.row])
			}
		}
	})
	return all
}

// kinds is each slot's rows by the level of one column. The last level stands for any other or none.
type kinds struct {
	levels int
	counts []int32
	// latest is, by slot, the age and then the level of the youngest row with one of the levels.
	latest []int64
}

func (v *view) kinds(c *table.Column, levels []string) kinds {
	k := kinds{len(levels) + 1, make([]int32, (len(levels)+1)*len(v.groupOf)), slices.Repeat([]int64{math.MaxInt64}, len(v.groupOf))}
	levelOf := slices.Repeat([]int{len(levels)}, len(c.Levels))
	for level, name := range levels {
		if code, found := slices.BinarySearch(c.Levels, name); found {
			levelOf[code] = level
		}
	}
	v.each(func(block int, rows []seen) {
		codes := v.File.Blocks[c][block]
		for _, r := range rows {
			level := len(levels)
			if code := codes[r.row]; !dataset.Missing(code) {
				level = levelOf[int(code)]
			}
			k.counts[int(r.slot)*k.levels+level]++
			if level < len(levels) {
				k.latest[r.slot] = min(k.latest[r.slot], int64(r.age)<<8|int64(level))
			}
		}
	})
	return k
}

type mean struct {
	sum   float64
	count int
}

func (m *mean) add(value float32) {
	if !dataset.Missing(value) {
		m.sum, m.count = m.sum+float64(value), m.count+1
	}
}

func (m mean) value() float32 { return float32(m.sum / float64(m.count)) }
