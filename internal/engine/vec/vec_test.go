package vec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// onEachKernelSet checks a property with this processor's kernels and with the portable ones.
func onEachKernelSet(t *testing.T, property func(t *rapid.T, random *rand.Rand)) {
	native := kernels
	defer func() { kernels = native }()
	for name, set := range map[string]kernelSet{"native": native, "portable": portable} {
		kernels = set
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			property(t, rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)))
		}))
	}
}

func randomMatrix(rows, cols int, random *rand.Rand) Matrix {
	m := NewMatrix(rows, cols)
	for i := range rows {
		for j := range cols {
			m.Row(i)[j] = 2*random.Float32() - 1
		}
	}
	return m
}

func transposed(m Matrix) Matrix {
	result := NewMatrix(m.Cols, m.Rows)
	result.Transpose(m)
	return result
}

func plainProduct(a, b Matrix, i, j int) (sum float64) {
	for k, value := range a.Row(i) {
		sum += float64(value) * float64(b.Row(k)[j])
	}
	return sum
}

func near(got float32, want float64) bool { return math.Abs(float64(got)-want) < 1e-4 }

func TestProducts(t *testing.T) {
	onEachKernelSet(t, func(t *rapid.T, random *rand.Rand) {
		rows, depth, cols := 1+random.IntN(20), 1+random.IntN(70), 1+random.IntN(70)
		a, b, gate := randomMatrix(rows, depth, random), randomMatrix(depth, cols, random), randomMatrix(rows, cols, random)
		gate.Row(0)[0] = 0
		check := func(name string, product func(c Matrix), keep func(sum float64, i, j int) bool) {
			c := randomMatrix(rows+1, cols, random)
			beyond := slices.Clone(c.Row(rows))
			product(c)
			for i := range rows {
				for j, got := range c.Padded(i) {
					want := 0.0
					if j < cols && (keep == nil || keep(plainProduct(a, b, i, j), i, j)) {
						want = plainProduct(a, b, i, j)
					}
					if !near(got, want) {
						t.Fatalf("%s %dx%dx%d: element %d, %d is %v, want %v", name, rows, depth, cols, i, j, got, want)
					}
				}
			}
			if !slices.Equal(c.Row(rows), beyond) {
				t.Fatalf("%s wrote past its rows", name)
			}
		}
		check("Mul", func(c Matrix) { Mul(c, a, b) }, nil)
		check("MulTransposed", func(c Matrix) { MulTransposed(c, transposed(a), b) }, nil)
		check("MulRectified", func(c Matrix) { MulRectified(c, a, b) }, func(sum float64, _, _ int) bool { return sum > 0 })
		check("MulGated", func(c Matrix) { MulGated(c, a, b, gate) }, func(_ float64, i, j int) bool { return gate.Row(i)[j] > 0 })

		all, alone := NewMatrix(rows, cols), NewVector(cols)
		Mul(all, a, b)
		for i := range rows {
			if Combine(alone, a.Row(i), b); !slices.Equal(alone, all.Padded(i)) {
				t.Fatalf("row %d of %d differs when multiplied alone", i, rows)
			}
		}
	})
}

func TestGramAndDot(t *testing.T) {
	onEachKernelSet(t, func(t *rapid.T, random *rand.Rand) {
		a := randomMatrix(1+random.IntN(20), 1+random.IntN(110), random)
		gram, columns := NewMatrix(a.Cols, a.Cols), transposed(a)
		Gram(gram, a)
		gram.Mirror()
		for i := range a.Cols {
			for j := range a.Cols {
				if got, want := gram.Row(i)[j], plainProduct(columns, a, i, j); !near(got, want) {
					t.Fatalf("element %d, %d is %v, want %v", i, j, got, want)
				}
			}
		}
		if got, want := Dot(a.Padded(0), a.Padded(a.Rows-1)), plainProduct(a, columns, 0, a.Rows-1); !near(got, want) {
			t.Fatalf("Dot is %v, want %v", got, want)
		}
	})
}

