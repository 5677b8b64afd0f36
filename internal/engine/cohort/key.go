package cohort

import (
	"slices"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

// key is columns of codes that together tell rows apart.
type key []Attribute

// keyOf returns the named columns as a key.
func keyOf(s *sheet, names []string) (key, error) {
	k, rows := make(key, len(names)), dataset.AllRows(s.Rows)
	for i, name := range names {
		c, err := s.require(name)
		if err != nil {
			return nil, err
		}
		k[i] = attribute(name, c, rows)
	}
	return k, nil
}

// idOf is [keyOf] for columns in which every row needs a value.
func idOf(s *sheet, names []string) (key, error) {
	k, err := keyOf(s, names)
	for _, part := range k {
		if row := slices.Index(part.Codes, -1); row >= 0 {
			return nil, badinput.Errorf("%s: column %q is empty; fill it in or remove the row", s.where(row), part.Name)
		}
	}
	return k, err
}

func (k key) same(a, b int32) bool {
	for _, part := range k {
		if part.Codes[a] != part.Codes[b] {
			return false
		}
	}
	return true
}

// text is a row's key as [Cohort.Key] spells it.
func (k key) text(row int32) string {
	values := make([]string, len(k))
	for i, part := range k {
		values[i] = part.At(row)
	}
	return strings.Join(values, KeySeparator)
}

// order returns the rows sorted by key, and equal ones in the file's order. It is a radix sort.
func (k key) order() []int32 {
	order := dataset.AllRows(len(k[0].Codes))
	for _, part := range slices.Backward(k) {
		next := make([]int32, len(part.Levels)+2)
		for _, code := range part.Codes {
			next[code+2]++
		}
		for i := 1; i < len(next); i++ {
			next[i] += next[i-1]
		}
		sorted := make([]int32, len(order))
		for _, row := range order {
			at := &next[part.Codes[row]+1]
			sorted[*at] = row
			*at++
		}
		order = sorted
	}
	return order
}

// groups numbers the runs of equal keys in an order, and returns each position's number.
func (k key) groups(order []int32) []int32 {
	numbers := make([]int32, len(order))
	for i := 1; i < len(order); i++ {
		if numbers[i] = numbers[i-1]; !k.same(order[i], order[i-1]) {
			numbers[i]++
		}
	}
	return numbers
}

// firsts returns the position at which each group begins.
func firsts(groups []int32) []int32 {
	return rowsWhere(len(groups), func(i int) bool { return i == 0 || groups[i] != groups[i-1] })
}

// repeated returns the first two rows of a sorted order that have one key.
func (k key) repeated(order []int32) (a, b int32, found bool) {
	for i := 1; i < len(order); i++ {
		if k.same(order[i-1], order[i]) {
			return order[i-1], order[i], true
		}
	}
	return 0, 0, false
}

// unique refuses two rows with one key.
func (k key) unique(s *sheet, order []int32, cure string) error {
	a, b, found := k.repeated(order)
	if !found {
		return nil
	}
	var names []string
	for _, part := range k {
		if part.Name != "" {
			names = append(names, part.Name)
		}
	}
	return badinput.Errorf("%s and %s have the same %s: remove one%s", s.where(int(a)), s.where(int(b)), strings.Join(names, " and "), cure)
}

const rowKeyCure = ", or name the column that tells a student's rows apart, such as a course code, in cohort.rowKey"
