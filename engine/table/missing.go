package table

import (
	"math"
	"slices"
	"strings"
)

// empty makes missing the cells that hold one of the user's own marks. A word is compared by [Fold],
// and a number by its value.
func (c *cells) empty(marks []string) {
	if len(marks) == 0 {
		return
	}
	spelling := func(text string) string { return strings.Trim(Fold(text), "+.") } // as in "unknown." and Parquet's +Inf
	words, numbers := map[string]bool{}, map[float64]bool{}
	for _, mark := range marks {
		words[spelling(mark)] = true
		if value, f := parseNumber(Fold(mark)); f != word {
			numbers[value] = true
		}
	}
	marked := make([]bool, len(c.words))
	for i, text := range c.words {
		marked[i] = words[spelling(text)]
	}
	for row, value := range c.values {
		if i, isWord := c.wordAt(row); isWord && marked[i] || !isWord && numbers[value] {
			c.values[row], c.forms[row] = math.NaN(), missing
		}
	}
	if slices.Contains(marked, true) { // keeping every row drops the words that none holds now
		rows := make([]int, len(c.forms))
		for row := range rows {
			rows[row] = row
		}
		c.keepRows(rows)
	}
}
