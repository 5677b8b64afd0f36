package kernel

import "golang.org/x/sys/cpu"

//go:generate go run -C ../../../../../../hack/kernels ./tree -out ../../internal/engine/learn/tree/internal/kernel/avx2_amd64.s

func init() {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return
	}
	AddColumns, AddSparse = addColumnsAVX2, addSparseAVX2
	Interleave, AddInterleaved = interleaveAVX2, addInterleavedAVX2
	Add, Subtract, Total = addAVX2, subtractAVX2, totalAVX2
	BestCuts, AddScores = bestCutsAVX2, addScoresAVX2
	Rank, Partition = rankAVX2, partitionAVX2
	Logistic, Quantize = logisticAVX2, quantizeAVX2
	Descend, Ascend = descendAVX2, ascendAVX2
}

func rankAVX2(ranks []uint8, values []float32, bounds *Bounds)
func addColumnsAVX2(block []Line, rows []int32, sums []Sum, columns [][]uint8)
func interleaveAVX2(words []Word, stride int, columns [][]uint8, from, to int)
func addInterleavedAVX2(block []Line, rows []int32, sums []Sum, words []Word, stride int)
func addSparseAVX2(histogram []Line, rows []int32, sums []Sum, starts []uint32, slots []uint16)
func addAVX2(to, from []Line)
func subtractAVX2(to, from []Line)
func totalAVX2(sum *Line, block []Line)
func bestCutsAVX2(cuts *Cuts, block []Line, node *Node)
func addScoresAVX2(scores []Scores, block []Line, node *Node)
func partitionAVX2(rows, spare []int32, bins []uint8, sides *Sides) int
func logisticAVX2(gradients, hessians, margins, signs, weights []float32) (gradient, hessian float32)
func quantizeAVX2(sums []Sum, gradients, hessians []float32, gradientScale, hessianScale float32)
func descendAVX2(below, above, factors []float64, fates []uint8, points int)
func ascendAVX2(credit, above, below, credits []float64, fates []uint8, points int)
