package spec_test

import (
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
)

func TestAProtectedColumnNeedsAName(t *testing.T) {
	c := spec.Cohort{Path: "cohort.csv", Outcome: spec.Outcome{Column: "status", Dropout: []string{"left"}}, Protected: []string{"age"}}
	if err := c.Validate(); err != nil {
		t.Fatal(err)
	}
	c.Protected = append(c.Protected, "")
	if err := c.Validate(); !badinput.Is(err) {
		t.Errorf("got %v, want bad input", err)
	}
}
