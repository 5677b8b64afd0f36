package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Offsets in kernel.Node.
const (
	nodeHessian    = 0
	nodeMinHessian = 8
	nodeL2         = 12
	nodeMass       = 16
	nodeMean       = 20
)

// scan scores the cut after each line of a block. Its vectors hold the lanes as 0 1 4 5 2 3 6 7.
type scan struct {
	running
	node                    Mem
	hessian, l2, mass, mean reg.VecVirtual
}

func newScan() scan {
	node := pointer("node")
	field := func(offset int) reg.VecVirtual { return broadcast(node.Offset(offset)) }
	return scan{newRunning(), node, field(nodeHessian), field(nodeL2), field(nodeMass), field(nodeMean)}
}

// next takes in a line, and returns the scores over the node's mass and the lighter sides' hessians.
func (s scan) next(offset reg.Register) (scores, lighter reg.VecVirtual) {
	s.add(offset)
	left, right, excess, lighter := YMM(), YMM(), YMM(), YMM()
	VSHUFPS(U8(0x88), s.high, s.low, left)
	VSHUFPS(U8(0xdd), s.high, s.low, excess)
	VPSUBD(left, s.hessian, right)
	VPMINSD(left, right, lighter)
	for _, v := range []reg.VecVirtual{left, right, excess} {
		VCVTDQ2PS(v, v)
	}
	VADDPS(s.l2, left, left)
	VADDPS(s.l2, right, right)
	VFNMADD231PS(s.mean, left, excess)
	VMULPS(left, right, right)
	VMULPS(excess, excess, excess)
	VDIVPS(right, excess, excess)
	return excess, lighter
}

func orderLanes(v reg.VecVirtual) { VPERMQ(U8(0xd8), v, v) }

// bestCuts compares scores as integers, with all bits set for a cut that is not allowed.
func bestCuts() {
	TEXT("bestCutsAVX2", NOSPLIT, "func(cuts *[16]int32, block [][8]int64, node *[6]int32)")
	s := newScan()
	minHessian := broadcast(s.node.Offset(nodeMinHessian))
	minusOne, best, bestLine, thisLine := YMM(), YMM(), zero(), zero()
	VPCMPEQD(bestLine, bestLine, minusOne)
	VMOVDQA(minusOne, best)
	eachLine("block", func(offset reg.Register) {
		scores, mask := s.next(offset)
		VPCMPGTD(mask, minHessian, mask)
		VPOR(mask, scores, scores)
		VPCMPGTD(best, scores, mask)
		VPMAXSD(best, scores, best)
		VPAND(thisLine, mask, mask)
		VPMAXSD(mask, bestLine, bestLine)
		VPSUBD(minusOne, thisLine, thisLine)
	})
	cuts, scores := pointer("cuts"), YMM()
	VMULPS(s.mass, best, scores)
	VCVTDQ2PS(minusOne, minusOne)
	VBLENDVPS(best, minusOne, scores, scores)
	for i, v := range []reg.VecVirtual{scores, bestLine} {
		orderLanes(v)
		VMOVDQU(v, cuts.Offset(i*vector))
	}
	finish()
}

func addScores() {
	TEXT("addScoresAVX2", NOSPLIT, "func(scores [][8]float32, block [][8]int64, node *[6]int32)")
	s, totals := newScan(), base("scores")
	eachLine("block", func(offset reg.Register) {
		scores, _ := s.next(offset)
		orderLanes(scores)
		VFMADD213PS(totals, s.mass, scores)
		VMOVUPS(scores, totals)
		ADDQ(U8(vector), totals.Base)
	})
	finish()
}
