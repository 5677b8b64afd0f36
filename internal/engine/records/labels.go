package records

import (
	"maps"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
)

// Labels is cohort.labels, by folded column.
type Labels map[string]Label

// Label is how a column is spoken of. Its values are keyed by [table.Level].
type Label spec.Label

func newLabels(written map[string]spec.Label) Labels {
	if len(written) == 0 {
		return nil
	}
	labels := Labels{}
	for _, column := range slices.Sorted(maps.Keys(written)) {
		label := Label{Name: written[column].Name}
		for _, code := range slices.Sorted(maps.Keys(written[column].Values)) {
			if label.Values == nil {
				label.Values = map[string]string{}
			}
			label.Values[table.Level(code)] = written[column].Values[code]
		}
		labels[table.Fold(column)] = label
	}
	return labels
}

// Of returns a column's label, which is empty if it has none.
func (l Labels) Of(column string) Label { return l[table.Fold(column)] }

// Say returns the words for a value, or else the value.
func (l Label) Say(value string) string {
	if len(l.Values) > 0 && l.Values[table.Level(value)] != "" {
		return l.Values[table.Level(value)]
	}
	return value
}
