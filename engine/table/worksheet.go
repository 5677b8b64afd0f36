package table

import (
	"cmp"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// worksheet yields a sheet's rows as they are stored, since what is shown is rounded. Only a cell's
// format tells that it is a date or a zero-padded id, and excelize's stream gives either stored or
// shown values, so a workbook with such formats is read twice, in step.
type worksheet struct {
	stored, shown *excelize.Rows
	line          int
}

func openSheet(book *excelize.File, name string, withFormats bool) (_ *worksheet, err error) {
	s := new(worksheet)
	if s.stored, err = book.Rows(name); err == nil && withFormats {
		s.shown, err = book.Rows(name)
	}
	return s, err
}

func (s *worksheet) close() {
	s.stored.Close()
	if s.shown != nil {
		s.shown.Close()
	}
}

func (s *worksheet) next() (_ record, err error) {
	defer recoverDamage(&err)
	if !s.stored.Next() {
		return record{}, cmp.Or(s.stored.Error(), io.EOF)
	}
	s.line++
	cells, err := s.stored.Columns(excelize.Options{RawCellValue: true})
	if err != nil {
		return record{}, errDamaged
	}
	var shown []string
	if s.shown != nil && s.shown.Next() {
		if shown, err = s.shown.Columns(); err != nil {
			return record{}, errDamaged
		}
	}
	for i, cell := range cells {
		if i < len(shown) && shown[i] != cell && meaningful.MatchString(shown[i]) {
			cells[i] = strings.TrimSuffix(shown[i], " 00:00:00")
		} else {
			cells[i] = shortest(cell)
		}
	}
	return record{cells, s.line}, nil
}

var (
	meaningful = regexp.MustCompile(`^(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d|0\d+)$`)
	literals   = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)
)

// shortest undoes the way in which Excel stores 2004.1 as 2004.0999999999999, and a long id with an exponent.
func shortest(cell string) string {
	if !strings.Contains(cell, ".") || len(cell) <= exactDigits+1 && !strings.Contains(cell, "+") {
		return cell
	}
	value, err := strconv.ParseFloat(cell, 64)
	if err != nil || value >= 1e15 {
		return cell
	}
	return formatNumber(value)
}

// keepMeaningfulFormats makes the open workbook show every date in one form, pad what it pads with
// zeros, and format nothing else. It reports whether any cell may have such a format.
func keepMeaningfulFormats(book *excelize.File) bool {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return false
	}
	count, isoCode := len(book.Styles.CellXfs.Xf), "yyyy-mm-dd hh:mm:ss"
	isoStyle, err := book.NewStyle(&excelize.Style{CustomNumFmt: &isoCode})
	if err != nil {
		return false
	}
	codes := map[int]string{}
	for _, f := range book.Styles.NumFmts.NumFmt {
		codes[f.NumFmtID] = strings.ToLower(literals.ReplaceAllString(f.FormatCode, ""))
	}
	styles, unknown, found := book.Styles.CellXfs.Xf, -1, false
	iso := styles[isoStyle].NumFmtID
	for i, style := range styles[:count] {
		if style.NumFmtID == nil {
			continue
		}
		switch code, custom := codes[*style.NumFmtID]; {
		case custom && strings.ContainsAny(code, "dy") || !custom && isDateFormat(*style.NumFmtID):
			styles[i].NumFmtID, found = iso, true
		case len(code) > 1 && strings.Trim(code, "0") == "":
			found = true
		default:
			styles[i].NumFmtID = &unknown
		}
	}
	return found
}

// isDateFormat knows the built-in formats of ECMA-376 part 1, 18.8.30, the East Asian ones included.
func isDateFormat(id int) bool {
	return id >= 14 && id <= 17 || id == 22 || id >= 27 && id <= 31 || id == 36 || id >= 50 && id <= 58
}
