package table

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
)

// source is one file in one format, measured but not yet read.
type source interface {
	extent() extent
	// read adds the file's columns and rows to b.
	read(ctx context.Context, b *builder) error
}

// Read reads one file, or the parts of one table in the order of their names. A file's content
// tells its format. The kinds and values of the columns depend neither on that format nor on the
// order of the rows.
func Read(ctx context.Context, files []File, o Options) (*Table, error) {
	ctx = parallel.OrEveryCore(ctx)
	b, err := gather(ctx, files, o)
	if err != nil {
		return nil, err
	}
	t, err := b.finish(ctx)
	if err == nil {
		err = t.checkNoEmptyRow()
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// gather collects the cells of all parts.
func gather(ctx context.Context, files []File, o Options) (*builder, error) {
	if err := checkSettings(o); err != nil {
		return nil, err
	}
	name, parts, err := selectParts(files)
	if err != nil {
		return nil, err
	}
	sources := make([]source, len(parts))
	var total extent
	for i, p := range parts {
		if sources[i], err = open(ctx, p.File, o); err != nil {
			return nil, p.explain(ctx, err)
		}
		e := sources[i].extent()
		total = extent{total.bytes + e.bytes, total.rows + e.rows, max(total.columns, e.columns), o.long}
		if err := total.check(name); err != nil {
			return nil, err
		}
	}
	b := &builder{table: &Table{Name: name}, options: o, expected: total}
	for i, p := range parts {
		b.part = p
		if err := sources[i].read(ctx, b); err != nil {
			return nil, p.explain(ctx, err)
		}
		if err := b.addPartitions(); err != nil {
			return nil, err
		}
	}
	if b.columns == nil {
		return nil, badinput.Errorf("%s is empty; export it again", name)
	}
	return b, nil
}

func checkSettings(o Options) error {
	if d := o.Decimal; d != "" && d != decimalPoint && d != decimalComma {
		return badinput.Errorf("cohort.decimal is %q; set it to %s or %s", d, decimalPoint, decimalComma)
	}
	if d := o.DateOrder; d != "" && d != dayFirst && d != monthFirst {
		return badinput.Errorf("cohort.dateOrder is %q; set it to %s or %s", d, dayFirst, monthFirst)
	}
	return nil
}

func open(ctx context.Context, f File, o Options) (source, error) {
	start := make([]byte, min(8, f.Size))
	if _, err := io.ReadFull(f.reader(), start); err != nil {
		return nil, err
	}
	switch magic := string(start); {
	case strings.HasPrefix(magic, "PAR1"), strings.HasPrefix(magic, "PARE") && ending(f, 4) == "PARE": // and not PARENT_ID
		return openParquet(f, o.long)
	case strings.HasPrefix(magic, "PK\x03\x04"):
		return openWorkbook(ctx, f)
	case strings.HasPrefix(magic, "\xd0\xcf\x11\xe0"):
		return nil, badinput.Errorf("%s is an xls workbook or has a password; save it as xlsx or CSV, without one", f.Name)
	default:
		return openText(ctx, f, strings.HasPrefix(magic, "\x1f\x8b"), o)
	}
}

func (f File) reader() *io.SectionReader { return io.NewSectionReader(f.ReaderAt, 0, f.Size) }

// ending returns a file's last n bytes, or zeros in place of those that cannot be read.
func ending(f File, n int64) string {
	last := make([]byte, n)
	_, _ = f.reader().ReadAt(last, f.Size-n) // the part remembers a failure of storage
	return string(last)
}

// errDamaged stands in for a library's own error where that may quote a student's record.
var errDamaged = errors.New("its content cannot be decoded")

func (b *builder) finish(ctx context.Context) (*Table, error) {
	if b.options.Keep != nil {
		b.keepRows(b.options.Keep)
	}
	t := b.table
	drafts, faults := make([]*draft, len(b.columns)), make([]BadColumn, len(b.columns))
	err := parallel.For(ctx, len(drafts), func(i int) error {
		b.columns[i].empty(b.options.Missing)
		d, err := newDraft(t, b.columns[i])
		if drafts[i] = d; err != nil {
			faults[i], d.kind = BadColumn{d.name, d.strayWords(), err}, Skipped
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	conventions := b.settle(drafts)
	t.Columns = make([]*Column, len(drafts))
	err = parallel.For(ctx, len(drafts), func(i int) error {
		name := drafts[i].name
		column, err := drafts[i].column(conventions)
		if err != nil {
			faults[i], column = BadColumn{Name: name, Err: err}, &Column{Name: name, Kind: Skipped}
		}
		t.Columns[i], drafts[i] = column, nil
		return nil
	})
	if err == nil {
		err = b.report(faults)
	}
	return t, err
}

// checkNoEmptyRow refuses a row of nulls or NAs, which would be scored as if it were a student.
func (t *Table) checkNoEmptyRow() error {
	if len(t.Columns) < 2 || slices.ContainsFunc(t.Columns, func(c *Column) bool { return c.Kind == Skipped }) {
		return nil
	}
	for row := range t.Rows {
		if !slices.ContainsFunc(t.Columns, func(c *Column) bool { return c.Has(row) }) {
			return badinput.Errorf("%s has no value in any column; remove the row", t.Where(row))
		}
	}
	return nil
}
