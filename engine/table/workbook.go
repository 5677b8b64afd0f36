package table

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
	"golang.org/x/net/html/charset"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
)

// workbook is an xlsx file whose entries have been measured.
type workbook struct {
	File
	size    extent
	entries []*zip.File
	held    int64 // the bytes of all but the sheets, which excelize keeps in memory
}

// openWorkbook goes through the archive once without keeping it. That also verifies the checksums,
// which excelize does not: it would read a damaged sheet as a shorter one.
func openWorkbook(ctx context.Context, f File) (source, error) {
	archive, err := zip.NewReader(f.ReaderAt, f.Size)
	if err != nil {
		return nil, err
	}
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
	case name == "/xl/sharedstrings.xml":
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
	// Shared strings past this limit would go to a temporary file, whose write errors excelize drops.
	book, err := excelize.OpenReader(w.reader(), excelize.Options{UnzipXMLSizeLimit: max(w.held, excelize.StreamChunkSize)})
	if book != nil {
		defer book.Close() // removes the temporary files of large sheets
	}
	if err != nil {
		return err
	}
	name, err := w.chooseSheet(book, b.options.Sheet)
	if err != nil {
		return err
	}
	found, err := w.survey(ctx, book, name)
	if err != nil {
		return err
	}
	rows, err := book.Rows(name)
	if err != nil {
		return err
	}
	defer rows.Close()
	properties := book.WorkBook.WorkbookPr
	sheet := worksheet{rows: rows, formats: found.formats, speller: speller{
		from1904:     properties != nil && properties.Date1904,
		decimalComma: b.options.Decimal == decimalComma,
	}}
	b.workbook = true
	g := &grid{builder: b, unit: fmt.Sprintf("%s sheet %q row", w.Name, name), next: sheet.next}
	if err := g.read(ctx); err != nil {
		return err
	}
	return found.checkGaps(g)
}

// survey goes through the named sheet, and parses the other entries that excelize streams. It ends
// them without an error at the first malformed byte, such as an exporter's unescaped "&", and the
// rows after it would be lost.
func (w *workbook) survey(ctx context.Context, book *excelize.File, name string) (*survey, error) {
	var target string
	id := book.WorkBook.Sheets.Sheet[slices.Index(book.GetSheetList(), name)].ID
	err := w.parse(ctx, w.entry("workbook.xml.rels"), func(token xml.Token) error {
		if e, ok := token.(xml.StartElement); ok && attribute(e, "Id") == id {
			target = attribute(e, "Target")
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	sheet, found := w.entry(target), newSurvey(w.Name, book)
	if sheet == nil {
		return nil, errDamaged
	}
	return found, parallel.For(ctx, len(w.entries), func(i int) error {
		switch entry := w.entries[i]; {
		case entry == sheet:
			return w.parse(ctx, entry, found.visit)
		case itemTag(entry) != "":
			return w.parse(ctx, entry, func(xml.Token) error { return nil })
		}
		return nil
	})
}

func (w *workbook) parse(ctx context.Context, entry *zip.File, visit func(xml.Token) error) (err error) {
	defer recoverDamage(&err)
	r, err := entry.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	decoder := xml.NewDecoder(r)
	decoder.CharsetReader = charset.NewReaderLabel
	for ctx.Err() == nil {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil { // which may quote a cell
			return badinput.Errorf("%s is damaged: %s is not well-formed XML; export it again, or save it as CSV", w.Name, entry.Name)
		}
		if err := visit(token); err != nil {
			return err
		}
	}
	return ctx.Err()
}
