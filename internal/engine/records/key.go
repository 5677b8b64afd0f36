package records

import (
	"slices"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/ranked"
)

// Key is columns of codes that together tell rows apart.
type Key []Attribute

// Key returns the named columns as a key.
func (s *Sheet) Key(names []string) (Key, error) {
	k, rows := make(Key, len(names)), dataset.AllRows(s.Rows)
	for i, name := range names {
		c, err := s.Require(name)
		if err != nil {
			return nil, err
		}
		k[i] = NewAttribute(name, c, rows)
	}
	return k, nil
}

// id is [Sheet.Key] for columns in which every row needs a value.
func (s *Sheet) id(names []string) (Key, error) {
	k, err := s.Key(names)
	for _, part := range k {
		if row := slices.Index(part.Codes, -1); row >= 0 {
			return nil, badinput.Errorf("%s: column %q is empty; fill it in or remove the row", s.Where(row), part.Name)
		}
	}
	return k, err
}

// Same reports whether two rows have one key.
func (k Key) Same(a, b int32) bool {
	for _, part := range k {
		if part.Codes[a] != part.Codes[b] {
			return false
		}
	}
	return true
}

// Text spells a row's key.
func (k Key) Text(row int32) string {
	values := make([]string, len(k))
	for i := range k {
		values[i] = k[i].At(row)
	}
	return strings.Join(values, ranked.KeySeparator)
}

// Order returns the rows sorted by key, and equal ones in the file's order. It is a radix sort.
func (k Key) Order() []int32 {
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

// unique is [Key.Order] for a key that no two rows may share.
func (k Key) unique(s *Sheet, cure string) ([]int32, error) {
	var names []string
	for _, part := range k {
		if part.Name != "" {
			names = append(names, part.Name)
		}
	}
	order := k.Order()
	for i, row := range order[1:] {
		if k.Same(order[i], row) {
			return nil, badinput.Errorf("%s and %s have the same %s: remove one%s", s.Where(int(order[i])), s.Where(int(row)), strings.Join(names, " and "), cure)
		}
	}
	return order, nil
}
