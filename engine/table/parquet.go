package table

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/internal/parallel"
)

// parquetFile is a Parquet file whose footer and page headers have been read.
type parquetFile struct {
	File
	file *parquet.File
	size extent
}

// recoverDamage turns a library's panic on a damaged file into an error.
func recoverDamage(err *error) {
	if recover() != nil {
		*err = errDamaged
	}
}

func openParquet(f File) (_ source, err error) {
	defer recoverDamage(&err)
	p := &parquetFile{File: f}
	var tail [8]byte
	if _, err := io.ReadFull(io.NewSectionReader(f.reader(), f.Size-8, 8), tail[:]); err != nil || string(tail[4:]) != "PAR1" {
		return nil, errors.New("its footer is missing")
	}
	if binary.LittleEndian.Uint32(tail[:]) > maxPieceBytes {
		return nil, p.largePage()
	}
	if p.file, err = parquet.OpenFile(f.ReaderAt, f.Size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true)); err != nil {
		return nil, err
	}
	p.size.columns = int64(len(p.file.Root().Columns()))
	for _, group := range p.file.Metadata().RowGroups {
		if group.NumRows < 0 {
			return nil, errDamaged
		}
		p.size.rows += min(group.NumRows, maxRows+1)
		for i := range group.Columns {
			if err := p.measure(&group.Columns[i].MetaData); err != nil {
				return nil, err
			}
		}
	}
	return p, nil
}

// measure goes through a column chunk's page headers, by which the library allocates.
func (p *parquetFile) measure(chunk *format.ColumnMetaData) error {
	start := chunk.DataPageOffset
	if chunk.DictionaryPageOffset > 0 {
		start = chunk.DictionaryPageOffset
	}
	pages := io.NewSectionReader(p.reader(), start, chunk.TotalCompressedSize)
	buffered := bufio.NewReaderSize(pages, 512)
	for offset := int64(0); offset < chunk.TotalCompressedSize; {
		var header format.PageHeader
		if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(buffered)).Decode(&header); err != nil || header.CompressedPageSize < 0 {
			return errDamaged
		}
		values := max(header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues, header.DictionaryPageHeader.V.NumValues)
		p.size.bytes += int64(max(header.UncompressedPageSize, 0))
		if err := p.size.check(p.Name); err != nil {
			return err
		}
		if max(header.UncompressedPageSize, header.CompressedPageSize) > maxPieceBytes || values > maxRows {
			return p.largePage()
		}
		size := int64(header.CompressedPageSize)
		var err error
		if offset, err = pages.Seek(size-int64(buffered.Buffered()), io.SeekCurrent); err != nil {
			return err
		}
		if !keepsItsSize(chunk.Codec, &header, io.NewSectionReader(pages, offset-size, size)) {
			return errDamaged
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
	add := converter(column.Type(), c)
	if add == nil {
		return badinput.Errorf("%s: column %q has the unsupported type %s; cast it, or name it in cohort.exclude", p.Name, c.name, column.Type())
	}
	r := chunkReader{builder: b, cells: c, add: add, buffer: make([]parquet.Value, 256)}
	for _, group := range p.file.RowGroups() {
		err := r.read(group.ColumnChunks()[column.Index()], int(group.NumRows()))
		if badinput.Is(err) {
			return err
		} else if err != nil {
			return fmt.Errorf("column %q: %w", c.name, err)
		}
	}
	return nil
}
