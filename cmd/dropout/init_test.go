package main

import (
	"bytes"
	"encoding/csv"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

// proposal is a manifest that init wrote for the files in a folder.
type proposal struct {
	spec.Cohort
	folder, manifest string
	// said is what init printed beside it.
	said string
}

// initIn runs init on a folder's files, which the arguments name without it.
func initIn(t *testing.T, folder string, args ...string) proposal {
	t.Helper()
	args = slices.Clone(args)
	for i, arg := range args {
		if strings.HasSuffix(arg, ".csv") {
			args[i] = filepath.Join(folder, arg)
		}
	}
	manifest, said := dropout(t, exitDone, append([]string{"init"}, args...)...)
	return proposal{cohortOf(t, manifest), folder, write(t, filepath.Join(t.TempDir(), "selection.yaml"), []byte(manifest)), said}
}

func cohortOf(t *testing.T, manifest string) spec.Cohort {
	t.Helper()
	var selection v1alpha1.DropoutSelection
	if err := yaml.UnmarshalStrict([]byte(manifest), &selection); err != nil {
		t.Fatalf("%v:\n%s", err, manifest)
	}
	return selection.Spec.Cohort
}

func folderOf(t *testing.T, files map[string][]byte) string {
	t.Helper()
	folder := t.TempDir()
	for name, data := range files {
		write(t, filepath.Join(folder, name), data)
	}
	return folder
}

func (p proposal) command(name string, more ...string) []string {
	return append([]string{name, "-f", p.manifest, "--source", p.folder, "--learners", "lasso"}, more...)
}

// wantGaps also makes sure that check and run refuse each gap by name.
func (p proposal) wantGaps(t *testing.T, fields ...string) {
	t.Helper()
	var open []string
	for _, gap := range p.Gaps {
		open = append(open, gap.Field)
	}
	same(t, "gaps", open, fields)
	for _, command := range [][]string{p.command("check"), p.command("run", "--out", t.TempDir())} {
		_, refusal := dropout(t, exitBadInput, command...)
		for _, field := range fields {
			wantAll(t, refusal, "cohort."+field+" is still open")
		}
	}
}

func (p proposal) wantFit(t *testing.T) {
	t.Helper()
	checked, _ := dropout(t, exitDone, p.command("check")...)
	wantAll(t, checked, "fit to run")
}

// attempt runs a command line that may fail, and returns all that it printed.
func attempt(t *testing.T, args ...string) (code int, printed string) {
	var out bytes.Buffer
	return execute(t.Context(), args, &out, &out), out.String()
}

// score returns a run's manifest and the rows of its scores.csv, the highest risk first, be it held or not.
func (p proposal) score(t *testing.T) (ledger.Manifest, []map[string]string) {
	t.Helper()
	out := t.TempDir()
	_, printed := attempt(t, p.command("run", "--out", out)...)
	runs, _ := filepath.Glob(filepath.Join(out, "default", "students", "runs", "*"))
	if len(runs) != 1 {
		t.Fatal(printed)
	}
	return manifestOf(t, read(t, runs[0], "manifest.json")), rowsOf(t, read(t, runs[0], "scores.csv"))
}

func (p proposal) publish(t *testing.T) (ledger.Manifest, []map[string]string) {
	t.Helper()
	manifest, scores := p.score(t)
	if holds := manifest.Holds(); len(holds) > 0 {
		t.Errorf("held: %v", holds)
	}
	return manifest, scores
}

func rowsOf(t *testing.T, text string) (rows []map[string]string) {
	t.Helper()
	lines, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(text, "\ufeff"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, name := range lines[0] {
			row[name] = line[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func learnedFrom(manifest ledger.Manifest) (names []string) {
	for _, column := range manifest.Cohort.Columns {
		if column.Role == "feature" {
			names = append(names, column.Name)
		}
	}
	slices.Sort(names)
	return names
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// smallCases has the right result for each folder under testdata/small.
var smallCases = map[string]func(t *testing.T, folder string){
	"course-file-two-column-key": func(t *testing.T, folder string) {
		p := initIn(t, folder, "courses.csv", "--students", "students.csv")
		same(t, "key", slices.Concat(p.ID, []string{p.Term, p.Calendar.SeasonColumn}, p.RowKey), []string{"Student GUID", "Academic Year", "Academic Term", "Subject", "Number"})
		p.publish(t)
	},
	"entry-term-false-hold": func(t *testing.T, folder string) {
		for _, flags := range [][]string{nil, {"--term", "term"}} {
			manifest, _ := initIn(t, folder, append(flags, "cohort.csv")...).publish(t)
			same(t, "roster", []any{manifest.Cohort.RosterTerm, manifest.List.Roster}, []any{"2022.2", 120})
		}
		initIn(t, folder, "cohort.csv", "--include", "gpa,entry_term").publish(t)
	},
	"entry-year-survivorship": func(t *testing.T, folder string) {
		manifest, scores := initIn(t, folder, "cohort.csv").publish(t)
		same(t, "learned from", learnedFrom(manifest), []string{"entrance_score"})
		same(t, "roster", len(scores), len(rowsOf(t, read(t, folder, "truth.csv"))))
	},
	"id-named-differently": func(t *testing.T, folder string) {
		p := initIn(t, folder, "terms.csv", "--students", "students.csv")
		same(t, "ids", [][]string{p.ID, p.History.ID}, [][]string{{"Student_ID"}, {"PersonNo"}})
		p.publish(t)
	},
	"init-dead-end": func(t *testing.T, folder string) {
		initIn(t, folder, "returned.csv").wantGaps(t, "outcome.column")
		p := initIn(t, folder, "returned.csv", "--id", "student_id", "--label", "came_back_year2", "--dropout", "0")
		same(t, "outcome", p.Outcome, spec.Outcome{Column: "came_back_year2", Dropout: []string{"0"}, Stayed: []string{"1"}})
		p.wantFit(t)
	},
	"lost-decimal-point": func(t *testing.T, folder string) {
		p := initIn(t, folder, "cohort.csv")
		code, printed := attempt(t, p.command("run", "--out", t.TempDir())...)
		wantAll(t, p.said+printed, `"grade"`)
		if code == exitDone {
			t.Error("the list was published")
		}
	},
	"no-degree-column": func(t *testing.T, folder string) {
		_, refusal := dropout(t, exitBadInput, "check", "-f", filepath.Join(folder, "selection.yaml"), "--source", folder)
		wantAll(t, refusal, "cohort.outcome.noGraduates")
		initIn(t, folder, "terms.csv").wantGaps(t, "outcome.column")
		p := initIn(t, folder, "terms.csv", "--no-graduates")
		p.wantFit(t)
		p.manifest = write(t, p.manifest, []byte(strings.Replace(read(t, folder, "selection.yaml"), "absentTerms: 1", "absentTerms: 1, noGraduates: true", 1)))
		p.wantFit(t)
	},
	"one-bad-column-at-a-time": func(t *testing.T, folder string) {
		_, refusal := dropout(t, exitBadInput, "check", filepath.Join(folder, "word.csv"), "--id", "student_id", "--label", "dropout", "--dropout", "1")
		wantAll(t, refusal, `"school_year"`, `"postcode"`, "cohort.missing")
		p := initIn(t, folder, "word.csv")
		p.wantGaps(t, "missing")
		wantAll(t, p.said, `"school_year"`, `"postcode"`)
		initIn(t, folder, "word.csv", "--missing", "unknown,abroad").wantFit(t)
		initIn(t, folder, "inf.csv", "--missing", "inf").wantFit(t)
	},
	"row-number-as-id": func(t *testing.T, folder string) {
		p := initIn(t, folder, "cohort.csv")
		p.wantGaps(t, "term")
		wantAll(t, p.said, `It may be "PERIODO".`)
		p = initIn(t, folder, "cohort.csv", "--term", "PERIODO")
		same(t, "key", slices.Concat(p.ID, []string{p.Term}, p.RowKey), []string{"MATRICULA", "PERIODO", "MATERIA"})
		_, checked := attempt(t, initIn(t, folder, "cohort.csv", "--row-key", "MATERIA").command("check")...)
		wantAll(t, checked, " 40 students")
	},
	"status-flag-as-outcome": func(t *testing.T, folder string) {
		initIn(t, folder, "cohort.csv").wantGaps(t, "outcome.column")
		initIn(t, folder, "cohort.csv", "--label", "Retained").wantGaps(t, "outcome.dropout")
		_, scores := initIn(t, folder, "cohort.csv", "--label", "Retained", "--dropout", "0").publish(t)
		gpa := map[string]string{}
		for _, row := range rowsOf(t, read(t, folder, "cohort.csv")) {
			gpa[row["student_id"]] = row["gpa"]
		}
		if first, last := gpa[scores[0]["student_id"]], gpa[scores[len(scores)-1]["student_id"]]; first > "2.5" || last < "3.5" {
			t.Errorf("the ranking runs from a GPA of %s to one of %s", first, last)
		}
	},
	"student-number-as-feature": func(t *testing.T, folder string) {
		p := initIn(t, folder, "cohort.csv")
		p.wantGaps(t, "rowKey")
		wantAll(t, p.said, "line 2 and", "line 3 have", "1 of 300")
		same(t, "id and features", [][]string{p.ID, p.Include, p.RowKey}, [][]string{{"Studentnummer"}, {"verzuim"}, nil})
	},
	"unknown-statuses": func(t *testing.T, folder string) {
		initIn(t, folder, "cohort.csv").wantGaps(t, "outcome.column")
		p := initIn(t, folder, "cohort.csv", "--label", "Situação", "--dropout", "ABANDONO")
		p.wantGaps(t, "outcome.dropout")
		same(t, "outcome", p.Outcome, spec.Outcome{Column: "Situação", Dropout: []string{"ABANDONO"}})
		wantAll(t, p.said, "CANCELAMENTO A PEDIDO", "DESLIGAMENTO", "GRADUADO", "REGULAR")
		told := []string{"cohort.csv", "--label", "Situação", "--dropout", "ABANDONO,CANCELAMENTO A PEDIDO,DESLIGAMENTO", "--stayed", "GRADUADO", "--unresolved", "REGULAR"}
		p = initIn(t, folder, told...)
		p.wantFit(t)
		same(t, "learned from", p.Include, []string{"Nota"})
		same(t, "learned from on request", initIn(t, folder, append(told, "--include", "Nota,Cor")...).Include, []string{"Nota", "Cor"})
	},
	"unnamed-last-column": func(t *testing.T, folder string) {
		// The file has nine leavers, one too few for a run.
		folder = folderOf(t, map[string][]byte{"cohort.csv": []byte(read(t, folder, "cohort.csv") + "S60,1.10,1,1\n")})
		_, refusal := dropout(t, exitBadInput, "check", filepath.Join(folder, "cohort.csv"), "--label", "dropout", "--dropout", "1")
		wantAll(t, refusal, "column 4", "cohort.skipUnnamed")
		initIn(t, folder, "cohort.csv").wantFit(t)
	},
	"whole-line-quoted": func(t *testing.T, folder string) {
		manifest, refusal := dropout(t, exitBadInput, "init", filepath.Join(folder, "cohort.csv"))
		wantAll(t, refusal, "reads as one column", "in quotes")
		wantAll(t, cohortOf(t, manifest).Gaps[0].Question, "reads as one column")
	},
	"yn-outcome": func(t *testing.T, folder string) {
		for yes, no := range map[string]string{"Y": "N", "Sí": "No", "Sim": "Não", "Ja": "Nein"} {
			text := strings.NewReplacer(",Y", ","+yes, ",N", ","+no).Replace(read(t, folder, "cohort.csv"))
			p := initIn(t, folderOf(t, map[string][]byte{"cohort.csv": []byte(text)}), "cohort.csv")
			same(t, "outcome", p.Outcome, spec.Outcome{Column: "dropped_out", Dropout: []string{yes}, Stayed: []string{no}})
			p.wantFit(t)
		}
	},
}

func TestSmallCases(t *testing.T) {
	folders, _ := filepath.Glob("testdata/small/*")
	same(t, "folders", len(folders), len(smallCases))
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) { smallCases[filepath.Base(folder)](t, folder) })
	}
}

func TestPDPFilesGiveTheExampleAndKeepLaterYearsOut(t *testing.T) {
	files := synthetic.PDP(1500, 1)
	p := initIn(t, folderOf(t, files), "course.csv", "--students", "cohort.csv")
	same(t, "cohort", p.Cohort, cohortOf(t, read(t, "../../examples/pdp.yaml")))
	manifest, scores := p.publish(t)
	same(t, "learned from", learnedFrom(manifest), []string{
		"Course Prefix", "Course Type", "Delivery Method", "Enrollment Type", "Grade", "Math Placement",
		"Number of Credits Attempted", "Number of Credits Earned", "Program of Study Term 1",
	})

	enrolled := map[string]bool{}
	for _, course := range rowsOf(t, string(files["course.csv"])) {
		if course["Academic Year"] == "2023-24" && course["Academic Term"] == "SPRING" {
			enrolled[course["Student GUID"]] = true
		}
	}
	for _, student := range rowsOf(t, string(files["cohort.csv"])) {
		if student["Years to Associates or Certificate at cohort inst."] != "0" {
			delete(enrolled, student["Student GUID"])
		}
	}
	scored := map[string]bool{}
	for _, row := range scores {
		scored[row["Student GUID"]] = true
	}
	same(t, "roster", scored, enrolled)

	// Tools that prepare these files write their headers in snake case.
	for name, data := range files {
		header, rows, _ := strings.Cut(string(data), "\n")
		files[name] = []byte(strings.NewReplacer(" ", "_", ".", "").Replace(strings.ToLower(header)) + "\n" + rows)
	}
	snake := initIn(t, folderOf(t, files), "course.csv", "--students", "cohort.csv")
	same(t, "in snake case", []any{len(snake.Gaps), len(snake.Include), snake.Outcome.Column},
		[]any{0, len(p.Include), "years_to_associates_or_certificate_at_cohort_inst"})
}
