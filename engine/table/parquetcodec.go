package table

import (
	"encoding/binary"
	"errors"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// fitters report, for each codec that can be read, whether a page unpacks to size bytes at most.
// The library does not hold a page to its header's size: it grows its buffer for as long as the page
// goes on and, for a damaged LZ4 page, without end.
var fitters = map[format.CompressionCodec]func(page *io.SectionReader, size int64) bool{
	format.Uncompressed: func(*io.SectionReader, int64) bool { return true },
	format.Snappy: func(page *io.SectionReader, size int64) bool {
		length, err := snappy.DecodedLen(firstBytes(page, 5))
		return err == nil && int64(length) <= size
	},
	format.Gzip: func(page *io.SectionReader, size int64) bool {
		r, err := gzip.NewReader(page)
		return err == nil && endsWithin(r, size)
	},
	format.Brotli: func(page *io.SectionReader, size int64) bool { return endsWithin(brotli.NewReader(page), size) },
	format.Zstd: func(page *io.SectionReader, size int64) bool {
		if zstdHeadersFit(page, size) {
			return true
		}
		_, err := cappedZstd().DecodeAll(firstBytes(page, page.Size()), make([]byte, 0, size))
		return err == nil
	},
	format.Lz4Raw: func(page *io.SectionReader, size int64) bool {
		_, err := lz4.UncompressBlock(firstBytes(page, page.Size()), make([]byte, size))
		return err == nil
	},
}

var cappedZstd = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true)) // only a bad option fails
	return decoder
})

// zstdHeadersFit spares most pages a second unpacking. It reports whether a page is one frame that
// declares at most size bytes, which the decoder holds it to, or else has no more blocks than that size
// needs (RFC 8878, 3.1.1).
func zstdHeadersFit(page *io.SectionReader, size int64) bool {
	const blockBytes, runLength = 128 << 10, 1
	var frame zstd.Header
	if frame.Decode(firstBytes(page, zstd.HeaderMaxSize)) != nil || frame.Skippable || frame.FrameContentSize > uint64(size) {
		return false
	}
	end := int64(frame.HeaderSize)
	for blocks, last := int64(0), false; !last; blocks++ {
		var header [4]byte
		if n, _ := page.ReadAt(header[:3], end); n < 3 || !frame.HasFCS && blocks*blockBytes >= size {
			return false
		}
		bits := int64(binary.LittleEndian.Uint32(header[:]))
		length := bits >> 3
		if bits>>1&3 == runLength {
			length = 1
		}
		end, last = end+3+length, bits&1 == 1
	}
	if frame.HasCheckSum {
		end += 4
	}
	return end == page.Size()
}

// firstBytes returns as many of them as can be read.
func firstBytes(page *io.SectionReader, count int64) []byte {
	bytes := make([]byte, count)
	n, _ := page.ReadAt(bytes, 0)
	return bytes[:n]
}

func endsWithin(r io.Reader, size int64) bool {
	_, err := io.CopyN(io.Discard, r, size+1)
	return errors.Is(err, io.EOF)
}

// keepsItsSize reports whether the page that follows a header fits the size that the header declares.
func keepsItsSize(codec format.CompressionCodec, header *format.PageHeader, page *io.SectionReader) bool {
	v2 := header.DataPageHeaderV2.V
	levels := int64(v2.RepetitionLevelsByteLength) + int64(v2.DefinitionLevelsByteLength) // never compressed
	size := int64(header.UncompressedPageSize) - levels
	if levels < 0 || levels > page.Size() || size < 0 {
		return false
	}
	if levels == page.Size() || v2.IsCompressed.Valid && !v2.IsCompressed.V {
		return true
	}
	return fitters[codec](io.NewSectionReader(page, levels, page.Size()-levels), size)
}
