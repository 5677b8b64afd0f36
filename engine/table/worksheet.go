package table

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// worksheet yields a sheet's rows as they are stored, since what is shown is rounded. Excelize's own
// stream would not tell a number's format or a formula without a result, and ends without an error
// at the first malformed byte.
type worksheet struct {
	*xmlReader
	*contents
	gaps
	workbook string

	row, column int // from 1
	rows        int64
	cells       []string
	cell        storedCell
	value       richText
}

type storedCell struct {
	kind           storedKind
	format         cellFormat
	formula, saved bool
}

// storedKind is the attribute t of a cell.
type storedKind int

const (
	storedOther storedKind = iota // a truth value, an error or an ISO date
	storedNumber
	storedShared
	storedInline
	storedResult // the text that a formula gave
)

func kindOf(t []byte) storedKind {
	switch string(t) {
	case "", "n":
		return storedNumber
	case "s":
		return storedShared
	case "inlineStr":
		return storedInline
	case "str":
		return storedResult
	}
	return storedOther
}

func (s *worksheet) next() (record, error) {
	for {
		token, err := s.xmlReader.next()
		if err != nil {
			return record{}, err
		}
		s.value.take(token, s.xmlReader)
		switch {
		case token == xmlStart:
			err = s.start()
		case token == xmlEnd && string(s.name) == "c":
			err = s.endCell()
		case token == xmlEnd && string(s.name) == "row":
			s.rows++
			return record{s.cells, s.row}, extent{rows: s.rows, columns: int64(len(s.cells))}.check(s.workbook)
		}
		if err != nil {
			return record{}, err
		}
	}
}

func (s *worksheet) start() error {
	switch string(s.name) {
	case "row": // a row or cell without a reference follows the one before
		row := cmp.Or(atoi(string(s.attribute("r"))), s.row+1)
		if row <= s.row {
			return errDamaged
		}
		s.row, s.column, s.cells = row, 0, s.cells[:0]
	case "c":
		s.column = cmp.Or(columnOf(s.attribute("r")), s.column+1)
		s.cell, s.value.bytes = storedCell{kind: kindOf(s.attribute("t")), format: s.formats.of(s.attribute("s"))}, s.value.bytes[:0]
	case "f":
		s.cell.formula = true
	case "v": // only text can have an empty result
		s.cell.saved = s.cell.kind == storedResult
	case "is":
		s.cell.saved, s.value.bytes = true, s.value.bytes[:0]
	case "mergeCell":
		s.noteMerge(string(s.attribute("ref")))
	}
	return nil
}

// columnOf returns the column, from 1, of a reference such as AB12. It is 0 if there are no letters.
func columnOf(reference []byte) (column int) {
	for _, b := range bytes.TrimPrefix(reference, []byte("$")) {
		letter := (b | ('a' - 'A')) - 'a'
		if letter >= 26 || column > excelize.MaxColumns {
			break
		}
		column = 26*column + int(letter) + 1
	}
	return column
}

func (s *worksheet) endCell() error {
	if s.column < 1 || s.column > excelize.MaxColumns {
		return errDamaged
	}
	stored := s.value.bytes
	if s.cell.formula {
		s.noteFormula(s.column, s.row, s.cell.saved || len(stored) > 0, string(stored) == "0")
	}
	if len(stored) == 0 {
		return nil
	}
	for len(s.cells) < s.column {
		s.cells = append(s.cells, "")
	}
	cell := &s.cells[s.column-1]
	switch s.cell.kind {
	case storedNumber:
		*cell = s.speller.spell(string(stored), s.cell.format)
	case storedShared:
		i, err := strconv.Atoi(string(bytes.TrimSpace(stored)))
		if err != nil || i < 0 || i >= len(s.shared) {
			return errDamaged
		}
		*cell = s.shared[i]
	case storedInline:
		*cell = s.value.String()
	default:
		*cell = string(stored)
	}
	return nil
}

// richText gathers a value, or the runs of a text without its phonetic guides.
type richText struct {
	bytes            []byte
	inside, phonetic bool
}

func (r *richText) take(token xmlToken, x *xmlReader) {
	switch {
	case token == xmlText && r.inside && !r.phonetic && len(r.bytes) <= maxSheetRowBytes:
		r.bytes = append(r.bytes, x.text...)
	case token != xmlStart && token != xmlEnd:
	case string(x.name) == "v" || string(x.name) == "t":
		r.inside = token == xmlStart
	case string(x.name) == "rPh":
		r.phonetic = token == xmlStart
	}
}

// escaped is how a workbook writes a character that XML cannot hold.
var escaped = regexp.MustCompile(`_x[[:xdigit:]]{4}_`)

func (r *richText) String() string {
	text := string(r.bytes)
	if !strings.Contains(text, "_x") {
		return text
	}
	return escaped.ReplaceAllStringFunc(text, func(code string) string {
		character, _ := strconv.Unquote(`"\u` + code[2:6] + `"`) // half of a surrogate pair is dropped
		return character
	})
}

// readShared returns the texts that the cells of all sheets refer to by number.
func readShared(entry *xmlReader) (shared []string, _ error) {
	var text richText
	for {
		token, err := entry.next()
		if errors.Is(err, io.EOF) {
			return shared, nil
		} else if err != nil {
			return nil, err
		}
		text.take(token, entry)
		if token == xmlEnd && string(entry.name) == "si" {
			shared, text.bytes = append(shared, text.String()), text.bytes[:0]
		}
	}
}
