package table

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/xuri/excelize/v2"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

// contents is all of a workbook but its sheets' cells.
type contents struct {
	book    *excelize.File
	targets map[string]string // the paths of entries, by the id of their relationship
	shared  []string
	formats cellFormats
	speller speller
}

func (w *workbook) readContents(ctx context.Context, o Options) (*contents, error) {
	book, err := w.openWithoutCells()
	if err != nil {
		return nil, err
	}
	properties := book.WorkBook.WorkbookPr
	c := &contents{book: book, targets: map[string]string{}, formats: numberFormats(book), speller: speller{
		from1904:     properties != nil && properties.Date1904,
		decimalComma: o.Decimal == decimalComma,
	}}
	relationships, err := w.openXML(ctx, w.entry("workbook.xml.rels"))
	if err != nil {
		return nil, err
	}
	for token := xmlOther; err == nil; token, err = relationships.next() {
		if token == xmlStart {
			c.targets[string(relationships.attribute("Id"))] = string(relationships.attribute("Target"))
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	if w.entry(sharedStrings) == nil {
		return c, nil
	}
	texts, err := w.openXML(ctx, w.entry(sharedStrings))
	if err == nil {
		c.shared, err = readShared(texts)
	}
	return c, err
}

// openWithoutCells keeps the large entries from excelize, which would unpack them into temporary files.
func (w *workbook) openWithoutCells() (*excelize.File, error) {
	var rest bytes.Buffer
	archive := zip.NewWriter(&rest)
	for _, entry := range w.entries {
		if itemTag(entry) != "" || entry.FileInfo().IsDir() {
			continue
		}
		if err := archive.Copy(entry); err != nil {
			return nil, err
		}
	}
	if err := archive.Close(); err != nil {
		return nil, err
	}
	return excelize.OpenReader(&rest)
}

func (w *workbook) openSheet(ctx context.Context, c *contents, name string) (*worksheet, error) {
	id := c.book.WorkBook.Sheets.Sheet[slices.Index(c.book.GetSheetList(), name)].ID
	entry, err := w.openXML(ctx, w.entry(c.targets[id]))
	return &worksheet{xmlReader: entry, contents: c, workbook: w.Name, gaps: newGaps(c.book)}, err
}

func (w *workbook) openXML(ctx context.Context, entry *zip.File) (*xmlReader, error) {
	if entry == nil {
		return nil, errDamaged
	}
	r, err := entry.Open()
	if err != nil {
		return nil, err
	}
	return newXMLReader(ctx, r, badinput.Errorf("%s is damaged: %s is not well-formed XML; export it again, or save it as CSV", w.Name, entry.Name))
}
