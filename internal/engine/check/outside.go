package check

import (
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/feature"
)

// ranges returns what each column held in training, and compares the roster with that.
func (d Data) ranges() (ranges map[string]Range, f Findings) {
	var outside []string
	ranges = map[string]Range{}
	labelled, roster := sample(d.Labelled), sample(d.Roster)
	for _, direct := range d.Frame.Direct {
		feature, values := d.Frame.Features[direct.Feature], d.Frame.Values[direct.Feature]
		if oneValuePer(func(row int32) int32 { return d.Term[row] }, values, labelled) { // such as the year's inflation
			continue
		}
		training := dataset.Gather(values, labelled)
		seen := NewRange(feature, training, dataset.Gather(values, d.Roster))
		if seen.Outside(feature, dataset.Gather(values, roster)) {
			if d.movesOn(direct) || d.namesEntry(values) {
				continue
			}
			outside, seen = append(outside, direct.Column), NewRange(feature, training, nil)
		}
		ranges[feature.Name] = seen
	}
	if len(outside) > 0 {
		f.add(spec.CheckOutsideTraining, true, "Most of the roster has values that training hardly saw in %s. Look for a change of scale or coding, or exclude the columns.%s",
			badinput.Quoted(slices.Compact(outside)), unlikeTraining(d.Records.Schema.Shape))
	}
	return ranges, f
}

// Admits compares students to score with the ranges. Only a whole roster has to be spread as the
// training rows were.
func (r Reference) Admits(frame feature.Frame, roster []int32, whole bool) (f Findings) {
	var outside, blank []string
	roster = sample(roster)
	for _, direct := range frame.Direct {
		feature, values := frame.Features[direct.Feature], dataset.Gather(frame.Values[direct.Feature], roster)
		switch seen, kept := r.Ranges[feature.Name]; {
		case !kept || len(values) == 0:
		case seen.Recoded(feature, values) || whole && seen.Outside(feature, values):
			outside = append(outside, direct.Column)
		case !seen.Gaps && len(present(values)) == 0:
			blank = append(blank, direct.Column)
		}
	}
	if len(blank) > 0 {
		f.add(spec.CheckBlankColumns, false,
			"No student here has a value in %s, which training seldom lacked, so the scores are less sure. Score them again when the values are in.", badinput.Quoted(slices.Compact(blank)))
	}
	if len(outside) > 0 {
		f.add(spec.CheckOutsideTraining, true,
			"The values of %s lie outside what the model was trained on. Export them on the same scale and with the same codes as then.", badinput.Quoted(slices.Compact(outside)))
	}
	return r.relaxed(f)
}

// movesOn reports whether a feature, such as the term of entry, brings new values every term: the
// latest known term lay outside those before it too.
func (d Data) movesOn(direct feature.Direct) bool {
	rows, latest := sample(d.Labelled), int32(0)
	for _, row := range rows {
		latest = max(latest, d.Term[row])
	}
	f, values := d.Frame.Features[direct.Feature], d.Frame.Values[direct.Feature]
	earlier := dataset.Gather(values, dataset.Filter(rows, func(row int32) bool { return d.Term[row] < latest }))
	last := dataset.Gather(values, dataset.Filter(rows, func(row int32) bool { return d.Term[row] == latest }))
	return !f.Categorical && len(present(earlier)) > 0 && NewRange(f, earlier, nil).Outside(f, present(last))
}

// namesEntry reports whether a feature tells a history's entering classes apart, and nothing else.
// Students of the first term may have entered earlier.
func (d Data) namesEntry(values []float32) bool {
	if d.Careers == nil {
		return false
	}
	entry := func(row int32) int32 { return d.Records.Enrolments[d.Careers[d.Student[row]].First].Term }
	rows := dataset.Filter(slices.Concat(sample(d.Labelled), sample(d.Roster)), func(row int32) bool { return entry(row) > 0 && !dataset.Missing(values[row]) })
	return oneValuePer(entry, values, rows) && slices.ContainsFunc(rows, func(row int32) bool { return values[row] != values[rows[0]] })
}

// oneValuePer reports whether the rows of each term have one value. A new term may well bring a new one.
func oneValuePer(term func(row int32) int32, values []float32, rows []int32) bool {
	ofTerm := map[int32]float32{}
	for _, row := range rows {
		if known, ok := ofTerm[term(row)]; ok && known != values[row] {
			return false
		}
		ofTerm[term(row)] = values[row]
	}
	return true
}
