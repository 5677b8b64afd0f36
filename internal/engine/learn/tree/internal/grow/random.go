package grow

import "math/bits"

// stream is the SplitMix64 generator. Its whole state is one word, so every tree and node can have
// its own, and what a node draws does not depend on which other nodes were grown.
type stream uint64

// Uint64 makes a stream a source for math/rand/v2.
func (s *stream) Uint64() uint64 {
	*s += 0x9e3779b97f4a7c15
	z := uint64(*s)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// fork returns the i-th stream that descends from this one.
func (s stream) fork(i int) stream {
	child := stream(s.Uint64() + uint64(i))
	return stream(child.Uint64())
}

func (s *stream) below(n int) int {
	high, _ := bits.Mul64(s.Uint64(), uint64(n))
	return int(high)
}

// columnDraw draws columns without replacement.
type columnDraw struct {
	taken []uint64
	drawn []column
}

// draw returns count of the columns in their given order, by Floyd's algorithm. The next draw
// overwrites the result.
func (d *columnDraw) draw(columns []column, count int, random *stream) []column {
	if count >= len(columns) {
		return columns
	}
	if d.taken == nil {
		d.taken = make([]uint64, len(columns)/64+1)
	}
	for last := len(columns) - count; last < len(columns); last++ {
		i := uint(random.below(last + 1))
		if d.taken[i/64]>>(i%64)&1 == 1 {
			i = uint(last)
		}
		d.taken[i/64] |= 1 << (i % 64)
	}
	d.drawn = d.drawn[:0]
	for i, word := range d.taken {
		for ; word != 0; word &= word - 1 {
			d.drawn = append(d.drawn, columns[i*64+bits.TrailingZeros64(word)])
		}
		d.taken[i] = 0
	}
	return d.drawn
}
