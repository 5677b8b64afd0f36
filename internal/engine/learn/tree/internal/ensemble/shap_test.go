package ensemble

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/tree/internal/binning"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/tree/internal/kernel"
)

const testBins = 5

// randomModel returns trees over columns whose values 1 to testBins-1 are their own bins.
func randomModel(random *rand.Rand, columns, depth int) *Model {
	m := &Model{Boosted: random.IntN(2) == 0}
	for range columns {
		m.Coders = append(m.Coders, binning.Coder{Edges: []float32{1.5, 2.5, 3.5}})
	}
	for range 1 + random.IntN(3) {
		t := &Tree{Nodes: make([]Node, 1)}
		var grow func(node int32, depth int) int32
		grow = func(node int32, depth int) int32 {
			if depth <= 0 {
				t.Nodes[node] = Node{Value: random.Float32(), Rows: 1 << random.IntN(16)}
				return t.Nodes[node].Rows
			}
			cut := Threshold(random.IntN(testBins), random.IntN(2) == 0)
			if random.IntN(3) == 0 {
				cut = t.AddSet([]uint8{uint8(random.IntN(testBins)), uint8(random.IntN(testBins))})
			}
			left, deep := t.Split(node, random.Int32N(int32(columns)), cut, Node{}, Node{}), random.Int32N(2)
			rows := grow(left+deep, depth-1) + grow(left+1-deep, min(depth-1, random.IntN(3)))
			t.Nodes[node].Rows = rows
			return rows
		}
		grow(0, depth)
		m.Trees = append(m.Trees, t)
	}
	return m
}

func randomRows(random *rand.Rand, rows, columns int) *dataset.Matrix {
	x := &dataset.Matrix{Rows: rows, Columns: make([]dataset.Column, columns)}
	for j := range columns {
		for range rows {
			x.Columns[j].Values = append(x.Columns[j].Values, []float32{dataset.NaN, 1, 2, 3, 4}[random.IntN(testBins)])
		}
	}
	return x
}

// expected returns a model's output for a row when only the columns in known are, and the training
// rows stand in for the others.
func expected(m *Model, x *dataset.Matrix, row int, known uint) (output float64) {
	var walk func(t *Tree, n Node) float64
	walk = func(t *Tree, n Node) float64 {
		if n.Left == 0 {
			return float64(n.Value)
		}
		left, right := t.Nodes[n.Left], t.Nodes[n.Left+1]
		if known>>n.Column&1 == 0 {
			return (float64(left.Rows)*walk(t, left) + float64(right.Rows)*walk(t, right)) / float64(n.Rows)
		}
		var sides kernel.Sides
		t.Sides(&sides, n.Cut)
		bin := 0
		if v := x.Columns[n.Column].Values[row]; !dataset.Missing(v) {
			bin = int(v)
		}
		return walk(t, t.Nodes[n.Left+1-int32(sides[bin])])
	}
	for _, t := range m.Trees {
		output += walk(t, t.Nodes[0])
	}
	if !m.Boosted {
		output /= float64(len(m.Trees))
	}
	return output
}

func TestExplainGivesTheShapleyValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		columns := 1 + random.IntN(10)
		m, x := randomModel(random, columns, random.IntN(25)), randomRows(random, explainBatch+3, columns)
		got, row := m.Explain(x), x.Rows-1-random.IntN(6)
		outputs := make([]float64, 1<<columns)
		for known := range outputs {
			outputs[known] = expected(m, x, row, uint(known))
		}
		if math.Abs(got.Base-outputs[0]) > 1e-12 {
			t.Fatalf("base is %v, want %v", got.Base, outputs[0])
		}
		for j := range columns {
			want := 0.0
			for known, without := range outputs {
				if known>>j&1 == 0 {
					want += (outputs[known|1<<j] - without) / float64(columns*combin.Binomial(columns-1, bits.OnesCount(uint(known))))
				}
			}
			if math.Abs(got.Values[row][j]-want) > 1e-10 {
				t.Fatalf("column %d contributes %v, want %v", j, got.Values[row][j], want)
			}
		}
	})
}

func TestContributionsAddUpInTheDeepestTrees(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	m, x := randomModel(random, 300, MaxDepth), randomRows(random, 20, 300)
	m.Boosted = false
	got := m.Explain(x)
	for row, score := range m.Score(x) {
		sum := got.Base
		for _, value := range got.Values[row] {
			sum += value
		}
		if !(math.Abs(sum-score) < 1e-9) {
			t.Errorf("row %d scores %v, but its contributions give %v", row, score, sum)
		}
	}
}
