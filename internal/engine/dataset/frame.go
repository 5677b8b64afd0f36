package dataset

import "math"

// Feature describes one thing that is known of a student.
type Feature struct {
	// Name is unique in a frame, such as "gpa_1".
	Name string `json:"name"`
	// Label is the name in plain words, such as "gpa last term".
	Label string `json:"label"`
	// Variable is what the feature measures, the same across terms, such as "gpa".
	Variable string `json:"variable"`
	// PerTerm is true for a term-level feature and false for a student-level one.
	PerTerm bool `json:"perTerm,omitempty"`
	// Date is true when the values are days since 1970-01-01.
	Date bool `json:"date,omitempty"`
	// YesNo is true when 1 is yes and 0 is no.
	YesNo bool `json:"yesNo,omitempty"`
	// Categorical is true when the values are indexes into Levels.
	Categorical bool `json:"categorical,omitempty"`
	// Levels are the categories, sorted.
	Levels []string `json:"levels,omitempty"`
	Wording
}

// Frame is every row of a cohort, as named features in a fixed order. NaN means missing.
type Frame struct {
	Rows     int
	Features []Feature
	Values   [][]float32 // by feature, then row
}

// Dictionary is the features as some training rows saw them: each category has only the levels
// that occur in those rows.
type Dictionary []Feature

// Dictionary returns the dictionary of the given training rows.
func (f *Frame) Dictionary(rows []int32) Dictionary {
	dictionary := make(Dictionary, len(f.Features))
	for j, feature := range f.Features {
		dictionary[j] = feature
		if !feature.Categorical {
			continue
		}
		seen := make([]bool, len(feature.Levels))
		for _, row := range rows {
			if code := f.Values[j][row]; !Missing(code) {
				seen[int(code)] = true
			}
		}
		dictionary[j].Levels = nil
		for code, level := range feature.Levels {
			if seen[code] {
				dictionary[j].Levels = append(dictionary[j].Levels, level)
			}
		}
	}
	return dictionary
}

// NaN is the missing value.
var NaN = float32(math.NaN())

// Missing reports whether v is the missing value.
func Missing(v float32) bool { return v != v } // only NaN differs from itself
