package engine_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/listing"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/tabletest"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

func rowsOf(sheet []byte) [][]string {
	return tabletest.Must(csv.NewReader(bytes.NewReader(bytes.TrimPrefix(sheet, []byte("\ufeff")))).ReadAll())
}

func TestAdvisersShareOutTheList(t *testing.T) {
	advisers := []string{"Ann Lee", "ANN LEE", "=1+1", "../bo", "", "Cy"}
	files, described := synthetic.University(700, 1)
	files = edit(t, files, "students.csv", withColumn("Adviser", func(row int) string { return advisers[row%len(advisers)] }))
	described.SplitBy, described.Carry = "Adviser", []string{"programme"}
	described.Labels = map[string]spec.Label{"GPA": {Name: "term GPA"}, "programme": {Name: "Programme", Values: map[string]string{"UNDECLARED": "None yet"}}}
	selection := quick(spec.Recommended)
	selection.Quotas = &spec.Quotas{Column: "programme", Each: spec.Quota{Capacity: "50%"}}
	written := filesOf(t, run(t, engine.Request{Cohort: described, Selection: selection, Source: inMemory(files)}))

	whole, index := rowsOf(written["list.csv"]), rowsOf(written["lists.csv"])[1:]
	if got := strings.Join(whole[0], " "); got != "student_id rank score reasons risk programme Adviser" || whole[1][5] == strings.ToLower(whole[1][5]) {
		t.Errorf("the columns are %s, and a programme is %s", got, whole[1][5])
	}
	var shared [][]string
	for _, share := range index {
		rows := rowsOf(written[share[1]+"/list.csv"])[1:]
		if slices.ContainsFunc(rows, func(row []string) bool { return !strings.EqualFold(row[6], share[0]) }) || fmt.Sprint(len(rows)) != share[2] {
			t.Errorf("%s holds another's student, or not %s", share[1], share[2])
		}
		shared = append(shared, rows...)
		book := tabletest.Must(excelize.OpenReader(bytes.NewReader(written[share[1]+"/list.xlsx"])))
		sheet := tabletest.Must(book.GetRows("List"))
		if len(sheet) != len(rows)+1 || sheet[1][2] != rows[0][0] || sheet[1][1] != strings.TrimPrefix(rows[0][6], "'") || tabletest.Must(book.GetCellFormula("List", "B2")) != "" {
			t.Errorf("the workbook in %s begins with %q", share[1], sheet[:2])
		}
	}
	if len(index) != 5 || !slices.EqualFunc(slices.SortedFunc(slices.Values(shared), slices.Compare), slices.SortedFunc(slices.Values(whole[1:]), slices.Compare), slices.Equal) {
		t.Errorf("%d shares hold %d of %d rows", len(index), len(shared), len(whole)-1)
	}
	sheet := fmt.Sprint(tabletest.Must(tabletest.Must(excelize.OpenReader(bytes.NewReader(written["list.xlsx"]))).GetRows("List")))
	for _, want := range []string{"[Programme Adviser student_id Priority Risk of leaving Reason 1 Reason 2 Reason 3 Rank]", "None yet", "term GPA", "3 later"} {
		if !strings.Contains(sheet, want) {
			t.Errorf("the workbook lacks %q", want)
		}
	}

	described.SplitBy = "student_id"
	if _, err := engine.Prepare(t.Context(), engine.Request{Cohort: described, Source: inMemory(files)}); !badinput.Is(err) {
		t.Errorf("a list for each student: %v", err)
	}
}

func listedKeys(r *listing.Ranking) (keys []string) {
	for _, s := range r.Listed() {
		keys = append(keys, r.Cohort.Key(s.Row))
	}
	return keys
}

