package records

import (
	"context"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/table"
)

func (t *Table) count(from Origin, rows int) {
	for row := range rows {
		t.Origin, t.Number = append(t.Origin, from), append(t.Number, int32(row+1))
	}
}

// stack adds the rows of a test or roster file to the main table, with the kinds that its columns have there.
func (q Request) stack(ctx context.Context, r *Records, from Origin, path string) error {
	s, main := q.Schema, r.Main()
	needed := slices.Concat(s.KeyColumns(), s.RowKey, []string{s.GroupBy, s.Quota})
	if from == FromTest {
		needed = append(needed, s.Outcome.Column)
	}
	for _, c := range r.Columns {
		if c.Role == RoleFeature {
			needed, q.Uses = append(needed, c.Name), q.Uses.as(c.Name, table.Kind(c.Kind))
		}
	}
	more, err := q.read(ctx, path, nil)
	if err != nil {
		return err
	}
	for _, name := range needed {
		if _, err := more.Require(name); name != "" && err != nil {
			return err
		}
	}
	// What is neither learned from nor shown need not be of one kind in both files.
	for _, c := range r.Columns {
		if added := more.Find(c.Name); added != nil && c.Role == RoleIdentifier && !table.Among(needed, c.Name) {
			*added = table.Column{Name: added.Name, Kind: table.Skipped}
		}
	}
	main.count(from, more.Rows)
	if err := main.extend(more); err != nil {
		return err
	}
	if from == FromRoster {
		r.Roster = &Named{Sheet: more}
		if _, err := main.Key(s.Carry); err != nil {
			return badinput.Errorf("cohort.carry: %w", err)
		}
	}
	r.Keys, err = q.identify(main)
	return err
}

// extend appends another sheet's rows. A column that only one of the two has is missing in the other.
func (s *Sheet) extend(more *Sheet) error {
	for _, c := range more.Columns {
		if s.Find(c.Name) == nil {
			empty := &table.Column{Name: c.Name, Kind: table.Empty}
			s.Columns, s.byName[table.Fold(c.Name)] = append(s.Columns, empty), empty
		}
	}
	for _, c := range s.Columns {
		added := more.Find(c.Name)
		if added == nil || !HasValues(added) {
			added = &table.Column{Kind: c.Kind}
		}
		if HasValues(c) && added.Kind != c.Kind {
			return badinput.Errorf("column %q is of kind %s in %s but %s in %s: export it alike in both", c.Name, c.Kind, s.Name, added.Kind, more.Name)
		}
		c.Kind = added.Kind
		switch c.Kind {
		case table.Number, table.Date:
			c.Numbers = slices.Concat(orMissing(c.Numbers, s.Rows, math.NaN()), orMissing(added.Numbers, more.Rows, math.NaN()))
		case table.Category, table.Text:
			codes := slices.Concat(orMissing(c.Codes, s.Rows, -1), shifted(orMissing(added.Codes, more.Rows, -1), len(c.Levels)))
			c.Codes, c.Levels = codes, sortLevels(codes, slices.Concat(c.Levels, added.Levels))
		}
	}
	rows, where, whereMore := s.Rows, s.Where, more.Where
	s.Rows, more.Columns, more.byName = s.Rows+more.Rows, nil, nil
	s.Where = func(row int) string {
		if row < rows {
			return where(row)
		}
		return whereMore(row - rows)
	}
	return nil
}

func orMissing[T any](values []T, rows int, missing T) []T {
	if values == nil {
		return slices.Repeat([]T{missing}, rows)
	}
	return values
}

func shifted(codes []int32, by int) []int32 {
	for i, code := range codes {
		if code >= 0 {
			codes[i] += int32(by)
		}
	}
	return codes
}
