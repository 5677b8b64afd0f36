package controllers

import (
	"strings"
	"testing"
)

func TestTheAPIServerNamesEveryGap(t *testing.T) {
	output, err := execute(t, `apiVersion: dropout-operator.io/v1alpha1
kind: DropoutSelection
metadata: {name: students}
spec:
  storage: {endpoint: "https://s3.example.edu", bucket: registrar, secretRef: {name: s3}}
  cohort:
    path: cohort.csv
    outcome: {}
    gaps:
      - {field: id, question: "Which column identifies a student?"}
      - {field: outcome.column, question: "Which column says who left?"}
`, "kubectl", "apply", "--namespace", newNamespace(t), "--filename", "-")
	if err == nil || !strings.Contains(output, "cohort.id is still open") || !strings.Contains(output, "cohort.outcome.column is still open") {
		t.Errorf("got %v:\n%s", err, output)
	}
}
