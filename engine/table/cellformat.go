package table

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// cellFormat is what matters of how a sheet shows a stored value: that it is a date, or else the
// number of digits to which it is padded with zeros. Rounding does not.
type cellFormat int8

const (
	asDate   cellFormat = -1
	asNumber cellFormat = 0
)

var (
	padding  = regexp.MustCompile(`^0{2,99}$`)
	literals = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)
)

// cellFormats are the formats of a number under each of a workbook's styles.
type cellFormats []cellFormat

// of takes a style's index as a cell spells it. A cell without one has the first style.
func (f cellFormats) of(style []byte) cellFormat {
	if len(style) == 0 {
		style = []byte("0")
	}
	if i, err := strconv.Atoi(string(style)); err == nil && i >= 0 && i < len(f) {
		return f[i]
	}
	return asNumber
}

func numberFormats(book *excelize.File) cellFormats {
	if book.Styles.CellXfs == nil {
		return nil
	}
	codes := map[int]string{}
	if book.Styles.NumFmts != nil {
		for _, f := range book.Styles.NumFmts.NumFmt {
			codes[f.NumFmtID] = f.FormatCode
		}
	}
	formats := make(cellFormats, len(book.Styles.CellXfs.Xf))
	for i, style := range book.Styles.CellXfs.Xf {
		if style.NumFmtID == nil {
			continue
		}
		switch code, custom := codes[*style.NumFmtID]; {
		case strings.ContainsAny(literals.ReplaceAllString(code, ""), "dyDY") || !custom && isDateFormat(*style.NumFmtID):
			formats[i] = asDate
		case padding.MatchString(code):
			formats[i] = cellFormat(len(code))
		}
	}
	return formats
}

// isDateFormat knows the built-in formats of ECMA-376 part 1, 18.8.30, the East Asian ones included.
func isDateFormat(id int) bool {
	return id >= 14 && id <= 17 || id == 22 || id >= 27 && id <= 31 || id == 36 || id >= 50 && id <= 58
}

// speller writes a workbook's stored values as a CSV file would hold them.
type speller struct{ from1904, decimalComma bool }

func (s speller) spell(stored string, f cellFormat) string {
	const year10000 = 2958466
	value, written := parseNumber(stored)
	switch {
	case written == word || value >= 1e15: // a long id keeps its digits, or shows that it has lost them
		return stored
	case f == asDate && value < year10000:
		if t, err := excelize.ExcelDateToTime(value, s.from1904); err == nil {
			return formatSeconds(t.Unix())
		}
	}
	text := formatNumber(value) // Excel stores 2004.1 as 2004.0999999999999
	if allDigits(text) && len(text) < int(f) {
		return strings.Repeat("0", int(f)-len(text)) + text
	}
	if _, written := parseSimple(text); written == pointOrGroup && s.decimalComma {
		return text + "0" // the setting is for typed text: a stored 1.234 is never thousands
	}
	return text
}
