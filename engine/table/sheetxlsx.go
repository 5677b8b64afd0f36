package table

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
)

const (
	listSheet, aboutSheet = "List", "About this list"
	// widestColumn is the characters after which a cell wraps.
	widestColumn, aboutWidth = 38, 100
	// textFormat keeps a cell text even when somebody edits it.
	textFormat = 49
)

// XLSX returns the sheet as a workbook to work from: cells wrap, the header filters, and it stays in
// view with the first column. Text is stored as text, so ids keep their zeros and nothing is a formula.
func (s Sheet) XLSX() (_ []byte, err error) {
	book := workbookWriter{File: excelize.NewFile()}
	defer func() { err = errors.Join(err, book.Close()) }()
	if err := errors.Join(book.SetSheetName(book.GetSheetName(0), listSheet), book.addStyles()); err != nil {
		return nil, err
	}
	if err := errors.Join(book.writeList(s), book.writeAbout(s.About)); err != nil {
		return nil, err
	}
	out, err := book.WriteToBuffer()
	if err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

// workbookWriter is a workbook and the numbers of its styles.
type workbookWriter struct {
	*excelize.File
	heading, text, number int
}

func (b *workbookWriter) addStyles() error {
	top, rule := &excelize.Alignment{Vertical: "top", WrapText: true}, []excelize.Border{{Type: "bottom", Style: 1, Color: "D9D9D9"}}
	shade := excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{"E4ECF4"}}
	var errs [3]error
	b.heading, errs[0] = b.NewStyle(&excelize.Style{Alignment: top, Border: rule, NumFmt: textFormat, Font: &excelize.Font{Bold: true, Family: "Calibri", Size: 11}, Fill: shade})
	b.text, errs[1] = b.NewStyle(&excelize.Style{Alignment: top, Border: rule, NumFmt: textFormat})
	b.number, errs[2] = b.NewStyle(&excelize.Style{Alignment: top, Border: rule})
	return errors.Join(errs[:]...)
}

func (b *workbookWriter) writeList(s Sheet) error {
	corner, err := excelize.CoordinatesToCellName(len(s.Header), len(s.Rows)+1)
	if err != nil {
		return err
	}
	if err := errors.Join(b.AutoFilter(listSheet, "A1:"+corner, nil), b.fitToPage(listSheet)); err != nil {
		return err
	}
	w, err := b.NewStreamWriter(listSheet)
	if err != nil {
		return err
	}
	cells, widths := make([]any, len(s.Header)), s.widths()
	for i, name := range s.Header {
		cells[i], err = excelize.Cell{StyleID: b.heading, Value: name}, errors.Join(err, w.SetColWidth(i+1, i+1, float64(widths[i])))
	}
	frozen := &excelize.Panes{Freeze: true, XSplit: 1, YSplit: 1, TopLeftCell: "B2", ActivePane: "bottomRight"}
	if err := errors.Join(err, w.SetPanes(frozen), w.SetRow("A1", cells)); err != nil {
		return err
	}
	for i, row := range s.Rows {
		cells = cells[:0]
		for column, text := range row {
			cells = append(cells, b.cell(text, s.numeric(column)))
		}
		if err := w.SetRow(fmt.Sprint("A", i+2), cells, excelize.RowOpts{Height: height(row, widths)}); err != nil {
			return err
		}
	}
	return w.Flush()
}

// widths are the columns', in characters.
func (s Sheet) widths() []int {
	const filterButton, margin = 5, 3
	widths := make([]int, len(s.Header))
	for column, name := range s.Header {
		widths[column] = utf8.RuneCountInString(name) + filterButton
		for _, row := range s.Rows {
			if column < len(row) {
				widths[column] = max(widths[column], utf8.RuneCountInString(row[column])+margin)
			}
		}
		widths[column] = min(widths[column], widestColumn)
	}
	return widths
}

// height is the points that a row takes once its cells wrap, which LibreOffice does not work out.
func height(row []string, widths []int) float64 {
	const line, margin, mostLines = 15, 3, 12
	lines := 1
	for column, width := range widths[:min(len(widths), len(row))] {
		lines = max(lines, (utf8.RuneCountInString(row[column])+width-1)/width)
	}
	return float64(line*min(lines, mostLines) + margin)
}

func (b *workbookWriter) cell(text string, numeric bool) excelize.Cell {
	if text == "" {
		return excelize.Cell{StyleID: b.text}
	}
	if numeric {
		if value, f := parseNumber(text); f != word {
			return excelize.Cell{StyleID: b.number, Value: value}
		}
	}
	return excelize.Cell{StyleID: b.text, Value: text}
}

// writeAbout uses no stream, since excelize saves several streams in a random order.
func (b *workbookWriter) writeAbout(notes []Note) error {
	if len(notes) == 0 {
		return nil
	}
	_, err := b.NewSheet(aboutSheet)
	err = errors.Join(err, b.fitToPage(aboutSheet), b.SetColWidth(aboutSheet, "A", "A", 22), b.SetColWidth(aboutSheet, "B", "B", aboutWidth))
	for i, note := range notes {
		heading, text := fmt.Sprint("A", i+1), fmt.Sprint("B", i+1)
		err = errors.Join(err,
			b.SetSheetRow(aboutSheet, heading, &[]string{note.Heading, note.Text}),
			b.SetRowHeight(aboutSheet, i+1, height([]string{note.Text}, []int{aboutWidth})),
			b.SetCellStyle(aboutSheet, heading, heading, b.heading),
			b.SetCellStyle(aboutSheet, text, text, b.number), // Excel shows a long cell of the text format as ###
		)
	}
	return err
}

func (b *workbookWriter) fitToPage(sheet string) error {
	return errors.Join(
		b.SetSheetProps(sheet, &excelize.SheetPropsOptions{FitToPage: new(true)}),
		b.SetPageLayout(sheet, &excelize.PageLayoutOptions{Orientation: new("landscape"), FitToHeight: new(0)}),
	)
}
