package table

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"
)

// role is what the options say of a column.
type role uint8

const (
	inferred role = iota
	verbatim
	categorical
	numeric
	skipped
)

// cells collects one column of any format, before its kind is known. A number is kept as its value
// and anything else as an index into words, so that a cell takes nine bytes.
type cells struct {
	name   string
	role   role
	values []float64
	forms  []form
	words  []string
	index  map[string]int
	pack   *pack // nil unless the table is long
}

var (
	errLongCell = fmt.Errorf("the cell is longer than the limit of %d KiB; shorten it or exclude the column", maxCellBytes>>10)
	errEncoding = errors.New("the cell is binary, or text that is not UTF-8; export it as UTF-8 text, or exclude the column")
)

func (c *cells) push(value float64, f form) {
	c.values, c.forms = append(c.values, value), append(c.forms, f)
}

func (c *cells) addMissing() { c.push(math.NaN(), missing) }

// addNumber adds a cell that the file stores as a number.
func (c *cells) addNumber(value float64) error {
	switch {
	case math.IsNaN(value):
		c.addMissing()
	case c.role == verbatim || math.IsInf(value, 0):
		return c.addText(formatNumber(value))
	case value == 0:
		c.push(0, exact) // not -0
	default:
		c.push(value, exact)
	}
	return nil
}

// addText adds a cell as it was written. It keeps no reference to text.
func (c *cells) addText(text string) error {
	if len(text) > maxCellBytes {
		return errLongCell
	}
	if len(text) == 1 && text[0]-'0' <= 9 && c.role != verbatim { // most cells of most cohorts
		c.push(float64(text[0]-'0'), exact)
		return nil
	}
	text = unwrap(trim(text))
	if text == "" {
		c.addMissing()
		return nil
	}
	if c.role != verbatim {
		if value, f := parseSimple(text); f != word && f != digits {
			c.push(value, f)
			return nil
		}
		if c.pack != nil {
			text = withoutClock(text)
		}
	}
	i, known := c.index[text]
	if !known {
		if value, f := parseElaborate(text); f != word && c.role != verbatim {
			c.push(value, f)
			return nil
		}
		if !utf8.ValidString(text) {
			return errEncoding
		}
		i, text = len(c.words), strings.Clone(text)
		c.index[text], c.words = i, append(c.words, text)
	}
	c.push(float64(i), word)
	return nil
}

// unwrap opens the ="007" with which exports stop a spreadsheet from dropping zeros.
func unwrap(text string) string {
	if len(text) >= 3 && text[:2] == `="` && strings.IndexByte(text[2:], '"') == len(text)-3 {
		return trim(text[2 : len(text)-1])
	}
	return text
}

// keepRows keeps only the given rows, which ascend, and their words.
func (c *cells) keepRows(rows []int) {
	var words []string
	positions := make([]int, len(c.words)) // in words, counted from 1
	for to, row := range rows {
		value := c.values[row]
		if i, ok := c.wordAt(row); ok {
			if positions[i] == 0 {
				words = append(words, c.words[i])
				positions[i] = len(words)
			}
			value = float64(positions[i] - 1)
		}
		c.values[to], c.forms[to] = value, c.forms[row]
	}
	c.values, c.forms, c.words = c.values[:len(rows)], c.forms[:len(rows)], words
}

// wordAt returns the index into words of a row's cell, if it has one.
func (c *cells) wordAt(row int) (int, bool) {
	if c.forms[row] != word {
		return 0, false
	}
	return int(c.values[row]), true
}

// firstWord returns the first row that holds a word for which match is true, or -1.
func (c *cells) firstWord(match func(i int) bool) int {
	for row := range c.forms {
		if i, ok := c.wordAt(row); ok && match(i) {
			return row
		}
	}
	return -1
}
