package engine_test

import (
	"context"
	"fmt"
	"log"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
)

func Example() {
	// Students with lower grades leave more often. Every tenth is still enrolled.
	records := []byte("ID,GPA,Status\n")
	for id := range 1000 {
		gpa, status := float64(id*37%401)/100, "Graduated"
		if id%10 == 0 {
			status = "Enrolled"
		} else if gpa+float64(id*53%301)/100 < 2.2 {
			status = "Withdrawn"
		}
		records = fmt.Appendf(records, "S%03d,%.2f,%s\n", id, gpa, status)
	}

	result, err := engine.Run(context.Background(), engine.Request{
		Cohort: spec.Cohort{
			Path:    "cohort.csv",
			ID:      []string{"ID"},
			Outcome: spec.Outcome{Column: "Status", Dropout: []string{"Withdrawn"}, Unresolved: []string{"Enrolled"}},
		},
		Selection: spec.Selection{Learners: []string{"lasso"}, Capacity: "10%"},
		Source: func(_ context.Context, path string) ([]table.File, error) {
			return []table.File{table.Bytes(path, records)}, nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Summary.Selected, "lists", result.Summary.List.Size, "of", result.Summary.List.Roster)
	// Output: lasso+none lists 10 of 100
}
