package feature_test

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/feature"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

func labelled(t *testing.T, text string) (*records.Records, *label.Labels) {
	t.Helper()
	s := spec.Cohort{ID: []string{"id"}, Term: "term", History: &spec.History{}, Outcome: spec.Outcome{DegreeTerm: "degree", AbsentTerms: 1}}
	r, err := records.Request{
		Source: func(_ context.Context, path string) ([]table.File, error) {
			return []table.File{table.Bytes(path, []byte("id,term,degree,gpa,load\n"+text))}, nil
		},
		Schema: records.NewSchema(s, ""), Uses: records.SpecUses(s, ""), Path: "terms.csv",
	}.Read(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	terms, _ := r.Schema.Regular(r.Terms)
	l, err := label.Rules{Outcome: s.Outcome, Learnable: []bool{true, true, true}}.Apply(r, terms)
	if err != nil {
		t.Fatal(err)
	}
	return r, l
}

func TestApplyOnlyReadsWhatFitDecided(t *testing.T) {
	r, l := labelled(t, "a,1,,2,12\na,2,,3,15\na,3,,,9\nb,1,,1,6\n")
	layout, blank := feature.Fit(r, l, feature.Options{})
	if !slices.Equal(blank, []string{"gpa"}) {
		t.Fatalf("blank = %q", blank)
	}
	stored, _ := json.Marshal(layout)

	// A later file has the term's grades, which the layout has learned to do without.
	r, l = labelled(t, "c,1,,1,12\nc,2,,2.5,15\nc,3,,4,18\n")
	frame, err := layout.Apply(t.Context(), r, l)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]float32{}
	for _, direct := range frame.Direct {
		got[frame.Features[direct.Feature].Label] = frame.Values[direct.Feature][l.Roster[0]]
	}
	if want := map[string]float32{"gpa, last term": 2.5, "load, this term": 18}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if after, _ := json.Marshal(layout); !bytes.Equal(after, stored) {
		t.Errorf("the layout changed from %s to %s", stored, after)
	}
}
