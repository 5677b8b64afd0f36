package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// eachFate runs body for each row with the row of the table that its fate selects, and a function
// that loops over the offsets of its points. It moves the slices on by a row each time.
func eachFate(table string, slices []Mem, body func(row reg.Register, selected Mem, eachPoint func(func(offset reg.Register)))) {
	first, fates, width, row := base(table), base("fates"), Load(Param("points"), GP64()), counter()
	SHLQ(U8(3), width)
	loop("row", row, length("fates"), 1, func() {
		selected := GP64()
		MOVBLZX(fates.Idx(row, 1), selected.As32())
		IMULQ(width, selected)
		ADDQ(first.Base, selected)
		body(row, Mem{Base: selected}, func(step func(reg.Register)) {
			offset := counter()
			loop("point", offset, width, vector, func() { step(offset) })
		})
		for _, slice := range slices {
			ADDQ(width, slice.Base)
		}
	})
}

func descend() {
	TEXT("descendAVX2", NOSPLIT, "func(below, above, factors []float64, fates []uint8, points int)")
	below, above := base("below"), base("above")
	eachFate("factors", []Mem{below, above}, func(_ reg.Register, factors Mem, eachPoint func(func(reg.Register))) {
		eachPoint(func(offset reg.Register) {
			v := YMM()
			VMOVUPD(above.Idx(offset, 1), v)
			VMULPD(factors.Idx(offset, 1), v, v)
			VMOVUPD(v, below.Idx(offset, 1))
		})
	})
	finish()
}

func ascend() {
	TEXT("ascendAVX2", NOSPLIT, "func(credit, above, below, credits []float64, fates []uint8, points int)")
	credit, above, below := base("credit"), base("above"), base("below")
	eachFate("credits", []Mem{below, above}, func(row reg.Register, credits Mem, eachPoint func(func(reg.Register))) {
		dot := zero()
		eachPoint(func(offset reg.Register) {
			v := YMM()
			VMOVUPD(below.Idx(offset, 1), v)
			VFMADD231PD(credits.Idx(offset, 1), v, dot)
			VADDPD(above.Idx(offset, 1), v, v)
			VMOVUPD(v, above.Idx(offset, 1))
		})
		sum, high := XMM(), XMM()
		VEXTRACTF128(U8(1), dot, high)
		VADDPD(high, dot.AsX(), sum)
		VUNPCKHPD(sum, sum, high)
		VADDSD(high, sum, sum)
		VADDSD(credit.Idx(row, 8), sum, sum)
		VMOVSD(sum, credit.Idx(row, 8))
	})
	finish()
}
