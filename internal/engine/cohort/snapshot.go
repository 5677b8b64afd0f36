package cohort

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

// origin is the file that a row came from.
type origin = int32

const (
	fromPath origin = iota
	fromTest
	fromRoster
)

// snapshot is the rows of a flat or by-term cohort, each of which has its own outcome. All slices
// but order are indexed as the sheet is.
type snapshot struct {
	*loader
	*sheet
	timeline *timeline
	origin   []origin
	number   []int32 // within its file, from 1
	term     []int32
	status   []status
	id, key  key
	order    []int32
}

func (l *loader) snapshot(ctx context.Context) (*Cohort, error) {
	s := &snapshot{loader: l, timeline: timeless()}
	if err := s.readFiles(ctx); err != nil {
		return nil, err
	}
	if err := s.sort(); err != nil {
		return nil, err
	}
	c := &Cohort{timeline: s.timeline, gap: 1, Term: dataset.Gather(s.term, s.order), Student: dataset.AllRows(s.Rows)}
	if s.id != nil {
		c.Student = s.id.groups(s.order)
		if err := s.requireSeasonOrder(s.sheet, s.timeline, c.stays(), func(int32) bool { return false }); err != nil {
			return nil, err
		}
		s.resolveByLaterTerms(c)
		s.remember(c)
	}
	if err := s.divide(c); err != nil {
		return nil, err
	}
	l.describe(c, func(name string) (*table.Column, []int32) { return s.find(name), s.order })
	if s.id == nil {
		row := Attribute{Name: "row"}
		row.Codes, row.Levels = encode(s.Rows, func(i int) string { return strconv.Itoa(int(s.number[s.order[i]])) })
		c.ID = []Attribute{row}
	}
	if err := s.buildFrame(c); err != nil {
		return nil, err
	}
	s.forgetRosterCopies(c)
	return c, nil
}

// readFiles stacks the cohort's own file, its test file and its roster.
func (s *snapshot) readFiles(ctx context.Context) (err error) {
	if s.sheet, _, err = s.readAsOf(ctx); err != nil {
		return err
	}
	if err := s.requireColumns(s.sheet); err != nil {
		return err
	}
	student := dataset.AllRows(s.Rows)
	if len(s.spec.ID) > 0 {
		id, err := idOf(s.sheet, s.spec.ID)
		if err != nil {
			return err
		}
		order := id.order()
		for i, group := range id.groups(order) {
			student[order[i]] = group
		}
	}
	s.chooseVariables(sortedColumns(s.sheet), student, false)
	s.count(fromPath, s.Rows)
	for from, path := range []string{fromTest: s.spec.Test, fromRoster: s.spec.Roster} {
		if path == "" {
			continue
		}
		if err := s.add(ctx, origin(from), path); err != nil {
			return err
		}
	}
	for _, name := range s.spec.Carry {
		if _, err := s.require(name); err != nil && !s.scoring {
			return badinput.Errorf("cohort.carry: %w", err)
		}
	}
	s.status, err = s.statuses(s.sheet)
	return err
}

func (s *snapshot) count(from origin, rows int) {
	for row := range rows {
		s.origin, s.number = append(s.origin, from), append(s.number, int32(row+1))
	}
}

func (s *snapshot) add(ctx context.Context, from origin, path string) error {
	more, err := s.read(ctx, path, nil)
	if err != nil {
		return err
	}
	needed := slices.Concat(s.spec.ID, s.spec.RowKey, []string{s.spec.Term, s.layout.Calendar.SeasonColumn, s.spec.GroupBy, s.layout.Quota})
	if from == fromTest {
		needed = append(needed, s.spec.Outcome.Column)
	}
	for _, v := range s.layout.Variables {
		needed = append(needed, v.Name)
	}
	for _, name := range needed {
		if _, err := more.require(name); name != "" && err != nil {
			return err
		}
	}
	// What is neither learned from nor shown need not be of one kind in both files.
	for _, c := range s.columns {
		if added := more.find(c.Name); added != nil && c.Role == roleIdentifier && !listed(needed, c.Name) {
			*added = table.Column{Name: added.Name, Kind: table.Skipped}
		}
	}
	s.count(from, more.Rows)
	return s.extend(more)
}

// sort finds the canonical order: by key or, without ids, by content.
func (s *snapshot) sort() (err error) {
	s.term = make([]int32, s.Rows)
	if len(s.spec.ID) == 0 {
		s.sortByContent()
		return nil
	}
	if s.id, err = idOf(s.sheet, s.spec.ID); err != nil {
		return err
	}
	s.key = slices.Clone(s.id)
	if s.layout.Shape == ByTerm {
		if s.timeline, s.term, err = s.readTerms(s.sheet); err != nil {
			return err
		}
		s.dateTerms(s.timeline)
		s.key = append(s.key, Attribute{Name: s.spec.Term, Codes: s.term, Levels: s.timeline.names})
	}
	rowKey, err := keyOf(s.sheet, s.spec.RowKey)
	if err != nil {
		return err
	}
	s.key = append(s.key, rowKey...)
	// Only a roster may name a student of the cohort again.
	side := Attribute{Codes: make([]int32, s.Rows), Levels: []string{"cohort", "roster"}}
	for row, from := range s.origin {
		side.Codes[row] = from / fromRoster
	}
	full := append(slices.Clone(s.key), side)
	s.order = full.order()
	return full.unique(s.sheet, s.order, rowKeyCure)
}

func (s *snapshot) sortByContent() {
	var columns []*table.Column
	for _, c := range sortedColumns(s.sheet) {
		if c.Kind != table.Text { // such as a running number, which follows the file's order
			columns = append(columns, c)
		}
	}
	s.order = dataset.AllRows(s.Rows)
	slices.SortFunc(s.order, func(a, b int32) int {
		order := cmp.Or(cmp.Compare(s.origin[a], s.origin[b]), cmp.Compare(s.status[a], s.status[b]))
		for i := 0; order == 0 && i < len(columns); i++ {
			switch c := columns[i]; {
			case c.Numbers != nil:
				order = cmp.Compare(c.Numbers[a], c.Numbers[b])
			case c.Codes != nil:
				order = cmp.Compare(c.Codes[a], c.Codes[b])
			}
		}
		return cmp.Or(order, cmp.Compare(a, b))
	})
}
