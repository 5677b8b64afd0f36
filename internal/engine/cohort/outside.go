package cohort

import (
	"fmt"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort/check"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

// checkOutside compares the roster with the training rows, and keeps their ranges in the layout.
func (l *loader) checkOutside(c *Cohort) {
	var outside []string
	labelled, roster := sample(c.Labelled), sample(c.Roster)
	c.Layout.Ranges = map[string]check.Range{}
	for _, d := range l.direct {
		feature, values := c.Frame.Features[d.feature], c.Frame.Values[d.feature]
		if c.describesTerms(values, labelled) {
			continue
		}
		training := dataset.Gather(values, labelled)
		seen := check.NewRange(feature, training, dataset.Gather(values, c.Roster))
		if seen.Outside(feature, dataset.Gather(values, roster)) {
			outside, seen = append(outside, d.column), check.NewRange(feature, training, nil)
		}
		c.Layout.Ranges[feature.Name] = seen
	}
	if len(outside) > 0 {
		c.report(spec.CheckOutsideTraining, c.unlikeTraining(fmt.Sprintf(
			"Most of the roster lies outside what training saw in %s. Look for a change of scale or coding, or exclude the columns.", quoted(slices.Compact(outside)))), true)
	}
}

// CheckRanges compares the students of [Layout.Roster] with the layout's ranges. Only a whole roster
// has to be spread as the training rows were.
func (c *Cohort) CheckRanges(whole bool) {
	var outside, blank []string
	roster := sample(c.Roster)
	for _, d := range c.direct {
		feature, values := c.Frame.Features[d.feature], dataset.Gather(c.Frame.Values[d.feature], roster)
		switch seen, kept := c.Layout.Ranges[feature.Name]; {
		case !kept || len(values) == 0:
		case seen.Recoded(feature, values) || whole && seen.Outside(feature, values):
			outside = append(outside, d.column)
		case !seen.Gaps && !slices.ContainsFunc(values, func(value float32) bool { return !dataset.Missing(value) }):
			blank = append(blank, d.column)
		}
	}
	if len(blank) > 0 {
		c.report(spec.CheckBlankColumns, fmt.Sprintf(
			"No student here has a value in %s, which training seldom lacked, so the scores are less sure. Score them again when the values are in.", quoted(slices.Compact(blank))), false)
	}
	if len(outside) > 0 {
		c.report(spec.CheckOutsideTraining, fmt.Sprintf(
			"The values of %s lie outside what the model was trained on. Export them on the same scale and with the same codes as then.", quoted(slices.Compact(outside))), true)
	}
}

// describesTerms reports whether a feature, such as the year's inflation, has one value in each
// term. A new term may well bring a new one.
func (c *Cohort) describesTerms(values []float32, rows []int32) bool {
	ofTerm := map[int32]float32{}
	for _, row := range rows {
		if known, ok := ofTerm[c.Term[row]]; ok && known != values[row] {
			return false
		}
		ofTerm[c.Term[row]] = values[row]
	}
	return true
}
