package engine_test

import (
	"context"
	"fmt"
	"log"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
)

// university returns six years of term records and their student table. Students with lower grades
// leave more often, and the others graduate after four terms.
func university() engine.Source {
	terms, students := []byte("ID,Term,GPA\n"), []byte("ID,Degree\n")
	name := func(term int) string { return fmt.Sprintf("%d-%d", 2020+term/2, 1+term%2) }
	for id := range 2400 {
		entry, degree := id%12, ""
		for term := entry; term < 12 && degree == ""; term++ {
			gpa := float64((id*37+term*11)%401) / 100
			terms = fmt.Appendf(terms, "S%04d,%s,%.2f\n", id, name(term), gpa)
			if term == entry+3 {
				degree = name(term)
			} else if gpa+float64((id*53+term*71)%301)/100 < 1.8 {
				break
			}
		}
		students = fmt.Appendf(students, "S%04d,%s\n", id, degree)
	}
	files := map[string][]byte{"terms.csv": terms, "students.csv": students, "late.csv": []byte("ID,Term,GPA\nL1,2025-2,0.4\nL2,2025-2,3.6\n")}
	return func(_ context.Context, path string) ([]table.File, error) {
		return []table.File{table.Bytes(path, files[path])}, nil
	}
}

var history = engine.Request{
	Cohort: spec.Cohort{
		Path: "terms.csv", ID: []string{"ID"}, Term: "Term",
		History: &spec.History{Students: "students.csv"},
		Outcome: spec.Outcome{DegreeTerm: "Degree"},
	},
	Selection: spec.Selection{Learners: []string{"lasso"}, Capacity: "100"},
	Source:    university(),
}

// A history needs no dropout column: a student has left after two terms with no record and no degree.
func ExampleRun_history() {
	result, err := engine.Run(context.Background(), history)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Summary.List.Size, "students of", result.Summary.Cohort.RosterTerm, "are listed")
	// Output: 100 students of 2025-2 are listed
}

// Two students who enrolled late are judged by the published model and its threshold.
func ExampleScore() {
	result, err := engine.Run(context.Background(), history)
	if err != nil {
		log.Fatal(err)
	}
	ranking, _, err := engine.Score(context.Background(), result.Model, engine.Roster{Source: university(), Path: "late.csv"})
	if err != nil {
		log.Fatal(err)
	}
	for _, student := range ranking.Students {
		fmt.Println(ranking.Cohort.Key(student.Row), student.Listed)
	}
	// Output:
	// L1 true
	// L2 false
}
