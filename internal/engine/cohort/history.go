package cohort

import (
	"context"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

const (
	defaultHorizon, defaultWindow = 2, 8
	never                         = math.MaxInt32
)

// history is term records and their students. A visit is one student's records in one term.
type history struct {
	*loader
	records, table *sheet // the student table may be nil
	all, regular   *timeline
	horizon        int32

	order    []int32 // the records by student, term and row key
	visitAt  []int32 // each visit's first position in order
	visits   []visit
	students []student
	keys     []string // by student
	// tableStudents is the student of each row of the student table.
	tableStudents []int32
}

type visit struct {
	student int32
	// term indexes the regular terms. For a minor term it is the regular one before, or -1.
	term  int32
	minor bool
}

type student struct {
	row         int32 // in the student table, or -1
	first, last int32 // visits
	// degree is the first regular term by whose end the student had graduated, or never.
	degree int32
	// inTerm is true when the degree came in that very term, and not in a minor one before it.
	inTerm bool
	status status
}

func (l *loader) history(ctx context.Context) (*Cohort, error) {
	h := &history{loader: l, horizon: defaultHorizon}
	if l.spec.Outcome.AbsentTerms > 0 {
		h.horizon = l.spec.Outcome.AbsentTerms
	}
	if err := h.readFiles(ctx); err != nil {
		return nil, err
	}
	c := &Cohort{timeline: h.regular, gap: h.horizon, past: past{keys: h.keys}}
	rows, err := h.label(ctx, c)
	if err != nil {
		return nil, err
	}
	l.describe(c, func(name string) (*table.Column, []int32) { return h.locate(name, rows) })
	h.chooseAllVariables()
	if c.Frame, err = h.frame(ctx, c, rows); err != nil {
		return nil, err
	}
	if !l.scoring {
		h.findHindsight()
	}
	return c, nil
}

func (h *history) readFiles(ctx context.Context) error {
	records, continuing, err := h.readAsOf(ctx)
	if err != nil {
		return err
	}
	h.records = records
	if err := h.findVisits(); err != nil {
		return err
	}
	sheets := []*sheet{h.records}
	if path := h.spec.History.Students; path != "" {
		if err := h.join(ctx, path); err != nil {
			return err
		}
		sheets = append(sheets, h.table)
	}
	if err := h.requireColumns(sheets...); err != nil {
		return err
	}
	if err := h.readDegrees(ctx); err != nil {
		return err
	}
	return h.readStatuses(continuing)
}

func (h *history) findVisits() error {
	all, terms, err := h.readTerms(h.records)
	if err != nil {
		return err
	}
	id, err := idOf(h.records, h.spec.ID)
	if err != nil {
		return err
	}
	rowKey, err := keyOf(h.records, h.spec.RowKey)
	if err != nil {
		return err
	}
	byVisit := append(slices.Clone(id), Attribute{Name: h.spec.Term, Codes: terms, Levels: all.names})
	byRecord := slices.Concat(byVisit, rowKey)
	h.all, h.order = all, byRecord.order()
	if err := byRecord.unique(h.records, h.order, rowKeyCure); err != nil {
		return err
	}
	studentAt := id.groups(h.order)
	h.visitAt, h.keys = firsts(byVisit.groups(h.order)), keysOf(id, h.order, studentAt)
	visitTerms := dataset.Gather(terms, dataset.Gather(h.order, h.visitAt))
	places, err := h.separateMinorTerms(visitTerms)
	if err != nil {
		return err
	}
	h.visits = dataset.Gather(places, visitTerms)
	for v, at := range h.visitAt {
		number := studentAt[at]
		if int(number) == len(h.students) {
			h.students = append(h.students, student{row: -1, first: int32(v), degree: never})
		}
		h.visits[v].student, h.students[number].last = number, int32(v)
	}
	stays := make([]stay, len(h.visits))
	for v, visit := range h.visits {
		stays[v] = stay{visit.student, visitTerms[v]}
	}
	return h.requireSeasonOrder(h.records, h.all, stays, func(term int32) bool { return places[term].minor })
}

// join reads the rows of the student table whose students have records.
func (h *history) join(ctx context.Context, path string) error {
	keys, id, err := h.readKeys(ctx, path)
	if err != nil {
		return err
	}
	if err := id.unique(keys, id.order(), ", since a student table has one row per student"); err != nil {
		return err
	}
	numbers := make(map[string]int32, len(h.keys))
	for number, key := range h.keys {
		numbers[key] = int32(number)
	}
	kept := make([]bool, keys.Rows)
	for row := range kept {
		if number, ok := numbers[id.text(int32(row))]; ok {
			kept[row], h.students[number].row = true, int32(len(h.tableStudents))
			h.tableStudents = append(h.tableStudents, number)
		}
	}
	for _, s := range h.students {
		// Only a newcomer may be missing: anybody else's degree would be missing too.
		if s.row < 0 && (h.visits[s.first].term < h.regular.last() || len(h.tableStudents) == 0) {
			return badinput.Errorf("%s: the student has no row in %s; add it, and check that both files spell ids alike, leading zeros included",
				h.records.where(int(h.record(s.first))), keys.Name)
		}
	}
	h.table, err = h.read(ctx, path, func(row int) bool { return kept[row] })
	return err
}

// record returns a visit's first record.
func (h *history) record(v int32) int32 { return h.order[h.visitAt[v]] }

// locate returns a column of either file, and each visit's row in it.
func (h *history) locate(name string, visits []int32) (*table.Column, []int32) {
	rows := make([]int32, len(visits))
	column := h.records.find(name)
	for i, v := range visits {
		if rows[i] = h.record(v); column == nil {
			rows[i] = h.students[h.visits[v].student].row
		}
	}
	if column == nil && h.table != nil {
		column = h.table.find(name)
	}
	return column, rows
}

// holder returns the file that has a column, and the student of each of its rows.
func (h *history) holder(name string) (s *sheet, students []int32) {
	switch {
	case name == "":
	case h.records.find(name) != nil:
		return h.records, h.recordStudents()
	case h.table != nil && h.table.find(name) != nil:
		return h.table, h.tableStudents
	}
	return nil, nil
}

func (h *history) recordStudents() []int32 {
	students := make([]int32, len(h.order))
	for v, visit := range h.visits {
		for _, row := range h.recordsOf(v) {
			students[row] = visit.student
		}
	}
	return students
}

func (h *history) recordsOf(v int) []int32 {
	if v+1 < len(h.visitAt) {
		return h.order[h.visitAt[v]:h.visitAt[v+1]]
	}
	return h.order[h.visitAt[v]:]
}

func (h *history) chooseAllVariables() {
	h.chooseVariables(sortedColumns(h.records), h.recordStudents(), false)
	if h.table != nil {
		own := slices.DeleteFunc(sortedColumns(h.table), func(c *table.Column) bool { return h.records.find(c.Name) != nil })
		h.chooseVariables(own, dataset.AllRows(h.table.Rows), true)
	}
}
