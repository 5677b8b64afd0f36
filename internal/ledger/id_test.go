package ledger_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

var (
	goldenSpec = ledger.Spec{
		Cohort:    spec.Cohort{Path: "{term}/cohort.csv", ID: []string{"StudentID"}, Outcome: spec.Outcome{Column: "Status", Dropout: []string{"Dropout"}}},
		Selection: spec.Selection{Coverage: "80%", Capacity: "600", Seed: 1<<53 + 1},
	}
	goldenInputs = []ledger.Input{{Path: "{term}/cohort.csv", Object: storage.Object{Key: "2027-1/cohort.csv", Size: 12, ETag: "abc", Version: "v1"}}}
)

// If this test fails, an upgrade would retrain every published list.
func TestIDsNeverChange(t *testing.T) {
	short := func(text string) string { return fmt.Sprintf("%.5x", sha256.Sum256([]byte(text))) }
	specHash := short(`{"cohort":{"id":["StudentID"],"outcome":{"column":"Status","dropout":["Dropout"]},"path":"{term}/cohort.csv"},` +
		`"selection":{"capacity":600,"coverage":"80%","seed":9007199254740993}}`)
	inputHash := short(`"2027-1/cohort.csv" 12 "abc"` + "\n")
	id := ledger.NewID("2027-1", goldenSpec, goldenInputs)
	equal(t, id, ledger.ID("2027-1-"+specHash+"-"+inputHash))
	equal(t, id, "2027-1-56a3b0d9a7-2a7dbb1cda")
	equal(t, ledger.Series("", goldenSpec), "adhoc-"+specHash+"-")

	rerun, asOf := goldenSpec, goldenSpec
	rerun.Rerun, asOf.AsOf = "x", "x"
	equal(t, []bool{id.In(ledger.Series("2027-1", goldenSpec)), id.In(ledger.Series("2027", goldenSpec)), id.In(ledger.Series("2027-1", rerun)), id.In(ledger.Series("2027-1", asOf)), id.In("")},
		[]bool{true, false, false, false, false})
}

func TestAnyTermMakesAnIDThatIsOneFolder(t *testing.T) {
	book := ledger.New(storage.Folder(t.TempDir()), "")
	rapid.Check(t, func(r *rapid.T) {
		term := rapid.OneOf(rapid.StringN(0, 20, 60), rapid.SampledFrom([]string{"..", "../..", "2024/25", "a\\b"})).Draw(r, "term")
		id := ledger.NewID(term, goldenSpec, nil)
		if uri := book.URI(id, ""); !strings.HasSuffix(uri, "/runs/"+string(id)) || strings.ContainsAny(string(id), "/\\ \n") {
			r.Fatalf("%q is at %q", id, uri)
		}
	})
}
