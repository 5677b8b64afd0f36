// Command kernels writes the AVX2 and FMA assembly of internal/engine/vec. It is a module of its
// own, so that the product does not depend on avo.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Predicates of VCMPPS.
const (
	lessThan    = U8(0x11)
	greaterThan = U8(0x1e)
)

func main() {
	ConstraintExpr("amd64")
	for rows := 3; rows <= 6; rows++ {
		strip(rows)
	}
	strip(1)
	dot()
	addScaled()
	skipLanes()
	adam()
	Generate()
}

func function(name, signature string) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
}

func load(name string) reg.Register { return Load(Param(name), GP64()) }

// loadBytes loads a count of floats as a count of bytes.
func loadBytes(name string) reg.Register {
	r := load(name)
	SHLQ(U8(2), r)
	return r
}

func broadcast(name string) reg.VecVirtual {
	address, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	v := YMM()
	VBROADCASTSS(address.Addr, v)
	return v
}

func zero() reg.VecVirtual {
	v := YMM()
	VXORPS(v, v, v)
	return v
}

func clone(r reg.Register) reg.Register {
	c := GP64()
	MOVQ(r, c)
	return c
}

// strip multiplies a few rows of a by all of b, 16 columns at a time. The sums stay in registers.
func strip(rows int) {
	function(fmt.Sprintf("strip%dAVX2", rows),
		"func(c, a, b, gate *float32, depth, cols, cStride, aStride, aStep, bStride, gateStride int, floor float32)")
	aStride, aStep, bStride := loadBytes("aStride"), loadBytes("aStep"), loadBytes("bStride")
	end, column := loadBytes("cols"), GP64()
	XORQ(column, column)

	Label("tile")
	sums := make([][2]reg.VecVirtual, rows)
	for i := range sums {
		sums[i] = [2]reg.VecVirtual{zero(), zero()}
	}
	a := []reg.Register{load("a")} // each pointer reaches three rows
	if rows > 3 {
		a = append(a, clone(a[0]))
		LEAQ(Mem{Base: a[1], Index: aStride, Scale: 2}, a[1])
		ADDQ(aStride, a[1])
	}
	b, depth := load("b"), load("depth")
	ADDQ(column, b)

	Label("step")
	left, right := YMM(), YMM()
	VMOVUPS(Mem{Base: b}, left)
	VMOVUPS(Mem{Base: b, Disp: 32}, right)
	for i, sum := range sums {
		at, factor := Mem{Base: a[i/3]}, YMM()
		if i%3 > 0 {
			at = at.Idx(aStride, uint8(i%3))
		}
		VBROADCASTSS(at, factor)
		VFMADD231PS(left, factor, sum[0])
		VFMADD231PS(right, factor, sum[1])
	}
	for _, pointer := range a {
		ADDQ(aStep, pointer)
	}
	ADDQ(bStride, b)
	DECQ(depth)
	JNZ(LabelRef("step"))

	storeTile(sums, column)
	ADDQ(U8(64), column)
	CMPQ(column, end)
	JLT(LabelRef("tile"))
	VZEROUPPER()
	RET()
}

// storeTile applies the gate, if there is one, and the floor.
func storeTile(sums [][2]reg.VecVirtual, column reg.Register) {
	each := func(base, stride reg.Register, visit func(sum reg.VecVirtual, at Mem)) {
		for _, row := range sums {
			for half, sum := range row {
				visit(sum, Mem{Base: base, Index: column, Scale: 1, Disp: 32 * half})
			}
			ADDQ(stride, base)
		}
	}
	gate := load("gate")
	TESTQ(gate, gate)
	JZ(LabelRef("store"))
	nought := zero()
	each(gate, loadBytes("gateStride"), func(sum reg.VecVirtual, at Mem) {
		open := YMM()
		VCMPPS(lessThan, at, nought, open)
		VANDPS(open, sum, sum)
	})
	Label("store")
	floor := broadcast("floor")
	each(load("c"), loadBytes("cStride"), func(sum reg.VecVirtual, at Mem) {
		VMAXPS(floor, sum, sum)
		VMOVUPS(sum, at)
	})
}

// loop runs body for i = 0, step, ... while i < n, at least once.
func loop(step uint8, body func(at func(base reg.Register) Mem, i reg.Register)) {
	n, i := load("n"), GP64()
	XORQ(i, i)
	Label("loop")
	body(func(base reg.Register) Mem { return Mem{Base: base, Index: i, Scale: 4} }, i)
	ADDQ(U8(step), i)
	CMPQ(i, n)
	JLT(LabelRef("loop"))
}

