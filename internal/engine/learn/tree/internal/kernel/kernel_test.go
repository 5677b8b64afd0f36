package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// Each test compares the kernel that this processor runs with the portable one, at many lengths.
func eachLength(test func(n int, random *rand.Rand)) {
	for n := range 70 {
		test(n, rand.New(rand.NewPCG(uint64(n), 0)))
	}
}

func fill[T any](n int, next func() T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = next()
	}
	return values
}

func equal[T any](t *testing.T, name string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-4, 0)); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", name, diff)
	}
}

const testRows, testBins = 80, 20

// sample is rows' sums, their bins in each lane, and some of the rows.
type sample struct {
	sums    []Sum
	columns [][]uint8
	rows    []int32
}

func newSample(n int, random *rand.Rand) sample {
	s := sample{
		sums:    fill(testRows, func() Sum { return Pack(random.Int32N(1<<24)-1<<23, 1+random.Int32N(1<<23)) }),
		columns: fill(Lanes, func() []uint8 { return fill(testRows, func() uint8 { return uint8(random.IntN(testBins)) }) }),
	}
	for _, row := range random.Perm(testRows)[:n] {
		s.rows = append(s.rows, int32(row))
	}
	return s
}

func (s sample) block(lanes int) []Line {
	block := make([]Line, testBins)
	addColumns(block, s.rows, s.sums, s.columns[:lanes])
	return block
}

func TestEveryFormOfRowsGivesTheSameHistogram(t *testing.T) {
	eachLength(func(n int, random *rand.Rand) {
		s := newSample(n, random)
		got := make([]Line, testBins)
		AddColumns(got, s.rows, s.sums, s.columns[:1+n%Lanes])
		equal(t, "AddColumns", got, s.block(1+n%Lanes))

		for _, interleave := range []func([]Word, int, [][]uint8, int, int){Interleave, interleave} {
			stride := 1 + n%3
			words := make([]Word, testRows*stride)
			interleave(words, stride, s.columns, 0, RowStep)
			interleave(words[RowStep*stride:], stride, s.columns, RowStep, testRows)
			for _, add := range []func([]Line, []int32, []Sum, []Word, int){AddInterleaved, addInterleaved} {
				clear(got)
				add(got, s.rows, s.sums, words, stride)
				equal(t, "AddInterleaved", got, s.block(Lanes))
			}
		}

		starts, slots := []uint32{0}, []uint16{}
		for row := range testRows {
			for lane, bins := range s.columns {
				slots = append(slots, uint16(int(bins[row])*Lanes+lane))
			}
			starts = append(starts, uint32(len(slots)))
		}
		for _, add := range []func([]Line, []int32, []Sum, []uint32, []uint16){AddSparse, addSparse} {
			clear(got)
			add(got, s.rows, s.sums, starts, slots)
			equal(t, "AddSparse", got, s.block(Lanes))
		}
	})
}

func TestHistogramArithmetic(t *testing.T) {
	eachLength(func(n int, random *rand.Rand) {
		got, other := newSample(n, random).block(Lanes)[:n%testBins], newSample(n, random).block(Lanes)[:n%testBins]
		want := slices.Clone(got)
		Subtract(got, other)
		subtract(want, other)
		equal(t, "Subtract", got, want)
		Add(got, got)
		add(want, want)
		equal(t, "Add", got, want)
		gotTotal, wantTotal := Line{1}, Line{2}
		Total(&gotTotal, other)
		total(&wantTotal, other)
		equal(t, "Total", gotTotal, wantTotal)
	})
}

func TestScans(t *testing.T) {
	eachLength(func(n int, random *rand.Rand) {
		block := newSample(n, random).block(Lanes)
		var totals Line
		total(&totals, block)
		node := NewNode(totals[0], 1+random.Int32N(1<<25), 1<<20)
		block = block[:testBins-n%3*testBins/2]

		var got, want Cuts
		BestCuts(&got, block, &node)
		bestCuts(&want, block, &node)
		equal(t, "BestCuts", got, want)

		gotScores := slices.Repeat([]Scores{{1e6, 2e6, 3e6, 4e6, 5e6, 6e6, 7e6, 8e6}}, len(block))
		wantScores := slices.Clone(gotScores)
		AddScores(gotScores, block, &node)
		addScores(wantScores, block, &node)
		equal(t, "AddScores", gotScores, wantScores)
	})
}

