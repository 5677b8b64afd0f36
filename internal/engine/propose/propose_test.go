package propose_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/propose"
	"github.com/dropout-operator/dropout-operator/internal/publicdata"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

// files are CSV files without quotes, by name.
type files map[string][]byte

func (f files) open(_ context.Context, path string) ([]table.File, error) {
	return []table.File{table.Bytes(path, f[path])}, nil
}

type record = map[string]string

// edit passes each row of a file through change, which may add and delete columns.
func (f files) edit(name string, change func(row int, r record)) files {
	lines := strings.Split(strings.TrimSpace(string(f[name])), "\n")
	columns := strings.Split(lines[0], ",")
	for row, line := range lines[1:] {
		r := record{}
		for i, cell := range strings.Split(line, ",") {
			r[columns[i]] = cell
		}
		change(row, r)
		header, cells := slices.Sorted(maps.Keys(r)), []string{}
		for _, column := range header {
			cells = append(cells, r[column])
		}
		lines[0], lines[row+1] = strings.Join(header, ","), strings.Join(cells, ",")
	}
	edited := maps.Clone(f)
	edited[name] = []byte(strings.Join(lines, "\n"))
	return edited
}

func university() files {
	generated, _ := synthetic.University(800, 1)
	return generated
}

var history = spec.Cohort{Path: "terms.csv", History: &spec.History{Students: "students.csv"}}

// choosing answers each question whose text holds a key with the options that begin with its values.
func choosing(answers map[string][]string) propose.Asker {
	return func(q propose.Question) (chosen []int, answered bool) {
		for part, wanted := range answers {
			for i, o := range q.Options {
				if strings.Contains(q.Text, part) && slices.ContainsFunc(wanted, func(start string) bool { return strings.HasPrefix(o.Name, start) }) {
					chosen = append(chosen, i)
				}
			}
		}
		return chosen, chosen != nil
	}
}

