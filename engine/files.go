package engine

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/engine/table"
)

// Files returns the run's files by name. The manifest and the report are made from the summary.
func (r *Result) Files() (map[string][]byte, error) {
	model, err := r.Model.Encode()
	if err != nil {
		return nil, err
	}
	files, err := r.lists()
	if err != nil {
		return nil, err
	}
	maps.Copy(files, map[string][]byte{
		"model.json":      model,
		"scores.csv":      r.Ranking.ScoreSheet().CSV(),
		"features.csv":    r.Ranking.FeaturesCSV(),
		"leaderboard.csv": sheetOf(&r.Summary, leaderboard).CSV(),
		"test.csv":        sheetOf(&r.Summary, testTable).CSV(),
	})
	if r.changes != nil {
		files["changes.csv"] = r.changes.CSV()
	}
	optional := map[string]table.Sheet{"forecasts.csv": sheetOf(&r.Summary, forecastTable), "repeats.csv": sheetOf(&r.Summary, repeatsTable)}
	for name, sheet := range optional {
		if len(sheet.Rows) > 0 {
			files[name] = sheet.CSV()
		}
	}
	return files, nil
}

// record is one row of a sheet, built cell by cell with its header.
type record struct {
	header, cells []string
	numeric       []bool
}

func (r *record) add(name, cell string, numeric bool) *record {
	r.header, r.cells, r.numeric = append(r.header, name), append(r.cells, cell), append(r.numeric, numeric)
	return r
}

func (r *record) text(name, value string) *record { return r.add(name, value, false) }

func (r *record) figures(figures ...summary.Figure) *record {
	for _, figure := range figures {
		r.add(figure.Name, strconv.FormatFloat(figure.Value, 'f', -1, 64), true)
	}
	return r
}

func (r *record) figure(name string, value float64) *record {
	return r.figures(summary.Figure{Name: name, Value: value})
}

func (r *record) counts(c summary.Counts) *record {
	return r.figure("tp", float64(c.TP)).figure("fp", float64(c.FP)).figure("fn", float64(c.FN)).figure("tn", float64(c.TN)).
		figure("listSize", float64(c.ListSize))
}

// sheetOf makes a sheet of each group's rows. A table calls row to start each of its rows.
func sheetOf(run *summary.Run, rowsOf func(s *summary.Selection, row func() *record)) table.Sheet {
	var all []*record
	selections := run.Selections()
	for _, group := range slices.Sorted(maps.Keys(selections)) {
		rowsOf(selections[group], func() *record {
			r := new(record)
			all = append(all, r)
			if run.Groups != nil {
				r.text("group", group)
			}
			return r
		})
	}
	var sheet table.Sheet
	for _, r := range all {
		sheet.Header, sheet.Numeric, sheet.Rows = r.header, r.numeric, append(sheet.Rows, r.cells)
	}
	return sheet
}

func leaderboard(s *summary.Selection, row func() *record) {
	for _, name := range s.Standings() {
		c := s.Leaderboard[name]
		var params []byte
		if c.Params != nil {
			params, _ = json.Marshal(c.Params) // its values were checked to be finite
		}
		r := row().text("candidate", name).text("selected", strconv.FormatBool(name == s.Selected))
		first := len(r.cells)
		r.figure("threshold", c.Threshold).figures(c.Figures()...).figure("rocAuc", c.ROCAUC).
			figure("averagePrecision", c.AveragePrecision).figure("recallAtHalf", c.RecallAtHalf).figure("f1AtHalf", c.F1AtHalf)
		if c.Failed != "" {
			clear(r.cells[first:])
		}
		r.text("params", string(params)).text("notes", cmp.Or(c.Failed, strings.Join(c.Notes, "; ")))
	}
}

// testTable is the university study's Table 3.
func testTable(s *summary.Selection, row func() *record) {
	add := func(method, candidate string, threshold float64, c summary.Counts) {
		row().text("method", method).text("candidate", candidate).figure("threshold", threshold).counts(c).figures(c.Figures()...)
	}
	add("selected", s.Selected, s.Test.Threshold, s.Test.Selected)
	add("highestF1", s.HighestF1, 0.5, s.Test.HighestF1)
	add("highestF1Tuned", s.HighestF1, s.Test.TunedThreshold, s.Test.HighestF1Tuned)
}

// repeatsTable is the university study's Table 4.
func repeatsTable(s *summary.Selection, row func() *record) {
	if s.Evidence.Repeats == nil {
		return
	}
	for _, c := range s.Evidence.Repeats.Comparisons {
		row().text("metric", c.Metric).figure("selectedMean", c.Selected.Mean).figure("selectedSD", c.Selected.SD).
			figure("highestF1TunedMean", c.HighestF1Tuned.Mean).figure("highestF1TunedSD", c.HighestF1Tuned.SD).
			figure("difference", c.Difference).figure("p", c.P)
	}
}

// forecastTable is the school study's Tables 3 to 5, with Table 6 as the column bestAt.
func forecastTable(s *summary.Selection, row func() *record) {
	for _, forecast := range s.Forecasts {
		for _, name := range slices.Sorted(maps.Keys(forecast.Candidates)) {
			judged := forecast.Candidates[name]
			var bestAt []string
			for _, figure := range judged.Figures() {
				if forecast.Best[figure.Name] == name {
					bestAt = append(bestAt, figure.Name)
				}
			}
			row().text("term", forecast.Term).text("candidate", name).figure("threshold", judged.Threshold).
				counts(judged.Counts).figures(judged.Figures()...).text("bestAt", strings.Join(bestAt, " "))
		}
	}
}
