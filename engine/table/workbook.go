package table

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/flate"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

// workbook is an xlsx file whose entries have been measured.
type workbook struct {
	File
	size    extent
	entries []*zip.File
	held    int64 // the bytes of all but the sheets, which are kept in memory
}

// openWorkbook goes through the archive once without keeping it. That also verifies the checksums.
func openWorkbook(ctx context.Context, f File) (source, error) {
	archive, err := zip.NewReader(f.ReaderAt, f.Size)
	if err != nil {
		return nil, err
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	w := &workbook{File: f, entries: archive.File}
	if w.entry("workbook.xml") == nil {
		return nil, badinput.Errorf("%s is a zip archive, but not an xlsx workbook; unpack it, or save it as xlsx or CSV", f.Name)
	}
	for _, entry := range archive.File {
		size := int64(min(entry.UncompressedSize64, maxBytes+1))
		w.size.bytes += size
		if itemTag(entry) != "row" {
			w.held += size
		}
	}
	if err := w.size.check(f.Name); err != nil {
		return nil, err
	}
	if w.held > maxPieceBytes {
		return nil, badinput.Errorf("%s holds more than the limit of %d MiB of distinct text, styles and pictures; save the sheet as CSV", f.Name, maxPieceBytes>>20)
	}
	for _, entry := range archive.File {
		if err := w.measure(ctx, entry); err != nil {
			return nil, err
		}
	}
	return w, nil
}

const sharedStrings = "/xl/sharedstrings.xml"

func entryPath(entry *zip.File) string {
	return "/" + strings.ToLower(strings.ReplaceAll(entry.Name, `\`, "/"))
}

// entry returns the entry whose path ends in name, or nil.
func (w *workbook) entry(name string) *zip.File {
	for _, entry := range w.entries {
		if strings.HasSuffix(entryPath(entry), path.Join("/", strings.ToLower(name))) {
			return entry
		}
	}
	return nil
}

// itemTag returns the tag of the items in an entry that is read as a stream, or "".
func itemTag(entry *zip.File) string {
	switch name := entryPath(entry); {
	case strings.HasPrefix(name, "/xl/worksheets/sheet"):
		return "row"
	case name == sharedStrings:
		return "si"
	}
	return ""
}

func (w *workbook) measure(ctx context.Context, entry *zip.File) error {
	r, err := entry.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	tag, buffer := itemTag(entry), make([]byte, 64<<10)
	var items, unbroken int64
	for err == nil && ctx.Err() == nil {
		var n int
		n, err = r.Read(buffer)
		if tag == "" {
			continue
		}
		chunk := buffer[:n]
		items, unbroken = items+int64(bytes.Count(chunk, []byte(tag+">"))), unbroken+int64(n)
		if bytes.IndexByte(chunk, '<') >= 0 && bytes.Contains(chunk, []byte(tag)) {
			unbroken = 0
		} else if unbroken > maxSheetRowBytes {
			return badinput.Errorf("%s has a row larger than the limit of %d MiB; shorten its cells", w.Name, maxSheetRowBytes>>20)
		}
	}
	if tag == "row" {
		w.size.rows = max(w.size.rows, items+items/512+1) // a few tags straddle two reads
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return errors.Join(err, ctx.Err())
}

func (w *workbook) extent() extent { return w.size }

func (w *workbook) read(ctx context.Context, b *builder) (err error) {
	defer recoverDamage(&err)
	contents, err := w.readContents(ctx, b.options)
	if err != nil {
		return err
	}
	name, err := w.chooseSheet(ctx, contents, b.options.Sheet)
	if err != nil {
		return err
	}
	sheet, err := w.openSheet(ctx, contents, name)
	if err != nil {
		return err
	}
	b.workbook = true
	next := func() (_ record, err error) { // on any thread
		defer recoverDamage(&err)
		return sheet.next()
	}
	g := &grid{builder: b, unit: fmt.Sprintf("%s sheet %q row", w.Name, name), next: next}
	if err := g.read(ctx); err != nil {
		return err
	}
	return sheet.checkGaps(g)
}
