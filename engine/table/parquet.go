package table

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
)

// parquetFile is a Parquet file whose footer and page headers have been read.
type parquetFile struct {
	File
	file *parquet.File
	size extent
	// lacksText names the columns whose type has no form in a CSV file.
	lacksText map[string]bool
}

// recoverDamage turns a library's panic on a damaged file into an error.
func recoverDamage(err *error) {
	if recover() != nil {
		*err = errDamaged
	}
}

func openParquet(f File, long bool) (_ source, err error) {
	defer recoverDamage(&err)
	p := &parquetFile{File: f, size: extent{long: long}, lacksText: map[string]bool{}}
	if err := p.checkFooter(); err != nil {
		return nil, err
	}
	p.file, err = parquet.OpenFile(f.ReaderAt, f.Size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil && strings.Contains(err.Error(), "DecryptionConfig") { // the library has no value for it
		return nil, badinput.Errorf("%s is encrypted Parquet; write it without encryption, and let the bucket encrypt it", f.Name)
	} else if err != nil {
		return nil, err
	}
	for _, element := range p.file.Metadata().Schema {
		if lacksText(element) {
			p.lacksText[element.Name] = true
		}
	}
	p.size.columns = int64(len(p.file.Root().Columns()))
	for _, group := range p.file.Metadata().RowGroups {
		if group.NumRows < 0 {
			return nil, errDamaged
		}
		p.size.rows += min(group.NumRows, maxLongRows+1)
		for i := range group.Columns {
			if err := p.eachPage(&group.Columns[i].MetaData, p.measure); err != nil {
				return nil, err
			}
		}
	}
	return p, nil
}

// checkFooter passes over the footer without keeping it. The library allocates each of its lists by
// the declared length, before it finds that the items are not there.
func (p *parquetFile) checkFooter() error {
	tail := ending(p.File, 8) // the footer's length and the magic
	if !strings.HasPrefix(tail[4:], "PAR") {
		return errors.New("its footer is missing")
	}
	length := int64(binary.LittleEndian.Uint32([]byte(tail)))
	if length > maxPieceBytes {
		return p.largePage()
	}
	return decodeThrift(bufio.NewReader(io.NewSectionReader(p.reader(), p.Size-8-length, length)), new(struct{}))
}

func decodeThrift(r *bufio.Reader, into any) error {
	return thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(r)).Decode(into)
}

// measure goes by a page's header, as the library does when it allocates.
func (p *parquetFile) measure(header *format.PageHeader, _ *io.SectionReader) error {
	values := max(header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues, header.DictionaryPageHeader.V.NumValues)
	if max(header.UncompressedPageSize, header.CompressedPageSize) > maxPieceBytes || values > maxRows {
		return p.largePage()
	}
	p.size.bytes += int64(max(header.UncompressedPageSize, 0))
	return p.size.check(p.Name)
}

// eachPage visits the pages of a column chunk as they are stored.
func (p *parquetFile) eachPage(chunk *format.ColumnMetaData, visit func(*format.PageHeader, *io.SectionReader) error) error {
	start := chunk.DataPageOffset
	if chunk.DictionaryPageOffset != 0 {
		start = chunk.DictionaryPageOffset
	}
	pages := io.NewSectionReader(p.reader(), start, chunk.TotalCompressedSize)
	buffered := bufio.NewReaderSize(pages, 512)
	for offset := int64(0); offset < chunk.TotalCompressedSize; {
		var header format.PageHeader
		if decodeThrift(buffered, &header) != nil || header.CompressedPageSize < 0 {
			return errDamaged
		}
		size := int64(header.CompressedPageSize)
		var err error
		if offset, err = pages.Seek(size-int64(buffered.Buffered()), io.SeekCurrent); err != nil {
			return err
		}
		if err := visit(&header, io.NewSectionReader(pages, offset-size, size)); err != nil {
			return err
		}
		buffered.Reset(pages)
	}
	return nil
}

func (p *parquetFile) largePage() error {
	return badinput.Errorf("%s has a page or footer larger than the limit of %d MiB; write it with smaller pages", p.Name, maxPieceBytes>>20)
}

func (p *parquetFile) extent() extent { return p.size }

func (p *parquetFile) read(ctx context.Context, b *builder) error {
	columns := p.file.Root().Columns()
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name()
	}
	targets, err := b.bind(names, p.Name)
	if err != nil {
		return err
	}
	b.addRows(p.Name+" row", 1, int(p.size.rows))
	return parallel.For(ctx, len(columns), func(i int) (err error) {
		defer recoverDamage(&err)
		if targets[i] == nil {
			return nil
		}
		return p.readColumn(b, columns[i], targets[i])
	})
}

func (p *parquetFile) readColumn(b *builder, column *parquet.Column, c *cells) error {
	if !column.Leaf() || column.Repeated() {
		return badinput.Errorf("%s: column %q is a nested list, map or struct; flatten it, or name it in cohort.exclude", p.Name, c.name)
	}
	if p.lacksText[column.Name()] {
		return badinput.Errorf("%s: column %q holds half floats, intervals, BSON or geometry; cast it, or name it in cohort.exclude", p.Name, c.name)
	}
	r := chunkReader{builder: b, cells: c, add: converter(column.Type(), c), numeric: isPlainNumber(column.Type()), buffer: make([]parquet.Value, 256)}
	for i, group := range p.file.RowGroups() {
		err := p.checkPacking(column, &p.file.Metadata().RowGroups[i].Columns[column.Index()].MetaData)
		if err == nil {
			err = r.read(group.ColumnChunks()[column.Index()], int(group.NumRows()))
		}
		if badinput.Is(err) {
			return err
		} else if err != nil {
			return fmt.Errorf("column %q: %w", c.name, err)
		}
	}
	return nil
}

// checkPacking makes sure that the library can unpack a chunk, within the sizes that were measured.
func (p *parquetFile) checkPacking(column *parquet.Column, chunk *format.ColumnMetaData) error {
	// The library unpacks all of a column's chunks with the codec of the first.
	if fitters[chunk.Codec] == nil || chunk.Codec != column.Compression().CompressionCodec() {
		return badinput.Errorf("%s: column %q is compressed with LZO, Hadoop's LZ4 or several codecs; write it with Snappy or Zstandard", p.Name, column.Name())
	}
	return p.eachPage(chunk, func(header *format.PageHeader, page *io.SectionReader) error {
		if !keepsItsSize(chunk.Codec, header, page) {
			return errDamaged
		}
		return nil
	})
}