func dot() {
	function("dotAVX2", "func(x, y *float32, n int) float32")
	x, y, sums := load("x"), load("y"), []reg.VecVirtual{zero(), zero()}
	loop(16, func(at func(reg.Register) Mem, _ reg.Register) {
		for half, sum := range sums {
			v := YMM()
			VMOVUPS(at(x).Offset(32*half), v)
			VFMADD231PS(at(y).Offset(32*half), v, sum)
		}
	})
	VADDPS(sums[1], sums[0], sums[0])
	total, upper := sums[0].AsX(), XMM()
	VEXTRACTF128(U8(1), sums[0], upper)
	VADDPS(upper, total, total)
	VMOVHLPS(total, total, upper)
	VADDPS(upper, total, total)
	VMOVSHDUP(total, upper)
	VADDSS(upper, total, total)
	VZEROUPPER()
	Store(total, ReturnIndex(0))
	RET()
}

func addScaled() {
	function("addScaledAVX2", "func(sum, x *float32, n int, factor float32)")
	sum, x, factor := load("sum"), load("x"), broadcast("factor")
	loop(16, func(at func(reg.Register) Mem, _ reg.Register) {
		for half := range 2 {
			v := YMM()
			VMOVUPS(at(sum).Offset(32*half), v)
			VFMADD231PS(at(x).Offset(32*half), factor, v)
			VMOVUPS(v, at(sum).Offset(32*half))
		}
	})
	VZEROUPPER()
	RET()
}

func skipLanes() {
	function("skipLanesAVX2", "func(x *float32, n int, limit float32) int")
	x, limit, found := load("x"), broadcast("limit"), GP64()
	loop(16, func(at func(reg.Register) Mem, i reg.Register) {
		v, mask := YMM(), GP32()
		VMOVUPS(at(x), v)
		VMAXPS(at(x).Offset(32), v, v)
		VCMPPS(greaterThan, limit, v, v)
		VMOVMSKPS(v, mask)
		MOVQ(i, found)
		TESTL(mask, mask)
		JNZ(LabelRef("done"))
	})
	ADDQ(U8(16), found)
	Label("done")
	VZEROUPPER()
	Store(found, ReturnIndex(0))
	RET()
}

func adam() {
	function("adamAVX2", "func(weights, gradient, mean, square *float32, n int, rate, decay, meanRate, squareRate, epsilon, tiny float32)")
	weights, gradient, mean, square := load("weights"), load("gradient"), load("mean"), load("square")
	rate, decay, meanRate, squareRate := broadcast("rate"), broadcast("decay"), broadcast("meanRate"), broadcast("squareRate")
	epsilon, tiny, tinySquared, magnitude := broadcast("epsilon"), broadcast("tiny"), YMM(), zero()
	VMULPS(tiny, tiny, tinySquared)
	VPCMPEQD(magnitude, magnitude, magnitude)
	VPSRLD(U8(1), magnitude, magnitude)
	flush := func(v reg.VecVirtual) {
		keep := YMM()
		VANDPS(magnitude, v, keep)
		VCMPPS(greaterThan, tiny, keep, keep)
		VANDPS(keep, v, v)
	}
	loop(8, func(at func(reg.Register) Mem, _ reg.Register) {
		w, g, m, v, change := YMM(), YMM(), YMM(), YMM(), YMM()
		VMOVUPS(at(weights), w)
		VMOVUPS(at(gradient), g)
		VMOVUPS(at(mean), m)
		VMOVUPS(at(square), v)
		VFMADD231PS(decay, w, g)
		flush(g)
		VSUBPS(m, g, change)
		VFMADD231PS(meanRate, change, m)
		flush(m)
		VFMSUB213PS(v, g, g)
		VFMADD231PS(squareRate, g, v)
		VMAXPS(tinySquared, v, v)
		VMOVUPS(m, at(mean))
		VMOVUPS(v, at(square))
		VSQRTPS(v, v)
		VADDPS(epsilon, v, v)
		VDIVPS(v, m, m)
		VFNMADD231PS(rate, m, w)
		VMOVUPS(w, at(weights))
	})
	VZEROUPPER()
	RET()
}