func TestAddScaled(t *testing.T) {
	onEachKernelSet(t, func(t *rapid.T, random *rand.Rand) {
		m := randomMatrix(2, 1+random.IntN(50), random)
		sum := slices.Clone(m.Padded(0))
		AddScaled(sum, 3, m.Padded(1))
		for j, got := range sum {
			if want := float64(m.Padded(0)[j]) + 3*float64(m.Padded(1)[j]); !near(got, want) {
				t.Fatalf("element %d is %v, want %v", j, got, want)
			}
		}
	})
}

func TestFirstAbove(t *testing.T) {
	onEachKernelSet(t, func(t *rapid.T, random *rand.Rand) {
		x := randomMatrix(1, 100, random).Row(0)[random.IntN(101):]
		for _, limit := range append([]float32{-1, 1}, x...) {
			want := slices.IndexFunc(append(slices.Clone(x), 2), func(v float32) bool { return v > limit })
			if got := FirstAbove(x, limit); got != want {
				t.Fatalf("got %d, want %d", got, want)
			}
		}
	})
}

func TestAdamFollowsThePaper(t *testing.T) {
	const rate, decay = 0.01, 0.5
	onEachKernelSet(t, func(t *rapid.T, random *rand.Rand) {
		weights := randomMatrix(1+random.IntN(3), 1+random.IntN(40), random)
		i, j := random.IntN(weights.Rows), random.IntN(weights.Cols)
		adam, w, m, v := NewAdam(weights), float64(weights.Row(i)[j]), 0.0, 0.0
		for step := 1.0; step <= 10; step++ {
			gradient := randomMatrix(weights.Rows, weights.Cols, random)
			g := float64(gradient.Row(i)[j])
			if i < weights.Rows-1 {
				g += decay * w
			}
			m, v = 0.9*m+0.1*g, 0.999*v+0.001*g*g
			w -= rate * math.Sqrt(1-math.Pow(0.999, step)) / (1 - math.Pow(0.9, step)) * m / (math.Sqrt(v) + 1e-8)
			if adam.Step(gradient, rate, decay); !near(weights.Row(i)[j], w) {
				t.Fatalf("after step %v the weight is %v, want %v", step, weights.Row(i)[j], w)
			}
		}
	})
}

// A unit that never fires gets no gradient but its decay.
func TestAdamLeavesNoDenormals(t *testing.T) {
	onEachKernelSet(t, func(t *rapid.T, random *rand.Rand) {
		weights, nothing := randomMatrix(2, 1, random), NewMatrix(2, 1)
		adam := NewAdam(weights)
		adam.Step(randomMatrix(2, 1, random), 0.1, 1e-4)
		for range 1000 {
			adam.Step(nothing, 0.1, 1e-4)
		}
		for _, value := range slices.Concat(weights.data, adam.mean.data, adam.square.data) {
			if value != 0 && math.Abs(float64(value)) < 0x1p-126 {
				t.Fatalf("%v is denormal", value)
			}
		}
	})
}

func BenchmarkProduct(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 0))
	for _, shape := range [][2]int{{51, 128}, {93, 128}, {129, 64}, {65, 32}, {1000, 128}} {
		x, w, y := randomMatrix(256, shape[0], random), randomMatrix(shape[0], shape[1], random), randomMatrix(256, shape[1], random)
		run := func(name string, c Matrix, product func(c Matrix)) {
			b.Run(fmt.Sprintf("%s/%dx%d", name, w.Rows, w.Cols), func(b *testing.B) {
				for b.Loop() {
					product(c)
				}
				b.ReportMetric(float64(2*x.Rows*w.Rows*w.Cols*b.N)/float64(b.Elapsed()), "GFLOPS")
			})
		}
		run("forward", NewMatrix(y.Rows, y.Cols), func(c Matrix) { MulRectified(c, x, w) })
		run("gradient", NewMatrix(w.Rows, w.Cols), func(c Matrix) { MulTransposed(c, x, y) })
	}
}
