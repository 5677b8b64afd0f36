package vec

import "golang.org/x/sys/cpu"

func init() {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		kernels = avx2
	}
}

var avx2 = kernelSet{
	multiply:  multiplyAVX2,
	dot:       func(x, y []float32) float32 { return dotAVX2(&x[0], &y[0], len(x)) },
	addScaled: func(sum []float32, factor float32, x []float32) { addScaledAVX2(&sum[0], &x[0], len(x), factor) },
	skipLanes: func(x []float32, limit float32) int { return skipLanesAVX2(&x[0], len(x), limit) },
	adam: func(weights, gradient, mean, square []float32, rate, decay float32) {
		adamAVX2(&weights[0], &gradient[0], &mean[0], &square[0], len(weights), rate, decay, 1-beta1, 1-beta2, epsilon, tiny)
	},
}

// strips holds the kernels by the number of rows that they take.
var strips = [...]func(c, a, b, gate *float32, depth, cols, cStride, aStride, aStep, bStride, gateStride int, floor float32){
	1: strip1AVX2, 3: strip3AVX2, 4: strip4AVX2, 5: strip5AVX2, 6: strip6AVX2,
}

func multiplyAVX2(c Matrix, a factor, b Matrix, floor float32, gate Matrix) {
	for i := 0; i < a.rows; {
		rows := min(a.rows-i, 6)
		switch a.rows - i {
		case 7, 8: // two middling strips keep the FMA units busier than a full and a thin one
			rows = 4
		case 2:
			rows = 1
		}
		var open *float32
		if gate.data != nil {
			open = &gate.data[i*gate.stride]
		}
		strips[rows](&c.data[i*c.stride], &a.data[i*a.stride], &b.data[0], open,
			a.depth, b.Cols, c.stride, a.stride, a.step, b.stride, gate.stride, floor)
		i += rows
	}
}
