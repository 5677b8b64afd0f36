package table

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
	"golang.org/x/net/html/charset"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/internal/parallel"
)

// workbook is an xlsx file whose entries have been measured.
type workbook struct {
	File
	size     extent
	streamed []*zip.File
}

// openWorkbook goes through the archive once without keeping it. That also verifies the checksums,
// which excelize does not: it would read a damaged sheet as a shorter one.
func openWorkbook(ctx context.Context, f File) (source, error) {
	archive, err := zip.NewReader(f.ReaderAt, f.Size)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(archive.File, func(e *zip.File) bool { return strings.HasSuffix(e.Name, "workbook.xml") }) {
		return nil, badinput.Errorf("%s is a zip archive, but not an xlsx workbook; unpack it, or save it as xlsx or CSV", f.Name)
	}
	w := &workbook{File: f}
	var held int64 // what excelize keeps in memory whatever its size
	for _, entry := range archive.File {
		size := int64(min(entry.UncompressedSize64, maxBytes+1))
		if w.size.bytes += size; itemTag(entry) == "" {
			held += size
		} else {
			w.streamed = append(w.streamed, entry)
		}
	}
	if err := w.size.check(f.Name); err != nil {
		return nil, err
	}
	if held > maxPieceBytes {
		return nil, badinput.Errorf("%s holds more than the limit of %d MiB besides its cells; save the sheet as CSV", f.Name, maxPieceBytes>>20)
	}
	for _, entry := range archive.File {
		if err := w.measure(ctx, entry); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// itemTag returns the tag of the items in an entry that is read as a stream, or "".
func itemTag(entry *zip.File) string {
	switch name := strings.ToLower(strings.ReplaceAll(entry.Name, `\`, "/")); {
	case strings.HasPrefix(name, "xl/worksheets/sheet"):
		return "row"
	case name == "xl/sharedstrings.xml":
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

// checkXML parses the entries that excelize streams. It ends them without an error at the first
// malformed byte, such as an exporter's unescaped "&", and the rows after it would be lost.
func (w *workbook) checkXML(ctx context.Context) error {
	return parallel.For(ctx, len(w.streamed), func(i int) error {
		r, err := w.streamed[i].Open()
		if err != nil {
			return err
		}
		defer r.Close()
		decoder := xml.NewDecoder(r)
		decoder.CharsetReader = charset.NewReaderLabel
		for err == nil {
			_, err = decoder.Token()
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		// The parser's message may quote a cell.
		return badinput.Errorf("%s is damaged: %s is not well-formed XML; export it again, or save it as CSV", w.Name, w.streamed[i].Name)
	})
}

func (w *workbook) extent() extent { return w.size }

func (w *workbook) read(ctx context.Context, b *builder) (err error) {
	defer recoverDamage(&err)
	if err := w.checkXML(ctx); err != nil {
		return err
	}
	book, err := excelize.OpenReader(w.reader())
	if book != nil {
		defer book.Close()
	}
	if err != nil {
		return err
	}
	name, err := w.chooseSheet(book, b.options.Sheet)
	if err != nil {
		return err
	}
	rows, err := openSheet(book, name, keepMeaningfulFormats(book))
	if err != nil {
		return err
	}
	defer rows.close()
	b.workbook = true
	g := grid{builder: b, unit: fmt.Sprintf("%s sheet %q row", w.Name, name), next: rows.next}
	return g.read(ctx)
}

// chooseSheet returns the sheet that is asked for, or else the only visible one that holds
// more than a column of notes.
func (w *workbook) chooseSheet(book *excelize.File, wanted string) (string, error) {
	names := book.GetSheetList()
	if wanted != "" {
		if i := slices.IndexFunc(names, func(name string) bool { return Fold(name) == Fold(wanted) }); i >= 0 {
			return names[i], nil
		}
		return "", badinput.Errorf("%s has no sheet %q; set cohort.sheet to one of %q", w.Name, wanted, names)
	}
	if len(names) == 1 {
		return names[0], nil
	}
	var used, tables []string
	for _, name := range names {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		columns, err := countColumns(book, name)
		if err != nil {
			return "", err
		}
		if columns > 0 {
			used = append(used, name)
		}
		if columns > 1 {
			tables = append(tables, name)
		}
	}
	switch {
	case len(used) == 1:
		return used[0], nil
	case len(tables) == 1:
		return tables[0], nil
	}
	return "", badinput.Errorf("%s has %d visible sheets that hold a table; set cohort.sheet to one of %q", w.Name, len(tables), names)
}

// countColumns returns the most cells that one of a sheet's first rows fills.
func countColumns(book *excelize.File, name string) (int, error) {
	rows, err := openSheet(book, name, false)
	if err != nil {
		return 0, err
	}
	defer rows.close()
	most := 0
	for range sampleRows {
		r, err := nextFilled(rows.next)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return 0, err
		}
		count, _ := r.fill()
		most = max(most, count)
	}
	return most, nil
}
