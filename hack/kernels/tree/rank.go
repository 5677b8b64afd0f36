package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// greaterOrEqual is a predicate of VCMPPS, false for NaN.
const greaterOrEqual = U8(0x1d)

// rank finds each value's group of 16 bounds, and then its place in the group.
func rank() {
	TEXT("rankAVX2", NOSPLIT, "func(ranks []uint8, values []float32, bounds *[17][16]float32)")
	ranks, values, bounds, i := base("ranks"), base("values"), pointer("bounds"), counter()
	loop("value", i, length("values"), 1, func() {
		value := broadcast(values.Idx(i, 4))
		reached := func(group Mem) reg.GPVirtual {
			low, high, count := YMM(), YMM(), GP64()
			VCMPPS(greaterOrEqual, group, value, low)
			VCMPPS(greaterOrEqual, group.Offset(vector), value, high)
			VPACKSSDW(low, high, low)
			VPMOVMSKB(low, count.As32())
			POPCNTL(count.As32(), count.As32())
			SHRL(U8(1), count.As32())
			return count
		}
		before := reached(bounds.Offset(16 * line))
		SHLL(U8(4), before.As32())
		ADDQ(reached(bounds.Idx(before, 4)), before)
		MOVB(before.As8(), ranks.Idx(i, 1))
	})
	finish()
}
