package main

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var exports = flag.Int("exports", 36, "how many generated exports init is tried on")

// export is invented records under a registrar's own names, codes and order, and the truth about them.
type export struct {
	*rand.Rand
	// names holds each column's header, by what it really is.
	names map[string]string
	files map[string][]map[string]string
	// risks holds the true log-odds of leaving of each enrolled student, by id.
	risks map[string]float64
	// answers are the flags that answer a gap, by its field.
	answers map[string][]string
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// coding is a way to write an outcome: its header, then left, stayed and enrolled.
type coding struct{ header, left, stayed, enrolled string }

var codings = []coding{
	{"dropout", "1", "0", ""}, {"dropped_out", "Y", "N", ""}, {"Evasão", "Sim", "Não", ""}, {"dropout", "2", "1", "0"}, {"dropout", "1", "2", ""},
	{"Retained", "0", "1", ""}, {"not_dropout", "No", "Yes", ""}, {"target", "0", "1", ""}, {"status", "Dropout", "Graduate", "Enrolled"},
	{"x9", "Withdrawn", "Graduated", "Enrolled"}, {"Situação", "CANCELADO", "FORMADO", "REGULAR"}, {"Status", "Dropout", "Graduate", "Active"},
}

func newExport(seed uint64) *export {
	e := &export{Rand: rand.New(rand.NewPCG(seed, 17)), names: map[string]string{}, files: map[string][]map[string]string{}, risks: map[string]float64{}}
	headers := map[string][]string{
		"id": {"student_id", "MATRICULA", "Studentnummer", "ID", "Kennung"}, "person": {"PersonNo", "student_id", "key"}, "counter": {"ID", "id", "row", "Nr"},
		"term": {"term", "PERIODO", "when"}, "entry": {"entry_term", "Cohort", "year"}, "course": {"course", "MATERIA"}, "mark": {"gpa", "Nota"},
		"score": {"score", "absences"}, "race": {"race", "Cor", "Herkunft"}, "adviser": {"Advisor", "Betreuung"}, "grant": {"Grant Status", "result"},
		"degree": {"degree_term", "Abschlusssemester", "finished"}, "withdrawal": {"withdrawal_term", "end_term"}, "expected": {"expected_graduation", "degree_plan"},
	}
	for i, column := range slices.Sorted(maps.Keys(headers)) {
		name := pick(e.Rand, append(headers[column], "v"+strconv.Itoa(i))...)
		if column == "counter" || column == "id" {
			name = strings.Replace(name, "ID", pick(e.Rand, "ID", "Id "+column), 1)
		}
		e.names[column] = name
	}
	if strings.EqualFold(e.names["id"], e.names["counter"]) {
		e.names["counter"] = "Line"
	}
	outcome := pick(e.Rand, codings...)
	e.names["outcome"] = outcome.header
	e.answers = map[string][]string{
		"id": {"--id", e.names["id"]}, "history.id": {"--students-id", e.names["person"]}, "term": {"--term", e.names["term"]},
		"rowKey": {"--row-key", e.names["course"]}, "outcome.column": {"--label", outcome.header},
		"outcome.dropout": {"--dropout", outcome.left, "--stayed", outcome.stayed, "--unresolved", outcome.enrolled},
	}
	shape := []string{"flat", "by term", "history"}[seed%3]
	switch shape {
	case "flat":
		e.answers["term"] = e.answers["rowKey"]
	case "history":
		e.answers["outcome.column"] = []string{"--degree-term", e.names["degree"]}
	}
	e.enrol(shape, outcome)
	return e
}

// enrol invents the students. Their marks and their race decide who leaves.
func (e *export) enrol(shape string, outcome coding) {
	const students, terms = 900, 12
	var (
		idForm, firstID = pick(e.Rand, "S%05d", "%d", "%07d"), pick(e.Rand, 1, 5001, 20230001)
		spelling        = pick(e.Rand, []string{"%d-1", "%d-2"}, []string{"%d.1", "%d.2"}, []string{"Spring %d", "Fall %d"}, []string{"%d10", "%d20"})
		races           = pick(e.Rand, []string{"Branca", "Parda", "Preta"}, []string{"1", "2", "3"}, []string{"0", "1", "1"})
		courses         = pick(e.Rand, 1, 1, 3)
	)
	name := func(term int) string { return fmt.Sprintf(spelling[term%2], 2015+term/2) }
	for i := range students {
		id, race, entry, ability := fmt.Sprintf(idForm, firstID+i), e.IntN(3), e.IntN(terms), e.NormFloat64()
		student := map[string]string{
			"race": races[race], "entry": name(entry), "score": strconv.Itoa(40 + e.IntN(60)), "grant": pick(e.Rand, "0", "1", ""),
			"adviser": pick(e.Rand, "Ana Lima", "Bo Chen", "Cy Diaz", "Di Evans", "Ed Fox", "Flo Gray"),
		}
		if shape == "history" {
			student["degree"], student["withdrawal"] = "", ""
		}
		for term, gone := entry, false; term < terms && !gone; term++ {
			mark := ability + 0.5*e.NormFloat64()
			risk := -1.6 - 1.3*mark + 0.2*float64(race)
			left, graduated, now := e.Float64() < 1/(1+math.Exp(-risk)), term-entry == 5, term == terms-1
			if shape == "flat" {
				now = e.IntN(5) == 0
			}
			status := map[bool]string{true: outcome.left, false: outcome.stayed}[left]
			if now && (shape != "history" || !graduated) {
				status, e.risks[id] = outcome.enrolled, risk
			}
			for _, course := range e.Perm(8)[:courses] {
				row := map[string]string{"id": id, "mark": fmt.Sprintf("%.2f", 6+mark+0.1*e.NormFloat64())}
				if courses > 1 {
					row["course"] = "M" + strconv.Itoa(course)
				}
				if shape != "flat" {
					row["term"] = name(term)
				}
				if shape != "history" {
					row["outcome"] = status
					maps.Copy(row, student)
				}
				e.files["records.csv"] = append(e.files["records.csv"], row)
			}
			if gone = left || graduated || shape == "flat"; shape == "history" && graduated {
				student["degree"] = name(term)
			} else if shape == "history" && left && !now {
				student["withdrawal"] = name(term)
			}
		}
		if shape == "history" {
			student["person"], student["expected"] = id, name(entry+5)
			e.files["students.csv"] = append(e.files["students.csv"], student)
		}
	}
}

// save writes the files with some of the idle columns, and their rows and columns shuffled.
func (e *export) save() map[string][]byte {
	saved := map[string][]byte{}
	for _, file := range slices.Sorted(maps.Keys(e.files)) {
		rows := e.files[file]
		columns := slices.DeleteFunc(append(slices.Sorted(maps.Keys(rows[0])), "counter"), func(column string) bool {
			return slices.Contains([]string{"counter", "entry", "score", "grant", "adviser", "withdrawal", "expected"}, column) && e.IntN(3) == 0
		})
		e.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		e.Shuffle(len(columns), func(i, j int) { columns[i], columns[j] = columns[j], columns[i] })
		for i, row := range slices.Concat([]map[string]string{e.names}, rows) {
			var cells []string
			for _, column := range columns {
				if column == "counter" && i > 0 {
					row[column] = strconv.Itoa(i)
				}
				cells = append(cells, row[column])
			}
			saved[file] = fmt.Appendln(saved[file], strings.Join(cells, ","))
		}
	}
	return saved
}

// judge runs a manifest without gaps, and compares its list with the truth. A hold is no excuse.
func (e *export) judge(t *testing.T, p proposal) {
	t.Helper()
	manifest, scores := p.score(t)
	for _, column := range learnedFrom(manifest) {
		if !slices.Contains([]string{e.names["mark"], e.names["score"], e.names["course"]}, column) {
			t.Errorf("%q is learned from; the columns are %v", column, e.names)
		}
	}
	var ranked []string
	for _, row := range scores {
		if id := row[e.names["id"]]; !slices.Contains(ranked, id) {
			ranked = append(ranked, id)
		}
	}
	same(t, "roster", slices.Sorted(slices.Values(ranked)), slices.Sorted(maps.Keys(e.risks)))
	truth := slices.SortedFunc(maps.Keys(e.risks), func(a, b string) int { return cmp.Compare(e.risks[b], e.risks[a]) })
	top := len(ranked) / 4
	if astray := slices.DeleteFunc(slices.Clone(ranked[:top]), func(id string) bool { return slices.Index(truth, id) < 2*top }); len(astray) > top/10 {
		t.Errorf("%d of the top quarter's %d students are in the safer half", len(astray), top)
	}
}

// Unaided, init gives the right list or a question. With the flags that its questions name, it gives
// the right list.
func TestInitGivesTheRightListOrAQuestion(t *testing.T) {
	unaided := 0
	for seed := range uint64(*exports) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			e := newExport(seed)
			folder, args := folderOf(t, e.save()), []string{"records.csv"}
			if len(e.files) > 1 {
				args = append(args, "--students", "students.csv")
			}
			p := initIn(t, folder, args...)
			if len(p.Gaps) == 0 {
				unaided++
			}
			for len(p.Gaps) > 0 {
				dropout(t, exitBadInput, p.command("run", "--out", t.TempDir())...)
				answer, known := e.answers[p.Gaps[0].Field]
				if !known {
					t.Fatalf("after %q, with the columns %v: %s", args, e.names, p.said)
				}
				delete(e.answers, p.Gaps[0].Field)
				args = append(args, answer...)
				p = initIn(t, folder, args...)
			}
			e.judge(t, p)
		})
	}
	t.Logf("%d of %d exports needed no answer", unaided, *exports)
	if unaided < *exports/8 {
		t.Error("asking about nearly everything is no help")
	}
}
