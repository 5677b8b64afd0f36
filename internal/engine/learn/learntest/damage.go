package learntest

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

func (s *suite) survivesDamage(t *testing.T) {
	saved := save(t, s.fitDefault(t, Planted(60, 1)))
	if _, err := s.learner.Decode(saved[:len(saved)/2], plantedLevels); err == nil {
		t.Error("Decode accepted half a model")
	}
	for _, data := range []string{"null", "{}", "[]", "0"} {
		s.useIfAccepted(t, []byte(data), plantedLevels)
	}
	var document any
	if err := json.Unmarshal(saved, &document); err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for range 100 {
		s.useIfAccepted(t, save(t, damaged(document, random)), plantedLevels)
	}
}

func (s *suite) survivesOtherColumns(t *testing.T) {
	saved, n := save(t, s.fitDefault(t, Planted(200, 1))), len(plantedLevels)
	for _, levels := range [][]int{
		nil,
		plantedLevels[:2],
		append(slices.Clone(plantedLevels), 0, 3),
		make([]int, n),
		slices.Repeat([]int{1}, n),
		slices.Repeat([]int{5000}, n),
		{causeCategory: 5000, noiseCategory: 2, empty: 0},
	} {
		s.useIfAccepted(t, saved, levels)
	}
}

// useIfAccepted scores and explains with whatever Decode accepts, on columns with the given levels.
func (s *suite) useIfAccepted(t *testing.T, data []byte, levels []int) {
	t.Helper()
	model, err := s.learner.Decode(data, levels)
	if err != nil {
		return
	}
	x := &dataset.Matrix{Rows: 4}
	for _, n := range levels {
		values := []float32{dataset.NaN, 3, 1e30, -2000}
		if n > 0 {
			values = []float32{dataset.NaN, 0, float32(n / 2), float32(n - 1)}
		}
		x.Columns = append(x.Columns, dataset.Column{Values: values, Levels: n})
	}
	checkScores(t, model, x)
	model.Explain(x)
}

// damaged returns a copy of a JSON document with one part dropped, doubled or replaced.
func damaged(node any, random *rand.Rand) any {
	switch node := node.(type) {
	case map[string]any:
		if len(node) > 0 && random.IntN(10) > 0 {
			key := slices.Sorted(maps.Keys(node))[random.IntN(len(node))]
			node = maps.Clone(node)
			node[key] = damaged(node[key], random)
			return node
		}
	case []any:
		if len(node) == 0 {
			break
		}
		i := random.IntN(len(node))
		node = slices.Clone(node)
		switch random.IntN(8) {
		case 0:
			return node[:i]
		case 1:
			return append(node, node[i])
		case 2:
			return nil
		}
		node[i] = damaged(node[i], random)
		return node
	case string:
		return node[:random.IntN(len(node)/4+1)*4] // base64 stays readable
	}
	replacements := []any{nil, 0, 1, -1, 2, 1000, -1000, 1 << 30, 1e30, -1e30, 1e-40}
	return replacements[random.IntN(len(replacements))]
}
