package table

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

// chooseSheet returns the sheet that is asked for, or else the only visible one that holds
// more than a column of notes.
func (w *workbook) chooseSheet(ctx context.Context, c *contents, wanted string) (string, error) {
	names := c.book.GetSheetList()
	if wanted != "" {
		if i := slices.IndexFunc(names, func(name string) bool { return Fold(name) == Fold(wanted) }); i >= 0 {
			return names[i], nil
		}
		return "", badinput.Errorf("%s has no sheet %q; set cohort.sheet (--sheet) to one of %q", w.Name, wanted, names)
	}
	if len(names) == 1 {
		return names[0], nil
	}
	var used, tables []string
	for _, name := range names {
		if visible, _ := c.book.GetSheetVisible(name); !visible {
			continue
		}
		columns, err := w.countColumns(ctx, c, name)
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
	return "", badinput.Errorf("%s has %d visible sheets that hold a table; set cohort.sheet (--sheet) to one of %q", w.Name, len(tables), names)
}

// countColumns returns the most cells that one of a sheet's first rows fills.
func (w *workbook) countColumns(ctx context.Context, c *contents, name string) (int, error) {
	sheet, err := w.openSheet(ctx, c, name)
	if err != nil {
		return 0, err
	}
	most := 0
	for range sampleRows {
		r, err := nextFilled(sheet.next)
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
