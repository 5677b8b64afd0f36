package tally

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// Feature is one figure for each of the labels' rows.
type Feature struct {
	dataset.Feature
	Values []float32
	// Column is what checks should name it for, if they are to judge it: a column, or the table.
	Column string
}

// Apply builds a table's features.
func (y Recipe) Apply(ctx context.Context, f *records.Further, l *label.Labels) ([]Feature, error) {
	if err := y.require(f); err != nil {
		return nil, err
	}
	var tasks []func() []Feature
	for back, wanted := range []bool{current: y.Current, previous: y.Previous} {
		if !wanted {
			continue
		}
		s := y.newSheet(newView(f, l.Timeline, ago(back)), l)
		tasks = append(tasks, s.ofRows)
		for _, c := range y.Columns {
			if s.ago == previous || !c.Late {
				tasks = append(tasks, func() []Feature { return s.ofColumn(c) })
			}
		}
	}
	features := make([][]Feature, len(tasks))
	err := parallel.For(ctx, len(tasks), func(i int) error {
		features[i] = tasks[i]()
		return nil
	})
	return slices.Concat(features...), err
}

// require refuses a table that is joined or typed otherwise than in training.
func (y Recipe) require(f *records.Further) error {
	if !slices.Equal(f.Keys, y.Keys) {
		return badinput.Errorf("%s would be joined by %s, but the model knows it by %s; export it as before", f.File.Name, badinput.Quoted(f.Keys), badinput.Quoted(y.Keys))
	}
	for _, known := range y.Columns {
		c, err := f.File.Column(known.Name)
		if err != nil {
			return err
		} else if c.Kind != known.Kind || c.Kind == table.Date && f.Day == nil {
			return badinput.Errorf("%s: column %q is of kind %s, but the model knows it as %s; export it as before", f.File.Name, c.Name, c.Kind, known.Kind)
		}
	}
	return nil
}

// RequireWhole refuses a table that was cut down to the students to score, who would then be compared
// with each other and not with their classmates.
func (y Recipe) RequireWhole(f *records.Further, l *label.Labels) error {
	own, now := newView(f, l.Timeline, current), l.Timeline.Last()
	if own.timeless {
		now = 0
	}
	if rows := own.census().rowsFor(y, now); 2*rows < y.Rows {
		return badinput.Errorf("%s has %d rows that count for %s, and had %d in training: give the whole table, since students are compared with their classmates",
			f.File.Name, rows, l.Census.Now().Name, y.Rows)
	}
	return nil
}

// sheet joins a view's slots to the labels' rows.
type sheet struct {
	*view
	// These are by row of the labels. Slot and group are -1 where the table has no such rows, and
	// known is false where it has no data.
	slot, group []int32
	known       []bool
	// enrolled counts each group's students in their own term, with rows or without.
	enrolled []int
}

func (y Recipe) newSheet(v *view, l *label.Labels) sheet {
	rows := len(l.Record)
	s := sheet{v, make([]int32, rows), make([]int32, rows), make([]bool, rows), make([]int, len(v.groups))}
	unrecorded := make([]bool, len(l.Timeline.Terms))
	for _, name := range y.Unrecorded {
		if term := l.Timeline.Index(name); term >= 0 {
			unrecorded[term] = true
		}
	}
	lookUp := func(numbers map[slot]int32, key slot) int32 {
		if number, ok := numbers[v.key(key)]; ok {
			return number
		}
		return -1
	}
	for row, record := range l.Record {
		key, from := slot{l.Student[row], l.Term[row], v.Part[record]}, l.Term[row]-int32(v.ago)
		s.slot[row], s.group[row] = lookUp(v.slots, key), lookUp(v.groups, slot{0, key.term, key.part})
		// Somebody without rows last term may not have been a student then.
		wasThere := v.ago == current || s.slot[row] >= 0 || l.Careers != nil && l.Careers[key.student].First < l.Enrolment[row]
		s.known[row] = from >= 0 && !unrecorded[from] && wasThere
	}
	if v.ago == previous || v.timeless {
		return s
	}
	for _, row := range slices.Concat(l.Labelled, l.Roster) {
		if s.group[row] >= 0 {
			s.enrolled[s.group[row]]++
		}
	}
	trained := l.Timeline.Index(y.Term)
	for key, group := range v.groups {
		if key.term == trained {
			s.enrolled[group] = y.Enrolled[v.Parts[key.part]]
		}
	}
	return s
}

// classmates returns a figure of each group's students, where those without rows have 0.
func (s sheet) classmates(has func(slot int32) bool, of func(slot int32) float32) [][]float32 {
	values := make([][]float32, len(s.groups))
	for slot, group := range s.groupOf {
		if has(int32(slot)) {
			values[group] = append(values[group], of(int32(slot)))
		}
	}
	for group, enrolled := range s.enrolled {
		values[group] = append(values[group], make([]float32, max(0, enrolled-len(values[group])))...)
	}
	return values
}

