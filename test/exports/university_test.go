package exports_test

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/publicdata"
)

// record is a row by column. An empty cell is absent.
type record map[string]string

func read(t *testing.T, path string) (rows []record) {
	t.Helper()
	data, err := os.ReadFile(publicdata.Path(t, path))
	if err != nil {
		t.Fatal(err)
	}
	file, err := table.Read(t.Context(), []table.File{table.Bytes(path, data)}, table.Options{Verbatim: []string{"mcid", "term", "term_degree"}})
	if err != nil {
		t.Fatal(err)
	}
	rows = make([]record, file.Rows)
	for row := range rows {
		rows[row] = record{}
		for _, c := range file.Columns {
			rows[row][c.Name] = c.Text(row)
		}
	}
	return rows
}

// rewritten returns copies of the rows, changed, without those that change does not keep.
func rewritten(rows []record, change func(r record) (keep bool)) (kept []record) {
	for _, row := range rows {
		if r := maps.Clone(row); change(r) {
			kept = append(kept, r)
		}
	}
	return kept
}

func sheet(rows []record) []byte {
	s := table.Sheet{Header: slices.Sorted(maps.Keys(rows[0]))}
	for _, r := range rows {
		var cells []string
		for _, name := range s.Header {
			cells = append(cells, r[name])
		}
		s.Rows = append(s.Rows, cells)
	}
	return s.CSV()
}

// university is the records as they stood when a term ended, and what then happened.
type university struct {
	term, next                 string
	terms, students, nextTerms []record
	last                       map[string]record // each student's last record
	gone                       map[string]bool   // absent, and without a degree
	left                       map[string]bool   // of the term's students who had no degree
	random                     *rand.Rand
}

// asOf cuts the records at a term, which two regular terms follow.
func asOf(t *testing.T, folder, term, next, horizon string) *university {
	t.Helper()
	u := &university{term: term, next: next, last: map[string]record{}, gone: map[string]bool{}, left: map[string]bool{}, random: rand.New(rand.NewPCG(1, 2))}
	returned := map[string]bool{}
	for _, r := range read(t, folder+"/terms.parquet") {
		switch id := r["mcid"]; {
		case r["term"] <= term:
			u.terms = append(u.terms, r)
			if r["term"] > u.last[id]["term"] {
				u.last[id] = r
			}
		case r["term"] == next:
			u.nextTerms, returned[id] = append(u.nextTerms, r), true
		case r["term"] == horizon:
			returned[id] = true
		}
	}
	u.students = rewritten(read(t, folder+"/students.parquet"), func(r record) bool {
		id, degree := r["mcid"], cmp.Or(r["term_degree"], "never")
		if degree > term {
			r["term_degree"], u.gone[id] = "", u.last[id]["term"] < term
			u.left[id] = u.last[id]["term"] == term && !returned[id] && degree > horizon
		}
		return u.last[id] != nil
	})
	maps.DeleteFunc(u.left, func(_ string, left bool) bool { return !left })
	return u
}

func (u *university) some(share float64) bool { return u.random.Float64() < share }

// withColumn adds a column to the student table.
func (u *university) withColumn(name string, value func(id string) string) []record {
	return rewritten(u.students, func(r record) bool {
		r[name] = value(r["mcid"])
		return true
	})
}

// registering takes a share of some records for registrations, which have no results yet.
func (u *university) registering(rows []record, term string, share float64) []record {
	return rewritten(rows, func(r record) bool {
		if r["term"] != term {
			return true
		}
		r["gpa_term"], r["hours_term"], r["gpa_cumul"], r["hours_cumul"], r["standing"] = "", "", "", "", ""
		return u.last[r["mcid"]] != nil && u.some(share)
	})
}
