package table

import (
	"bufio"
	"io"

	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// keepsItsSize reports whether the page that follows a header fits the size that the header
// declares. The library does not hold it to that: it believes a Snappy or Zstandard page's own
// length, and answers a damaged LZ4 page by doubling its buffer without end.
func keepsItsSize(codec format.CompressionCodec, header *format.PageHeader, page *io.SectionReader) bool {
	v2 := header.DataPageHeaderV2.V
	levels := int64(v2.RepetitionLevelsByteLength) + int64(v2.DefinitionLevelsByteLength) // never compressed
	size := int64(header.UncompressedPageSize) - levels
	if levels < 0 || size < 0 {
		return false
	}
	if levels == page.Size() || v2.IsCompressed.Valid && !v2.IsCompressed.V {
		return true
	}
	values := io.NewSectionReader(page, levels, page.Size()-levels)
	start := func() []byte {
		bytes, _ := bufio.NewReaderSize(values, zstd.HeaderMaxSize).Peek(zstd.HeaderMaxSize) // a page may be shorter
		return bytes
	}
	switch codec {
	case format.Snappy:
		length, err := snappy.DecodedLen(start())
		return err == nil && int64(length) <= size
	case format.Zstd:
		var frame zstd.Header
		return frame.Decode(start()) == nil && frame.FrameContentSize <= uint64(size)
	case format.Lz4Raw:
		block, err := io.ReadAll(values)
		if err == nil {
			_, err = lz4.UncompressBlock(block, make([]byte, size))
		}
		return err == nil
	}
	return true
}
