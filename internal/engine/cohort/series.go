package cohort

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort/career"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/metric"
)

// frame builds the features of the given visits.
func (h *history) frame(ctx context.Context, c *Cohort, rows []int32) (*dataset.Frame, error) {
	records := career.Records{Years: h.regular.years, Horizon: h.horizon, Visits: make([]career.Visit, len(h.visits))}
	for _, term := range h.regular.terms {
		records.Seasons = append(records.Seasons, term.Season)
	}
	for v, visit := range h.visits {
		records.Visits[v] = career.Visit{Student: visit.student, Term: visit.term, Minor: visit.minor}
	}
	for _, row := range c.Labelled {
		records.Visits[rows[row]].Labelled, records.Visits[rows[row]].Left = true, c.Left[row]
	}
	columnOf, err := h.addSeries(&records)
	if err != nil {
		return nil, err
	}
	if !h.scoring {
		window := cmp.Or(int(h.spec.History.Window), defaultWindow)
		h.layout.Career = career.NewRecipe(records, window, h.options.FinalStatus)
	}
	frame, err := h.layout.Career.Frame(ctx, records, rows)
	if err != nil {
		return nil, err
	}
	tableRows := make([]int32, len(rows))
	for i, number := range c.Student {
		tableRows[i] = h.students[number].row
	}
	if err := h.dropBlank(h.table, true, dataset.Gather(tableRows, c.Roster), dataset.Gather(tableRows, c.Labelled)); err != nil {
		return nil, err
	}
	for _, v := range h.layout.Variables {
		if !v.OfStudent {
			continue
		}
		column := h.table.find(v.Name)
		feature, values := v.feature(column), floats(column, tableRows)
		if feature.Date {
			feature.Label, feature.Date = v.relativeLabel(), false
			h.regular.daysBefore(values, c.Term)
		}
		columnOf[v.Name] = column.Name
		frame.Features, frame.Values = append(frame.Features, feature), append(frame.Values, values)
	}
	for j, feature := range frame.Features {
		if name, ok := columnOf[feature.Name]; ok {
			h.direct = append(h.direct, direct{j, name})
		}
	}
	return frame, nil
}

// addSeries turns the records' variables into one value per visit, and returns the column behind
// each series.
func (h *history) addSeries(records *career.Records) (columnOf map[string]string, err error) {
	var now, earlier []int32
	terms := make([]int32, len(h.order))
	for v, visit := range h.visits {
		for _, row := range h.recordsOf(v) {
			terms[row] = max(0, visit.term)
		}
		switch {
		case visit.minor:
		case visit.term == h.regular.last():
			now = append(now, h.recordsOf(v)...)
		default:
			earlier = append(earlier, h.recordsOf(v)...)
		}
	}
	if err := h.decideLate(now, earlier); err != nil {
		return nil, err
	}
	if len(h.spec.RowKey) > 0 {
		records.Series = append(records.Series, h.rollUp("(rows)", "records in the term", false, func(rows []int32) float64 { return float64(len(rows)) }))
	}
	columnOf, every := map[string]string{}, dataset.AllRows(h.records.Rows)
	for i := range h.layout.Variables {
		v := &h.layout.Variables[i]
		if v.OfStudent {
			continue
		}
		column, err := h.records.require(v.Name)
		if err != nil {
			return nil, err
		}
		values := floats(column, every)
		if v.Kind == table.Date {
			h.regular.daysBefore(values, terms)
		}
		if v.Late {
			for _, row := range now {
				values[row] = dataset.NaN
			}
		}
		if !h.scoring && len(h.spec.RowKey) > 0 {
			h.decideRollUp(v, values, column.Levels)
		}
		for _, s := range h.seriesOf(*v, values, column.Levels) {
			s.Variable, s.Late = v.Label, v.Late
			records.Series, columnOf[s.Name] = append(records.Series, s), column.Name
		}
	}
	return columnOf, nil
}

// mostShares is how many of a column's commonest categories get a share: enough for letter grades.
const mostShares = 14

func (h *history) decideRollUp(v *Variable, values []float32, levels []string) {
	for visit := 0; visit < len(h.visits) && !v.RolledUp; visit++ {
		rows := h.recordsOf(visit)
		v.RolledUp = slices.ContainsFunc(rows, func(row int32) bool { return cmp.Compare(values[row], values[rows[0]]) != 0 })
	}
	if !v.RolledUp || v.Kind != table.Category {
		return
	}
	counts := make([]int, len(levels))
	for _, code := range values {
		if !dataset.Missing(code) {
			counts[int(code)]++
		}
	}
	common := rowsWhere(len(levels), func(code int) bool { return 200*counts[code] >= len(values) })
	slices.SortStableFunc(common, func(a, b int32) int { return counts[b] - counts[a] })
	v.Shares = dataset.Gather(levels, common[:min(len(common), mostShares)])
}

// seriesOf returns a variable's value per visit or, where a visit's records differ, their roll-ups.
func (h *history) seriesOf(v Variable, values []float32, levels []string) []career.Series {
	label := v.relativeLabel()
	if !v.RolledUp {
		s := h.rollUp(v.Name, label, false, func(rows []int32) float64 { return float64(values[rows[0]]) })
		s.Categorical, s.YesNo, s.Levels = v.Kind == table.Category, v.YesNo, levels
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
	series := []career.Series{h.rollUp(v.Name+":missing", "share without "+label, true, func(rows []int32) float64 {
		return metric.Share(rows, func(row int32) bool { return dataset.Missing(values[row]) })
	})}
	if v.Kind != table.Category {
		return append(series,
			h.rollUp(v.Name+":mean", "mean "+label, false, over(func() float64 { return career.Mean(present) })),
			h.rollUp(v.Name+":min", "lowest "+label, true, over(func() float64 { return float64(slices.Min(present)) })),
			h.rollUp(v.Name+":sum", "total "+label, true, over(func() float64 { return career.Mean(present) * float64(len(present)) })),
		)
	}
	for _, level := range v.Shares {
		code := float32(slices.Index(levels, level))
		series = append(series, h.rollUp(v.Name+":is "+level, "share with "+label+" "+level, true, func(rows []int32) float64 {
			return metric.Share(rows, func(row int32) bool { return values[row] == code })
		}))
	}
	return series
}

func (h *history) rollUp(name, label string, brief bool, summarise func(rows []int32) float64) career.Series {
	s := career.Series{Name: name, Label: label, Variable: label, Brief: brief, Values: make([]float32, len(h.visits))}
	for v := range h.visits {
		s.Values[v] = float32(summarise(h.recordsOf(v)))
	}
	return s
}