// maker collects the features of one variable: a table's rows, or one of its columns.
type maker struct {
	sheet
	name, variable string
	features       []Feature
}

// add makes a feature of a figure by slot. None is its value for a student without rows.
func (m *maker) add(name, label string, none float32, of func(slot int32) float32) *Feature {
	if m.ago == previous {
		name, label = name+" last term", label+" last term"
	}
	f := Feature{Values: make([]float32, len(m.slot))}
	f.Name, f.Label, f.Variable, f.PerTerm = m.name+":"+name, plainName(m.Name)+": "+label, m.variable, !m.timeless
	for row, slot := range m.slot {
		switch {
		case !m.known[row]:
			f.Values[row] = dataset.NaN
		case slot < 0:
			f.Values[row] = none
		default:
			f.Values[row] = of(slot)
		}
	}
	m.features = append(m.features, f)
	return &m.features[len(m.features)-1]
}

// addStanding makes a feature of how far a figure lies above its mean among classmates.
func (m *maker) addStanding(name, label string, has func(slot int32) bool, of func(slot int32) float32) *Feature {
	means := make([]mean, len(m.groups))
	for group, values := range m.classmates(has, of) {
		for _, value := range values {
			means[group].add(value)
		}
	}
	if m.timed() && m.Parted {
		// How far a course has come says what its other figures mean.
		usual := m.add(name+" usual", "classmates' mean "+label, 0, func(int32) float32 { return 0 })
		for row, group := range m.group {
			if group >= 0 && means[group].count > 0 {
				usual.Values[row] += means[group].value()
			}
		}
	}
	f := m.add(name+" standing", label+" against classmates", 0, of)
	m.compare(f, label, "classmates'")
	for row, group := range m.group {
		if group >= 0 && means[group].count > 0 {
			f.Values[row] -= means[group].value()
		}
	}
	return f
}

// compare words a feature that is a difference.
func (m *maker) compare(f *Feature, what, with string) {
	subject := plainName(m.Name) + ": " + what + " is "
	if m.ago == previous {
		subject = plainName(m.Name) + ": " + what + " last term was "
	}
	f.Rise, f.Fall = subject+dataset.Amount+" above "+with, subject+dataset.Amount+" below "+with
}

// timed reports whether the rows have days by which to tell recent ones from earlier ones.
func (v *view) timed() bool { return v.Day != nil && v.ago == current }

func (s sheet) ofRows() []Feature {
	m, all := maker{sheet: s, name: records.Qualified(s.Name, "(rows)"), variable: plainName(s.Name)}, s.activity()
	count, has := func(slot int32) float32 { return float32(all[slot].rows) }, func(slot int32) bool { return all[slot].rows > 0 }
	label := "number"
	if s.timed() {
		label = "number so far"
	}
	// A count of events differs between terms whenever a deadline moves, so its standing is checked instead.
	byCount, byStanding := s.Name, ""
	if s.timed() && !s.timeless {
		byCount, byStanding = "", s.Name
	}
	m.add("count", label, 0, count).Column = byCount
	if !s.timeless {
		m.addStanding("count", "number", has, count).Column = byStanding
	}
	if !s.timed() {
		return m.features
	}
	inRecent := func(slot int32) float32 { return float32(all[slot].inRecent) }
	m.add("since", "days since the last", dataset.NaN, func(slot int32) float32 { return ratio(float64(all[slot].youngest), min(1, all[slot].rows)) })
	m.add("week", fmt.Sprintf("number in the last %d days", week), 0, func(slot int32) float32 { return float32(all[slot].inWeek) })
	m.add("recent", fmt.Sprintf("number in the last %d days", recent), 0, inRecent)
	m.addStanding("recent", fmt.Sprintf("number in the last %d days", recent), has, inRecent)
	m.add("active", fmt.Sprintf("days with any, of the last %d", recent), 0, func(slot int32) float32 { return float32(all[slot].activeDays()) })
	m.add("week's share", fmt.Sprintf("share that fell in the last %d days", week), dataset.NaN, func(slot int32) float32 { return ratio(float64(all[slot].inWeek), all[slot].rows) }).Share = true
	if s.Class != nil {
		dates := s.Find(s.Date)
		standings := s.standings(dates, s.amounts(dates))
		f := m.add("day standing", "days after classmates", dataset.NaN, func(slot int32) float32 { return standings[slot].mean })
		f.Rise, f.Fall = m.variable+": "+dataset.Amount+" days later than classmates'", m.variable+": "+dataset.Amount+" days earlier than classmates'"
	}
	return m.features
}

