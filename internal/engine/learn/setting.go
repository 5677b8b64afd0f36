package learn

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

// Parameter is one thing that a grid can vary.
type Parameter struct {
	Name              string
	Default, Min, Max float64
	Integer           bool
}

// Setting holds a value for each of a learner's parameters.
type Setting map[string]float64

// Int returns an integer parameter.
func (s Setting) Int(name string) int { return int(s[name]) }

const maxSettings = 10_000

// Settings returns every combination of the grid's values, with defaults for the parameters that
// it omits. The learner's last parameter varies fastest.
func (l Learner) Settings(grid map[string][]float64) ([]Setting, error) {
	if err := l.checkNames(grid); err != nil {
		return nil, err
	}
	settings := []Setting{{}}
	for _, p := range l.Parameters {
		values := grid[p.Name]
		if len(values) == 0 {
			values = []float64{p.Default}
		}
		if len(settings)*len(values) > maxSettings {
			return nil, badinput.Errorf("selection.grids.%s has more than %d combinations: list fewer values", l.Name, maxSettings)
		}
		if i := slices.IndexFunc(values, p.refuses); i >= 0 {
			kind := "a number"
			if p.Integer {
				kind = "a whole number"
			}
			return nil, badinput.Errorf("selection.grids.%s.%s holds %v: it must be %s from %v to %v", l.Name, p.Name, values[i], kind, p.Min, p.Max)
		}
		settings = combine(settings, p.Name, values)
	}
	return settings, nil
}

func (l Learner) checkNames(grid map[string][]float64) error {
	names := make([]string, len(l.Parameters))
	for i, p := range l.Parameters {
		names[i] = p.Name
	}
	for _, name := range slices.Sorted(maps.Keys(grid)) {
		if !slices.Contains(names, name) {
			return badinput.Errorf("selection.grids.%s has no parameter %q: choose from %s", l.Name, name, strings.Join(names, ", "))
		}
	}
	return nil
}

func (p Parameter) refuses(value float64) bool {
	return !(value >= p.Min && value <= p.Max) || p.Integer && value != math.Trunc(value)
}

func combine(settings []Setting, name string, values []float64) []Setting {
	combined := make([]Setting, 0, len(settings)*len(values))
	for _, setting := range settings {
		for _, value := range values {
			next := maps.Clone(setting)
			next[name] = value
			combined = append(combined, next)
		}
	}
	return combined
}

// Equal reports whether two settings have the same values.
func (s Setting) Equal(other Setting) bool { return maps.Equal(s, other) }

// Families groups settings so that fitting each group by itself repeats little work.
func (l Learner) Families(settings []Setting) (families [][]Setting) {
	for _, setting := range settings {
		at := slices.IndexFunc(families, func(family []Setting) bool { return l.Shares == nil || l.Shares(family[0], setting) })
		if at < 0 {
			at, families = len(families), append(families, nil)
		}
		families[at] = append(families[at], setting)
	}
	return families
}
