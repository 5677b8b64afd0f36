package calendar_test

import (
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/calendar"
)

func TestTwoNamesAloneAreOrdered(t *testing.T) {
	for _, terms := range [][]string{
		{"2023-2", "2024-1", "2024-2"}, {"20232", "20241", "20242"}, {"202340", "202410", "202420"}, {"2/2023", "1/2024", "2/2024"},
		{"2013B", "2013J", "2014B"}, {"Fall 2023", "Spring 2024", "Summer 2024", "Fall 2024"}, {"FA23", "SP24", "FA24"},
		{"2023-24 Spring", "2024-25 Fall", "2024-25 Spring"}, {"WS 2023/24", "SS 2024", "WS 2024/25"}, {"2011-09", "2011-12", "2012-01"},
		{"2238", "2241", "2248"}, {"2023", "2024"}, {"8", "9", "10"}, {"2023-09-04", "2024-02-05", "2024-09-02"},
	} {
		for i, first := range terms {
			for j, second := range terms {
				if got := calendar.Before(spec.Calendar{}, first, second); got != (i < j) {
					t.Errorf("%q before %q: %t", first, second, got)
				}
			}
		}
	}
	if calendar.Before(spec.Calendar{}, "Winter 2024", "Fall 2024") || calendar.Before(spec.Calendar{}, "", "2024-1") {
		t.Error("an open order was guessed")
	}
	if !calendar.Before(spec.Calendar{Order: []string{"Lent", "Easter"}}, "Lent", "Easter") {
		t.Error("the order that was set is ignored")
	}
}
