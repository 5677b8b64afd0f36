package feature

import (
	"cmp"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/feature/career"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
	"github.com/dropout-operator/dropout-operator/internal/engine/timeline"
)

// panelOf turns term records into one value per enrolment and series, and returns the column behind each series.
func panelOf(r *records.Records, l *label.Labels, variables []Variable) (p career.Panel, columnOf map[string]string) {
	p = career.Panel{Years: l.Timeline.Years, Horizon: l.Horizon, Enrolments: make([]career.Enrolment, len(r.Enrolments))}
	for _, term := range l.Timeline.Terms {
		p.Seasons = append(p.Seasons, term.Season)
	}
	for i, e := range r.Enrolments {
		place := l.Timeline.Places[e.Term]
		p.Enrolments[i] = career.Enrolment{Student: e.Student, Term: place.Term, Minor: place.Minor}
	}
	for _, row := range l.Labelled {
		p.Enrolments[l.Enrolment[row]].Labelled, p.Enrolments[l.Enrolment[row]].Left = true, l.Left[row]
	}
	if len(r.Schema.RowKey) > 0 {
		p.Series = append(p.Series, rollUp(r, "(rows)", "records in the term", false, func(rows []int32) float64 { return float64(len(rows)) }))
	}
	columnOf = map[string]string{}
	for _, v := range variables {
		if v.OfStudent {
			continue
		}
		column := r.Main().Find(v.Name)
		for _, s := range seriesOf(r, v, v.known(r, l), v.levels(column)) {
			s.Variable, s.Late = v.Label, v.Late
			p.Series, columnOf[s.Name] = append(p.Series, s), column.Name
		}
	}
	return p, columnOf
}

// known returns a variable's value in each term record, as far as it is known yet.
func (v Variable) known(r *records.Records, l *label.Labels) []float32 {
	main := r.Main()
	values := v.values(main.Find(v.Name), dataset.AllRows(main.Rows))
	for row, term := range main.Term {
		switch place := l.Timeline.Places[term]; {
		case v.Late && place == timeline.Place{Term: l.Timeline.Last()}:
			values[row] = dataset.NaN
		case v.Kind == table.Date:
			values[row] = l.Timeline.Starts[max(0, place.Term)] - values[row]
		}
	}
	return values
}

// mostShares is how many of a column's commonest categories get a share: enough for letter grades.
const mostShares = 14

// fitRollUps marks the variables in which one student's rows in a term differ.
func fitRollUps(r *records.Records, l *label.Labels, variables []Variable) []Variable {
	fitted := slices.Clone(variables)
	for i := 0; i < len(fitted) && len(r.Schema.RowKey) > 0; i++ {
		v := &fitted[i]
		values, levels := v.known(r, l), r.Main().Find(v.Name).Levels
		for e := 0; e < len(r.Enrolments) && !v.RolledUp; e++ {
			rows := r.RowsOf(e)
			v.RolledUp = slices.ContainsFunc(rows, func(row int32) bool { return cmp.Compare(values[row], values[rows[0]]) != 0 })
		}
		if v.RolledUp && v.categorical() {
			v.Shares = commonest(values, levels)
		}
	}
	return fitted
}

func commonest(codes []float32, levels []string) []string {
	counts := make([]int, len(levels))
	for _, code := range codes {
		if !dataset.Missing(code) {
			counts[int(code)]++
		}
	}
	common := dataset.RowsWhere(len(levels), func(code int32) bool { return 200*counts[code] >= len(codes) })
	slices.SortStableFunc(common, func(a, b int32) int { return counts[b] - counts[a] })
	return dataset.Gather(levels, common[:min(len(common), mostShares)])
}

// seriesOf returns a variable's value per enrolment or, where an enrolment's records differ, their roll-ups.
func seriesOf(r *records.Records, v Variable, values []float32, levels []string) []career.Series {
	label := v.relativeLabel()
	if !v.RolledUp {
		s := rollUp(r, v.Name, label, false, func(rows []int32) float64 { return float64(values[rows[0]]) })
		s.Categorical, s.YesNo, s.Levels = v.categorical(), v.YesNo, levels
		return []career.Series{s}
	}
	var present []float32
	over := func(summarise func() float64) func([]int32) float64 {
		return func(rows []int32) float64 {
			present = present[:0]
			for _, row := range rows {
				if !dataset.Missing(values[row]) {
					present = append(present, values[row])
				}
			}
			if len(present) == 0 {
				return math.NaN()
			}
			return summarise()
		}
	}
	share := func(name, label string, holds func(row int32) bool) career.Series {
		s := rollUp(r, v.Name+name, label, true, func(rows []int32) float64 { return metric.Share(rows, holds) })
		s.Share = true
		return s
	}
	series := []career.Series{share(":missing", "share without "+label, func(row int32) bool { return dataset.Missing(values[row]) })}
	if !v.categorical() {
		return append(series,
			rollUp(r, v.Name+":mean", "mean "+label, false, over(func() float64 { return career.Mean(present) })),
			rollUp(r, v.Name+":min", "lowest "+label, true, over(func() float64 { return float64(slices.Min(present)) })),
			rollUp(r, v.Name+":sum", "total "+label, true, over(func() float64 { return career.Mean(present) * float64(len(present)) })),
		)
	}
	for _, level := range v.Shares {
		code := float32(slices.Index(levels, level))
		series = append(series, share(":is "+level, "share with "+label+" "+level, func(row int32) bool { return values[row] == code }))
	}
	return series
}

func rollUp(r *records.Records, name, label string, brief bool, summarise func(rows []int32) float64) career.Series {
	s := career.Series{Name: name, Label: label, Variable: label, Brief: brief, Values: make([]float32, len(r.Enrolments))}
	for i := range r.Enrolments {
		s.Values[i] = float32(summarise(r.RowsOf(i)))
	}
	return s
}
