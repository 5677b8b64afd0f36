package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	lanes    = 8
	slotStep = 4
)

// eachRow runs body with each element of the parameter rows, and its address.
func eachRow(name string, body func(row reg.GPVirtual, at Mem)) {
	at, end := base("rows"), length("rows")
	LEAQ(at.Idx(end, 4), end)
	loop(name, at.Base, end, 4, func() {
		row := GP64()
		MOVL(at, row.As32())
		body(row, at)
	})
}

// addColumns has an unrolled loop for each number of columns.
func addColumns() {
	TEXT("addColumnsAVX2", NOSPLIT, "func(block [][8]int64, rows []int32, sums []int64, columns [][]uint8)")
	count := length("columns")
	for n := lanes; n > 0; n-- {
		CMPQ(count, U8(n))
		JEQ(LabelRef(fmt.Sprint("columns", n)))
	}
	RET()
	for n := lanes; n > 0; n-- {
		Label(fmt.Sprint("columns", n))
		headers, columns := base("columns"), make([]Mem, n)
		for lane := range columns {
			columns[lane].Base = GP64()
			MOVQ(headers.Offset(24*lane), columns[lane].Base)
		}
		block := base("block")
		eachRow(fmt.Sprint("row", n), func(row reg.GPVirtual, _ Mem) {
			sum := base("sums")
			MOVQ(sum.Idx(row, 8), sum.Base)
			for lane, column := range columns {
				bin := GP64()
				MOVBLZX(column.Idx(row, 1), bin.As32())
				SHLL(U8(6), bin.As32())
				ADDQ(sum.Base, block.Idx(bin, 1).Offset(8*lane))
			}
		})
		RET()
	}
}

func addSparse() {
	TEXT("addSparseAVX2", NOSPLIT, "func(histogram [][8]int64, rows []int32, sums []int64, starts []uint32, slots []uint16)")
	histogram, sums, starts, slots := base("histogram"), base("sums"), base("starts"), base("slots")
	last := length("rows")
	LEAQ(base("rows").Idx(last, 4).Offset(-4), last)
	ahead := func(at Mem, rows int) reg.GPVirtual {
		row := GP64()
		LEAQ(at.Offset(4*rows), row)
		CMPQ(row, last)
		CMOVQHI(last, row)
		MOVL(Mem{Base: row}, row.As32())
		return row
	}
	eachRow("row", func(row reg.GPVirtual, at Mem) {
		Comment("A deep node's rows lie far apart, so fetch the coming ones.")
		far, near := ahead(at, 16), ahead(at, 8)
		PREFETCHT0(starts.Idx(far, 4))
		PREFETCHT0(sums.Idx(far, 8))
		MOVL(starts.Idx(near, 4), near.As32())
		PREFETCHT0(slots.Idx(near, 2))
		PREFETCHT0(slots.Idx(near, 2).Offset(line))

		sum, i, end := GP64(), GP64(), GP64()
		MOVQ(sums.Idx(row, 8), sum)
		MOVL(starts.Idx(row, 4), i.As32())
		MOVL(starts.Idx(row, 4).Offset(4), end.As32())
		loop("slot", i, end, slotStep, func() {
			for k := range slotStep {
				slot := GP64()
				MOVWLZX(slots.Idx(i, 2).Offset(2*k), slot.As32())
				ADDQ(sum, histogram.Idx(slot, 8))
			}
		})
	})
	RET()
}

func combine(name string, operation func(...Op)) {
	TEXT(name, NOSPLIT, "func(to, from [][8]int64)")
	to, from := base("to"), base("from")
	eachLine("to", func(offset reg.Register) {
		for half := 0; half < line; half += vector {
			v := YMM()
			VMOVDQU(to.Idx(offset, 1).Offset(half), v)
			operation(from.Idx(offset, 1).Offset(half), v, v)
			VMOVDQU(v, to.Idx(offset, 1).Offset(half))
		}
	})
	finish()
}

// running is the sum of a block's lines so far.
type running struct {
	block     Mem
	low, high reg.VecVirtual
}

func newRunning() running { return running{base("block"), zero(), zero()} }

func (r running) add(offset reg.Register) {
	VPADDQ(r.block.Idx(offset, 1), r.low, r.low)
	VPADDQ(r.block.Idx(offset, 1).Offset(vector), r.high, r.high)
}

func total() {
	TEXT("totalAVX2", NOSPLIT, "func(sum *[8]int64, block [][8]int64)")
	sum, r := pointer("sum"), newRunning()
	eachLine("block", r.add)
	VMOVDQU(r.low, sum)
	VMOVDQU(r.high, sum.Offset(vector))
	finish()
}

func partition() {
	TEXT("partitionAVX2", NOSPLIT, "func(rows, spare []int32, bins []uint8, sides *[256]uint8) int")
	rows, spare, bins, sides := base("rows"), base("spare"), base("bins"), pointer("sides")
	left, right := counter(), counter()
	eachRow("row", func(row reg.GPVirtual, _ Mem) {
		side := GP64()
		MOVBLZX(bins.Idx(row, 1), side.As32())
		MOVBLZX(sides.Idx(side, 1), side.As32())
		MOVL(row.As32(), rows.Idx(left, 4))
		MOVL(row.As32(), spare.Idx(right, 4))
		ADDQ(side, left)
		XORL(U8(1), side.As32())
		ADDQ(side, right)
	})
	Store(left, ReturnIndex(0))
	RET()
}