func TestScoreGivesTheRegularisedGain(t *testing.T) {
	node := NewNode(Pack(-100, 900), 1, 50)
	want := float32(300.0*300/(200+50) + 400.0*400/(700+50) - 100.0*100/(900+50))
	equal(t, "gain", node.Score(Pack(300, 200))-node.Score(0), want)
}

func TestPartition(t *testing.T) {
	eachLength(func(n int, random *rand.Rand) {
		s, sides := newSample(n, random), Sides(fill(len(Sides{}), func() uint8 { return uint8(random.IntN(2)) }))
		want := slices.Clone(s.rows)
		slices.SortStableFunc(want, func(a, b int32) int { return int(sides[s.columns[0][b]]) - int(sides[s.columns[0][a]]) })
		for _, partition := range []func([]int32, []int32, []uint8, *Sides) int{Partition, partition} {
			rows, spare := slices.Clone(s.rows), make([]int32, n)
			left := partition(rows, spare, s.columns[0], &sides)
			copy(rows[left:], spare)
			equal(t, "Partition", rows, want)
		}
	})
}

func TestRank(t *testing.T) {
	eachLength(func(n int, random *rand.Rand) {
		next := func() float32 { return float32(random.IntN(600) - 300) }
		bounds := slices.Sorted(slices.Values(fill(min(4*n, 255), next)))
		values := append(fill(n, next), float32(math.NaN()), float32(math.Inf(1)), float32(math.Inf(-1)))
		want := make([]uint8, len(values))
		for i, value := range values {
			for _, bound := range bounds {
				if value >= bound {
					want[i]++
				}
			}
		}
		for _, rank := range []func([]uint8, []float32, *Bounds){Rank, rank} {
			got := make([]uint8, len(values))
			rank(got, values, NewBounds(bounds))
			equal(t, "Rank", got, want)
		}
	})
}

func TestGradients(t *testing.T) {
	eachLength(func(n int, random *rand.Rand) {
		n *= Lanes
		margins := fill(n, func() float32 { return float32(20 * random.NormFloat64()) })
		signs := fill(n, func() float32 { return float32(2*random.IntN(2) - 1) })
		weights := fill(n, random.Float32)
		var results [2][3][]float32
		for i, logistic := range []func(_, _, _, _, _ []float32) (float32, float32){Logistic, logistic} {
			gradients, hessians := make([]float32, n), make([]float32, n)
			gradient, hessian := logistic(gradients, hessians, margins, signs, weights)
			results[i] = [3][]float32{gradients, hessians, {gradient, hessian}}
		}
		equal(t, "Logistic", results[0], results[1])

		got, want := make([]Sum, n), make([]Sum, n)
		Quantize(got, results[0][0], results[0][1], 1e5, 1e7)
		quantize(want, results[0][0], results[0][1], 1e5, 1e7)
		equal(t, "Quantize", got, want)
	})
}

func TestDescendAndAscend(t *testing.T) {
	eachLength(func(n int, random *rand.Rand) {
		points := PointStep * (1 + n%3)
		fates := fill(n, func() uint8 { return uint8(random.IntN(3)) })
		table, above, credit := fill(3*points, random.Float64), fill(n*points, random.Float64), fill(n, random.Float64)
		got, want := make([]float64, n*points), make([]float64, n*points)
		Descend(got, above, table, fates, points)
		descend(want, above, table, fates, points)
		equal(t, "Descend", got, want)

		wantCredit := slices.Clone(credit)
		Ascend(credit, got, above, table, fates, points)
		ascend(wantCredit, want, above, table, fates, points)
		equal(t, "Ascend", [][]float64{credit, got}, [][]float64{wantCredit, want})
	})
}
