package vec

import "math"

// kernelSet is what differs between processors. Its slices hold whole lanes, and at least one.
type kernelSet struct {
	multiply  func(c Matrix, a factor, b Matrix, floor float32, gate Matrix)
	dot       func(x, y []float32) float32
	addScaled func(sum []float32, factor float32, x []float32)
	// skipLanes returns an index at or before the first value above limit.
	skipLanes func(x []float32, limit float32) int
	adam      func(weights, gradient, mean, square []float32, rate, decay float32)
}

var portable = kernelSet{
	multiply:  multiplyPortable,
	dot:       dotPortable,
	addScaled: addScaledPortable,
	skipLanes: func([]float32, float32) int { return 0 },
	adam:      adamPortable,
}

var kernels = portable

func multiplyPortable(c Matrix, a factor, b Matrix, floor float32, gate Matrix) {
	for i := range a.rows {
		row := c.data[i*c.stride:][:padded(b.Cols)]
		for j := 0; j < len(row); j += 8 {
			var s0, s1, s2, s3, s4, s5, s6, s7 float32 // an array would not stay in registers
			for k := range a.depth {
				f, v := a.data[i*a.stride+k*a.step], (*[8]float32)(b.data[k*b.stride+j:])
				s0, s1, s2, s3 = s0+f*v[0], s1+f*v[1], s2+f*v[2], s3+f*v[3]
				s4, s5, s6, s7 = s4+f*v[4], s5+f*v[5], s6+f*v[6], s7+f*v[7]
			}
			*(*[8]float32)(row[j:]) = [8]float32{s0, s1, s2, s3, s4, s5, s6, s7}
		}
		for j, sum := range row {
			if gate.data != nil && gate.data[i*gate.stride+j] <= 0 {
				sum = 0
			}
			row[j] = max(sum, floor)
		}
	}
}

func dotPortable(x, y []float32) float32 {
	var even, odd float32
	for i := 1; i < len(x); i += 2 {
		even += x[i-1] * y[i-1]
		odd += x[i] * y[i]
	}
	return even + odd
}

func addScaledPortable(sum []float32, factor float32, x []float32) {
	for i, value := range x {
		sum[i] += factor * value
	}
}

func adamPortable(weights, gradient, mean, square []float32, rate, decay float32) {
	for i, w := range weights {
		g := Flush(gradient[i] + decay*w)
		mean[i] = Flush(mean[i] + (1-beta1)*(g-mean[i]))
		square[i] = max(square[i]+(1-beta2)*(g*g-square[i]), tiny*tiny)
		weights[i] -= rate * mean[i] / (float32(math.Sqrt(float64(square[i]))) + epsilon)
	}
}

// Flush returns v, or zero if it is too small to matter as a gradient.
func Flush(v float32) float32 {
	if -tiny <= v && v <= tiny {
		return 0
	}
	return v
}
