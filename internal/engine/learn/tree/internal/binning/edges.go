package binning

import (
	"math"
	"math/rand/v2"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/radix"
)

// maxSample is the most values that edges are found from.
const maxSample = 1 << 16

// run is a distinct value and how often it occurs.
type run struct {
	value float32
	count int
}

// findEdges returns where all but the first of at most limit bins start. A value as common as a
// whole bin gets one to itself, and the others share the rest evenly.
func findEdges(values []float32, limit int) []float32 {
	runs, rows := distinct(values)
	isCommon := func(r run) bool { return len(runs) <= limit || r.count*limit >= rows }
	rareRows, rareBins := rows, limit
	for _, r := range runs {
		if isCommon(r) {
			rareRows, rareBins = rareRows-r.count, rareBins-1
		}
	}
	var edges []float32
	filled := 0
	for i := 0; i+1 < len(runs) && len(edges)+1 < limit; i++ {
		if !isCommon(runs[i]) {
			filled += runs[i].count
			if filled*rareBins < rareRows && !isCommon(runs[i+1]) {
				continue
			}
			rareRows, rareBins, filled = rareRows-filled, rareBins-1, 0
		}
		edges = append(edges, between(runs[i].value, runs[i+1].value))
	}
	return edges
}

// between returns a bound that high reaches and low does not.
func between(low, high float32) float32 {
	if middle := low/2 + high/2; middle > low && middle <= high {
		return middle
	}
	return high
}

// distinct returns the ascending runs in a sample of the values, and their total count.
func distinct(values []float32) (runs []run, rows int) {
	stride := (len(values) + maxSample - 1) / maxSample
	random := rand.New(rand.NewPCG(0, 0))
	keys := make([]uint32, 0, min(len(values), maxSample))
	for i := 0; i < len(values); i += stride {
		v := values[i]
		if stride > 1 { // a fixed step could keep time with a student's terms
			v = values[i+random.IntN(min(stride, len(values)-i))]
		}
		if !dataset.Missing(v) {
			keys = append(keys, keyOf(v))
		}
	}
	keys = radix.Sorted(keys)
	start := 0
	for i, key := range keys {
		if i+1 == len(keys) || keys[i+1] != key {
			runs = append(runs, run{valueOf(key), i + 1 - start})
			start = i + 1
		}
	}
	return runs, len(keys)
}

const signBit = 1 << 31

// keyOf returns an integer that sorts as v does. The two zeros share a key, and an infinity shares
// that of the nearest finite value.
func keyOf(v float32) uint32 {
	b := math.Float32bits(v)
	magnitude := min(b&^signBit, math.Float32bits(math.MaxFloat32))
	negative := uint32(int32(b) >> 31)
	return signBit + (magnitude ^ negative) - negative
}

func valueOf(key uint32) float32 {
	if key < signBit {
		return -math.Float32frombits(signBit - key)
	}
	return math.Float32frombits(key - signBit)
}