func (s sheet) ofColumn(known Column) []Feature {
	c, what := s.Find(known.Name), known.Label
	m := maker{sheet: s, name: records.Qualified(s.Name, known.Name), variable: plainName(s.Name) + ": " + what}
	switch known.Kind {
	case table.Category:
		m.addKinds(c, known.Levels, what)
	case table.Date:
		m.addAmounts(c, "days after "+what)
	default:
		m.addAmounts(c, what)
		if by := s.Find(s.Weight); by != nil && by != c {
			m.addWeighted(c, by, what)
		}
	}
	return m.features
}

func (m *maker) addAmounts(c *table.Column, what string) {
	all, none := m.amounts(c), dataset.NaN
	add := func(name, label string, of func(a *amounts) float32) *Feature {
		return m.add(name, label, none, func(slot int32) float32 {
			if all[slot].count == 0 {
				return none
			}
			return of(&all[slot])
		})
	}
	add("mean", "mean "+what, func(a *amounts) float32 { return ratio(a.sum, a.count) }).Column = records.Qualified(m.Name, c.Name)
	standings := m.standings(c, all)
	addStanding := func(name, label string, of func(s standing) float32) {
		m.compare(m.add(name+" standing", label+" against classmates", none, func(slot int32) float32 {
			if all[slot].count == 0 {
				return none
			}
			return of(standings[slot])
		}), label, "classmates'")
	}
	addStanding("mean", what, func(s standing) float32 { return s.mean })
	if m.Class != nil && c.Kind != table.Date {
		addStanding("lowest", "weakest "+what, func(s standing) float32 { return s.lowest })
	}
	if c.Kind == table.Date {
		add("highest", "most "+what, func(a *amounts) float32 { return a.highest })
	} else {
		total := func(slot int32) float32 { return float32(all[slot].sum) }
		add("lowest", "lowest "+what, func(a *amounts) float32 { return a.lowest })
		m.add("total", "total "+what, 0, total)
		if m.timed() {
			m.addStanding("total", "total "+what, func(slot int32) bool { return all[slot].count > 0 }, total)
		}
	}
	if !m.timed() {
		return
	}
	add("latest", "latest "+what, func(a *amounts) float32 { return ratio(a.latestSum, a.latestCount) })
	addStanding("latest", "latest "+what, func(s standing) float32 { return s.latest })
	change := add("change", fmt.Sprintf("%s in the last %d days against before", what, recent), func(a *amounts) float32 {
		return ratio(a.recentSum, a.recentCount) - ratio(a.sum-a.recentSum, a.count-a.recentCount)
	})
	m.compare(change, fmt.Sprintf("%s in the last %d days", what, recent), "what it was before")
}

func (m *maker) addWeighted(c, by *table.Column, what string) {
	all, usual := m.weighted(c, by), make([]float32, len(m.groups))
	over := func(points float64, weight float32) float32 {
		if !(weight > 0) {
			return dataset.NaN
		}
		return float32(points) / weight
	}
	m.add("weighted", "weighted mean "+what, dataset.NaN, func(slot int32) float32 { return over(all[slot].points, float32(all[slot].weight)) })
	if !m.timed() {
		return
	}
	// Work is missed once most classmates have done it, and not when the first few have.
	for group, weights := range m.classmates(func(slot int32) bool { return all[slot].weight > 0 }, func(slot int32) float32 { return float32(all[slot].weight) }) {
		if len(weights) > 0 {
			slices.Sort(weights)
			usual[group] = weights[len(weights)/2]
		}
	}
	f := m.add("earned", "weighted "+what+", counting missed work as 0", 0, func(slot int32) float32 { return float32(all[slot].points) })
	for row, group := range m.group {
		f.Values[row] = over(float64(f.Values[row]), dataset.Pick(usual, []int32{group}, 0)[0])
	}
}

func (m *maker) addKinds(c *table.Column, levels []string, what string) {
	k := m.kinds(c, levels)
	for level, name := range levels {
		f := m.add("is "+name, "number with "+what+" "+name, 0, func(slot int32) float32 { return float32(k.counts[int(slot)*k.levels+level]) })
		if m.Day == nil {
			f.Column = records.Qualified(m.Name, c.Name)
		}
	}
	if m.timed() && len(levels) > 1 {
		f := m.add("latest", "latest "+what, dataset.NaN, func(slot int32) float32 {
			if k.latest[slot] == math.MaxInt64 {
				return dataset.NaN
			}
			return float32(k.latest[slot] & 0xff)
		})
		f.Categorical, f.Levels = true, levels
	}
}

// ratio is missing where there is nothing to divide by.
func ratio(sum float64, count int32) float32 {
	if count == 0 {
		return dataset.NaN
	}
	return float32(sum / float64(count))
}