func TestAWithheldStudentsPlaceGoesToTheNext(t *testing.T) {
	files, described := synthetic.University(700, 1)
	request := engine.Request{Cohort: described, Selection: quick(spec.Recommended), Source: inMemory(files)}
	plain := run(t, request).Ranking
	listed, next := listedKeys(plain), plain.Students[len(plain.Listed()):]
	first, second, waiting := listed[0], listed[1], plain.Cohort.Key(next[0].Row)
	want := slices.Concat(listed[2:], []string{plain.Cohort.Key(next[1].Row), plain.Cohort.Key(next[2].Row)})
	request.Cohort.Withhold = "withhold.csv"
	for _, file := range []string{
		fmt.Sprintf("%s\n%s\n%s\nnobody\n", first, second, waiting),
		fmt.Sprintf("\ufeffStudent_ID\r\n%s\r\n\r\n %s\r\n%s\r\nnobody", strings.ToLower(first), second, waiting),
		fmt.Sprintf("Opt-outs;;\nname;student_id;Withhold\nA;%s;Contact\nB;%s;\nC;%s;\nD;nobody;processing\n", first, second, waiting),
	} {
		files["withhold.csv"] = []byte(file)
		result := run(t, request)
		if got := listedKeys(result.Ranking); !slices.Equal(got, want) || result.Summary.List.Size != len(want) {
			t.Errorf("with %q, %d students are listed", file, len(got))
		}
		if got := fmt.Sprint(result.Summary.Findings); !strings.Contains(got, "contact: 3.") || !strings.Contains(got, "no student: 1;") || strings.Contains(got, "nobody") {
			t.Errorf("the findings are %s", got)
		}
	}
	published := run(t, request).Model
	late := engine.Roster{Source: request.Source, Path: described.Path, Students: described.History.Students}
	if _, _, err := engine.Score(t.Context(), published, late); !badinput.Is(err) {
		t.Errorf("scoring without the file: %v", err)
	}
	late.Withhold = "withhold.csv"
	if scored, list, err := engine.Score(t.Context(), published, late); err != nil || !slices.Equal(listedKeys(scored), listed[2:]) || list.Size != len(listed)-2 {
		t.Errorf("scoring lists %d students: %v", list.Size, err)
	}
	for file, cause := range map[string]string{"student_id,withhold\nU1,maybe\n": "line 2", "who,why\nU1,moved\n": `"student_id"; head the students' ids with that name`, "student_id,withhold\n": "", "": "empty"} {
		files["withhold.csv"] = []byte(file)
		if _, err := engine.Prepare(t.Context(), request); (err == nil) != (cause == "") || err != nil && (!badinput.Is(err) || !strings.Contains(err.Error(), cause)) {
			t.Errorf("with %q: %v", file, err)
		}
	}
}

func TestAnObjectorIsAsIfNeverExported(t *testing.T) {
	history, ofHistory := synthetic.University(700, 2)
	flat, ofFlat := synthetic.Flat(900, 6, 2)
	// Columns that are left out are read a second time, in search of a status.
	ofHistory.Exclude = []string{"library_visits", "admission"}
	for asOf, c := range map[string]struct {
		files     map[string][]byte
		described spec.Cohort
	}{"2023-2": {history, ofHistory}, "": {flat, ofFlat}} {
		objects := func(row []string) bool { return strings.HasSuffix(row[0], "0") && row[0][len(row[0])-2] < '5' }
		without, named := c.files, map[string]bool{}
		for name := range c.files {
			without = edit(t, without, name, func(rows [][]string) [][]string {
				return slices.DeleteFunc(rows, func(row []string) bool {
					if objects(row) {
						named[row[0]+",processing\n"] = true
					}
					return objects(row)
				})
			})
		}
		request := engine.Request{Cohort: c.described, Selection: quick(spec.Recommended), AsOf: asOf, Source: inMemory(without)}
		request.Cohort.Withhold, without["withhold.csv"] = "withhold.csv", []byte("student_id\n")
		want := run(t, request)
		c.files["withhold.csv"] = []byte("student_id,withhold\n" + strings.Join(slices.Sorted(maps.Keys(named)), ""))
		request.Source = inMemory(c.files)
		sameFiles(t, run(t, request), want)
	}
}

func TestContactsAndDrawsReachTheTrackRecord(t *testing.T) {
	files, described := synthetic.University(900, 3)
	request := engine.Request{Cohort: described, Selection: quick(spec.Recommended), Source: inMemory(files)}
	request.Selection.Lottery = "20"
	term := func(asOf string) *engine.Result {
		request.AsOf = asOf
		result := run(t, request)
		request.Earlier = []engine.Earlier{{Run: asOf, Summary: &result.Summary, Scores: filesOf(t, result)["scores.csv"]}}
		return result
	}
	first := term("2021-1")
	log := "student_id,term,reached\nnobody,2021-1,yes\n"
	for i, key := range listedKeys(first.Ranking)[:15] {
		log += fmt.Sprintf("%s,2021-1,no\n%[1]s,2021-1,%s\n", key, map[bool]string{true: "Yes", false: "no"}[i < 10])
	}
	request.Cohort.Contacts, files["contacts.csv"] = "contacts.csv", []byte(log)
	second := term("2022-1").Summary
	if c := second.TrackRecord[0].Contacts; c.Reached.Students != 10 || c.TriedInVain != 5 || c.NotReached.Students != first.Summary.List.Size-10 {
		t.Errorf("the contacts are %+v", c)
	}
	if !strings.Contains(fmt.Sprint(second.Findings), "1 of the 31 rows") {
		t.Errorf("the findings are %v", second.Findings)
	}
	// The third run is not given the first, and still counts its draw.
	if l := term("2023-1").Summary.Lottery; len(l.Draws) != 2 || l.Pooled().Drawn.Students != 40 || l.Pooled().NotDrawn.Students != 40 || l.MoreTerms == 0 {
		t.Errorf("the lottery is %+v", l)
	}
}