func (f files) propose(t *testing.T, given spec.Cohort, answers map[string][]string) spec.Cohort {
	t.Helper()
	s, _, err := propose.Cohort(t.Context(), f.open, given, choosing(answers))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wantGaps(t *testing.T, s spec.Cohort, fields ...string) {
	t.Helper()
	if !slices.EqualFunc(s.Gaps, fields, func(gap spec.Gap, field string) bool { return gap.Field == field }) {
		t.Errorf("want the gaps %q, got %q", fields, s.Gaps)
	}
}

func TestAHistoryNeedsNoAnswerAndLearnsFromNothingPersonal(t *testing.T) {
	advisers := []string{"Ana Lima", "Bo Chen", "Cy Diaz", "Di Evans", "Ed Fox", "Flo Gray", "Gus Hill"}
	f := university().edit("students.csv", func(row int, r record) {
		r["e-mail"], r["x1"], r["x2"] = r["student_id"]+"@example.edu", strconv.Itoa(1+row%5), fmt.Sprintf("2003-%02d-%02d", 1+row%12, 1+row%25)
		r["x4"] = strconv.Itoa(17 + row%7*(row%6))
	}).edit("terms.csv", func(row int, r record) { r["x3"], r["tutor"] = advisers[row%7], "T"+strconv.Itoa(row%9) })
	_, want := synthetic.University(1, 1)
	want.Carry = []string{"e-mail"}
	want.Include = []string{"credits_attempted", "credits_earned", "fees_overdue", "gpa", "library_visits", "programme", "standing", "entrance_score"}
	equal(t, "spec", f.propose(t, history, nil), want)

	told := f.propose(t, history, map[string][]string{"protected traits": {"gender", "x1"}, "may be learned from": {"gpa", "admission"}})
	equal(t, "as told", [][]string{told.Protected, told.Include}, [][]string{{"gender", "x1"}, {"gpa", "admission"}})
}

func TestDegreesAreFoundInAnySpellingAndAmongLookalikes(t *testing.T) {
	term := regexp.MustCompile(`(20\d\d)-([12])\b`)
	respell := func(text []byte, first, second string) []byte {
		return term.ReplaceAllFunc(text, func(name []byte) []byte {
			year, _ := strconv.Atoi(string(name[:4]))
			return fmt.Appendf(nil, map[byte]string{'1': first, '2': second}[name[5]], year, (year+1)%100)
		})
	}
	f := university().edit("students.csv", func(row int, r record) {
		r["expected_graduation"], r["prior_degree"] = fmt.Sprintf("%d-1", 2019+row%9), ""
		if row%3 == 0 {
			r["prior_degree"] = fmt.Sprintf("%d-2", 2008+row%7)
		}
	})
	for _, c := range [][4]string{
		{"SS %[1]d", "WS %d/%02d", "SS %[1]d", "WS %d/%02d"},
		{"Spring %[1]d", "Fall %[1]d", "%[1]d-05-20", "%[1]d-12-18"},
		{"%[1]d10", "%[1]d20", "%[1]d10", "%[1]d20"},
	} {
		s := files{"terms.csv": respell(f["terms.csv"], c[0], c[1]), "students.csv": respell(f["students.csv"], c[2], c[3])}.propose(t, history, nil)
		wantGaps(t, s)
		equal(t, c[0], []string{s.Term, s.Outcome.DegreeTerm}, []string{"term", "degree_term"})
	}

	winters := files{"terms.csv": respell(f["terms.csv"], "Winter %[1]d", "Fall %[1]d"), "students.csv": respell(f["students.csv"], "Winter %[1]d", "Fall %[1]d")}
	wantGaps(t, winters.propose(t, history, nil), "calendar.seasons")
	s := winters.propose(t, history, map[string][]string{"comes first": {"winter"}})
	wantGaps(t, s)
	equal(t, "seasons", s.Calendar.Seasons, []string{"winter", "fall"})
}

func TestAColumnThatEndsRecordsIsADegreeOnlyOnTheUsersWord(t *testing.T) {
	f := university().edit("students.csv", func(_ int, r record) { r["exit_term"] = r["degree_term"]; delete(r, "degree_term") })
	wantGaps(t, f.propose(t, history, nil), "outcome.column")
	equal(t, "a degree", f.propose(t, history, map[string][]string{"whether a student left": {"None"}, "degree?": {"exit_term"}}).Outcome, spec.Outcome{DegreeTerm: "exit_term"})
	equal(t, "no degrees", f.propose(t, history, map[string][]string{"whether a student left": {"None"}, "degree?": {"None"}}).Outcome, spec.Outcome{NoGraduates: true})
}

func TestAFinalStatusIsToldFromATermsOutcome(t *testing.T) {
	generated, _ := synthetic.School(600, 1)
	s := files(generated).propose(t, spec.Cohort{Path: "network.csv"}, nil)
	equal(t, "by term", []any{s.Term, s.History == nil, s.Outcome.Dropout, len(s.Gaps)}, []any{"year", true, []string{"yes"}, 0})

	status := map[string]string{}
	f := university().edit("terms.csv", func(_ int, r record) {
		status[r["student_id"]] = map[bool]string{true: "Enrolled", false: "Withdrawn"}[r["term"] == "2024-2"]
	}).edit("students.csv", func(row int, r record) {
		if r["degree_term"] != "" {
			status[r["student_id"]] = "Graduated"
		} else if row%40 < 2 {
			status[r["student_id"]] = []string{"Deceased", "Military"}[row%40]
		}
	}).edit("terms.csv", func(_ int, r record) { r["status"] = status[r["student_id"]] })
	s = f.propose(t, spec.Cohort{Path: "terms.csv"}, map[string][]string{
		"whether a student left": {"status"}, `"Withdrawn"`: {"dropout"}, `"Graduated"`: {"stayed"}, `"Enrolled"`: {"unresolved"}, `"Deceased"`: {"excused"}, `"Military"`: {"away"},
	})
	wantGaps(t, s)
	equal(t, "history", s.History, &spec.History{})
	equal(t, "outcome", s.Outcome, spec.Outcome{
		Column: "status", Dropout: []string{"Withdrawn"}, Stayed: []string{"Graduated"}, Unresolved: []string{"Enrolled"}, Excused: []string{"Deceased"}, Away: []string{"Military"},
	})
}

func TestAColumnThatGivesTheOutcomeAwayIsLeftOutOrAskedAbout(t *testing.T) {
	generated, _ := synthetic.Flat(600, 2, 1)
	f := files(generated).edit("cohort.csv", func(row int, r record) {
		r["refund"] = fmt.Sprintf("%d.%02d", 100*strings.Count(r["status"], "dropout"), row%97)
	})
	s := f.propose(t, spec.Cohort{Path: "cohort.csv"}, nil)
	wantGaps(t, s)
	equal(t, "learned from", s.Include, []string{"x01", "x02"})
	wantGaps(t, f.propose(t, spec.Cohort{Path: "cohort.csv", Include: []string{"x01", "refund"}}, nil), "include")
}

func TestAStatusBesideDegreesIsAskedAbout(t *testing.T) {
	f := university().edit("students.csv", func(row int, r record) { r["flag"] = map[bool]string{true: "Deceased", false: "Regular"}[row%25 == 0] })
	wantGaps(t, f.propose(t, history, nil), "outcome.column")
	s := f.propose(t, history, map[string][]string{"has gone": {"Yes"}, `"Deceased"`: {"excused"}, `"Regular"`: {"unresolved"}})
	wantGaps(t, s)
	equal(t, "outcome", s.Outcome, spec.Outcome{Column: "flag", DegreeTerm: "degree_term", Unresolved: []string{"Regular"}, Excused: []string{"Deceased"}})
	s = f.propose(t, history, map[string][]string{"has gone": {"No"}})
	wantGaps(t, s)
	equal(t, "checks", s.Checks, &spec.Checks{AllowColumns: []string{"flag"}})
}

func TestOneBadTermIsPointedOutAndDoesNotChangeTheShape(t *testing.T) {
	generated, _ := synthetic.School(600, 1)
	for _, cell := range []string{"", "TBD"} {
		s := files(generated).edit("network.csv", func(row int, r record) {
			r["x"] = map[bool]string{true: cell, false: r["year"]}[row == 7]
			delete(r, "year")
		}).propose(t, spec.Cohort{Path: "network.csv"}, nil)
		if s.Term != "x" || len(s.Gaps) != 1 || !strings.Contains(s.Gaps[0].Question, "line 9") {
			t.Errorf("with %q the term is %q, and the gaps are %q", cell, s.Term, s.Gaps)
		}
	}
}

func TestANumberWithinASchoolIsNotTakenForOnePupil(t *testing.T) {
	generated, _ := synthetic.Flat(600, 3, 1)
	f := files(generated).edit("cohort.csv", func(row int, r record) {
		r["student_id"], r["school"] = strconv.Itoa(1+row/4), "school "+string(rune('A'+row%4))
	})
	wantGaps(t, f.propose(t, spec.Cohort{Path: "cohort.csv"}, map[string][]string{"the term of each row": {"None"}}), "rowKey")
	wantGaps(t, f.propose(t, spec.Cohort{Path: "cohort.csv", ID: []string{"school", "student_id"}}, nil))
}

func TestARowKeyIsFoundAmongColumnsThatOnlyHaveManyValues(t *testing.T) {
	dice, text := rand.New(rand.NewPCG(1, 2)), []byte("student_id,term,subject,number,mark,room,seat,sex,dropout\n")
	for visit := range 1200 {
		// Students take several courses of one subject, and of one number: either alone is worse than chance.
		subject, number := dice.IntN(20), dice.IntN(20)
		for _, course := range dice.Perm(6)[:4] {
			text = fmt.Appendf(text, "S%03d,%d-1,s%d,%d,%d,%d,%d,%d,%d\n", visit/4, 2020+visit%4, subject+course%2, 100+number+course/2,
				dice.IntN(100), dice.IntN(300), dice.IntN(40), visit/4%2, min(1, visit%28)^1)
		}
	}
	equal(t, "row key", files{"courses.csv": text}.propose(t, spec.Cohort{Path: "courses.csv"}, nil).RowKey, []string{"subject", "number"})
}

func TestSmallNumbersAreNotJoinedToARowCounter(t *testing.T) {
	number := func(id string) string { return strings.TrimLeft(id, "U0") }
	f := university().edit("terms.csv", func(_ int, r record) { r["student_id"] = number(r["student_id"]) }).edit("students.csv", func(row int, r record) {
		r["key"], r["line"] = number(r["student_id"]), strconv.Itoa(800-row)
		delete(r, "student_id")
	})
	if s := f.propose(t, history, nil); len(s.Gaps) == 0 || s.Gaps[0].Field != "history.id" {
		t.Errorf("got the gaps %q", s.Gaps)
	}
	s := f.propose(t, history, map[string][]string{"holds the ids": {"key"}})
	wantGaps(t, s)
	equal(t, "id", s.History.ID, []string{"key"})
}

func TestGapsAndNotesHoldNoStudentsValue(t *testing.T) {
	generated, _ := synthetic.Flat(300, 3, 1)
	f := files(generated).edit("cohort.csv", func(row int, r record) {
		if r["student_id"] = "SECRET" + strconv.Itoa(max(1, row)); row == 5 {
			r["x01"] = "secret"
		}
	})
	s, notes, err := propose.Cohort(t.Context(), f.open, spec.Cohort{Path: "cohort.csv"}, choosing(nil))
	wantGaps(t, s, "rowKey", "missing")
	if written := fmt.Sprint(s, notes); err != nil || strings.Contains(strings.ToLower(written), "secret") {
		t.Errorf("got %v and %s", err, written)
	}
}

func TestPublicRecords(t *testing.T) {
	read := func(folder string, names ...string) files {
		f := files{}
		for _, name := range names {
			data, err := os.ReadFile(filepath.Join(publicdata.Path(t, folder), name))
			if f[name] = data; err != nil {
				t.Fatal(err)
			}
		}
		return f
	}
	s := read("midfield-j", "terms.parquet", "students.parquet").propose(t, spec.Cohort{Path: "terms.parquet", History: &spec.History{Students: "students.parquet"}}, nil)
	wantGaps(t, s)
	equal(t, "midfield", [][]string{s.ID, {s.Term, s.Outcome.DegreeTerm}, s.Categorical, s.Protected},
		[][]string{{"mcid"}, {"term", "term_degree"}, {"cip6"}, {"race", "sex", "age_desc", "us_citizen"}})

	s = read("oulad", "day60.csv").propose(t, spec.Cohort{Path: "day60.csv"}, nil)
	wantGaps(t, s, "outcome.column")
	equal(t, "oulad", slices.Concat(s.ID, []string{s.Term}, s.RowKey), []string{"id_student", "code_presentation", "code_module"})

	s = read("uci-697", "data.csv").propose(t, spec.Cohort{Path: "data.csv"}, nil)
	wantGaps(t, s)
	equal(t, "uci", []any{s.ID, s.Outcome.Column, s.Outcome.Unresolved}, []any{[]string(nil), "Target", []string{"Enrolled"}})
}

func TestAnEmptyColumnIsLeftOutWithANote(t *testing.T) {
	f := university().edit("students.csv", func(_ int, r record) { r["act"] = "" })
	s, notes, err := propose.Cohort(t.Context(), f.open, history, choosing(nil))
	if err != nil {
		t.Fatal(err)
	}
	if slices.Contains(s.Include, "act") || !strings.Contains(fmt.Sprint(notes), `they are empty: "act"`) {
		t.Errorf("include is %q, with the notes %q", s.Include, notes)
	}
}
