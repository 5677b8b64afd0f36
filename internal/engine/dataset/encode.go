package dataset

import "github.com/dropout-operator/dropout-operator/engine/badinput"

// Encode returns the given rows of a frame in the dictionary's terms, and how many of their values
// are categories that the dictionary lacks. Those become missing. Features are bound by name.
func (d Dictionary) Encode(f *Frame, rows []int32) (x *Matrix, unseen int, err error) {
	position := make(map[string]int, len(f.Features))
	for j, feature := range f.Features {
		position[feature.Name] = j
	}
	x = &Matrix{Rows: len(rows), Columns: make([]Column, len(d))}
	levels := d.Levels()
	for j, feature := range d {
		at, ok := position[feature.Name]
		if !ok {
			return nil, 0, badinput.Errorf("the model needs column %q, which the file lacks: export it, or name it in cohort.aliases", feature.Variable)
		}
		if f.Features[at].Categorical != feature.Categorical {
			return nil, 0, badinput.Errorf("column %q changed between numbers and categories since the model was trained: export it as before", feature.Variable)
		}
		x.Columns[j] = Column{Values: Gather(f.Values[at], rows), Levels: levels[j]}
		if feature.Categorical {
			unseen += recode(x.Columns[j].Values, f.Features[at].Levels, feature.Levels)
		}
	}
	return x, unseen, nil
}

// Levels returns each encoded column's Levels.
func (d Dictionary) Levels() []int {
	levels := make([]int, len(d))
	for j, feature := range d {
		if feature.Categorical {
			levels[j] = max(1, len(feature.Levels))
		}
	}
	return levels
}

// recode turns indexes into from into indexes into to, and counts those that to lacks.
func recode(values []float32, from, to []string) (unseen int) {
	known := make(map[string]float32, len(to))
	for code, level := range to {
		known[level] = float32(code)
	}
	codes := make([]float32, len(from))
	for old, level := range from {
		code, ok := known[level]
		if !ok {
			code = NaN
		}
		codes[old] = code
	}
	for i, old := range values {
		if Missing(old) {
			continue
		}
		values[i] = codes[int(old)]
		if Missing(values[i]) {
			unseen++
		}
	}
	return unseen
}
