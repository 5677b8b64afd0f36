package resource

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/calendar"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/learners"
	"github.com/dropout-operator/dropout-operator/internal/engine/sample"
)

// judge returns what the CRD and the operator make of a valid spec with some fields replaced.
func judge(t rapid.TB, fields string) (atTheDoor, byTheOperator error) {
	spec := map[string]any{}
	for _, text := range []string{`{storage: {endpoint: s3.example.edu, bucket: registrar, secretRef: {name: s3}}, cohort: {path: a.csv, outcome: {column: status, dropout: [left]}}}`, fields} {
		if err := yaml.Unmarshal([]byte(text), &spec); err != nil {
			t.Fatal(err)
		}
	}
	text, _ := json.Marshal(map[string]any{"apiVersion": v1alpha1.GroupVersion.String(), "kind": v1alpha1.Kind, "metadata": map[string]any{"name": "a"}, "spec": spec})
	var selection v1alpha1.DropoutSelection
	if err := json.Unmarshal(text, &selection); err != nil {
		t.Fatal(err)
	}
	_, atTheDoor = parse(text)
	_, unscheduled := calendar.New(selection.Spec.Schedule)
	_, unrefreshed := calendar.NewRefreshes(selection.Spec.Schedule)
	for _, err := range []error{unscheduled, unrefreshed, selection.Spec.Cohort.Validate(), selection.Spec.Selection.Validate()} {
		if err != nil {
			return atTheDoor, err
		}
	}
	return atTheDoor, nil
}

func TestTheDoorRefusesWhatTheOperatorWould(t *testing.T) {
	for fields, want := range map[string]string{
		`schedule: {cron: banana}`:                                                  "five fields",
		`schedule: {cron: 0 0 6 2 3 *}`:                                             "five fields",
		`schedule: {cron: 0 24 * * *}`:                                              "five fields",
		`schedule: {cron: 0 6 2 13 *}`:                                              "five fields",
		`schedule: {cron: 0 6 2 march *}`:                                           "five fields",
		`schedule: {cron: "@every 1h"}`:                                             "five fields",
		`schedule: {cron: "@daily", timeZone: Asia/Soul}`:                           "IANA",
		`schedule: {terms: [{name: a, at: "2027-02-30"}]}`:                          "date that exists",
		`schedule: {terms: [{name: a, at: "2027-02-03T25:00"}]}`:                    "date that exists",
		`schedule: {terms: [{name: a, at: 2027-02-03}, {name: b, at: 2027-02-03}]}`: "same time",
		`cohort: {path: a, outcome: {}}`:                                            "outcome.column",
		`cohort: {path: a, outcome: {column: s}}`:                                   "outcome.dropout",
		`cohort: {path: a, term: t, outcome: {column: s, dropout: [x]}}`:            "needs cohort.id",
		`cohort: {path: a, history: {}, outcome: {degreeTerm: d}}`:                  "needs cohort.term",
		`schedule: {cron: "@yearly", refresh: weekly}`:                              "five fields",
		`selection: {grids: {forest: {trees: [9]}, xgboost: {}}}`:                   "must be a learner",
		`selection: {confidence: 9%}`:                                               "from 50%",
		`selection: {confidence: 100%}`:                                             "from 50%",
		`selection: {capacity: 0}`:                                                  "count above 0",
		`selection: {capacity: many}`:                                               "count above 0",
	} {
		atTheDoor, byTheOperator := judge(t, fields)
		if atTheDoor == nil || !strings.Contains(atTheDoor.Error(), want) || byTheOperator == nil {
			t.Errorf("%s: the door says %v and the operator %v; want both to refuse, for %q", fields, atTheDoor, byTheOperator, want)
		}
	}
	for _, fields := range []string{
		`schedule: {cron: " 0 06 2 MAR,sep ? ", timeZone: Asia/Seoul}`, `schedule: {cron: "*/15 22-2 * * mon-fri"}`, `schedule: {cron: "@weekly", timeZone: ""}`,
		`schedule: {terms: [{name: a, at: "2028-02-29"}, {name: b, at: "2028-09-01T06:00"}, {name: c, at: "2029-03-01T23:59:59"}]}`,
		`schedule: {cron: "@yearly", refresh: "0 6 * * mon"}`, `schedule: {cron: "@yearly", refresh: "@weekly"}`,
		`selection: {confidence: 50%, capacity: 600}`, `selection: {confidence: 99.9 %, capacity: 2.5 %}`, `selection: {capacity: "600"}`,
	} {
		if atTheDoor, byTheOperator := judge(t, fields); atTheDoor != nil || byTheOperator != nil {
			t.Errorf("%s: the door says %v and the operator %v", fields, atTheDoor, byTheOperator)
		}
	}
}

// A rule that is stricter than the operator would strand a stored resource that works.
func TestTheDoorAdmitsEveryCronThatWorks(t *testing.T) {
	field := func(values string) string {
		return `(\*|\?|\+?0?(` + values + `)(-(` + values + `))?)(/[1-3])?(,(` + values + `)?){0,2}`
	}
	expressions := rapid.StringMatching(strings.Join([]string{
		field(`[1-5]?[0-9]`), field(`1?[0-9]|2[0-3]`), field(`[12]?[1-9]|[123]0|31`),
		field(`[1-9]|1[0-2]|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`), field(`[0-7]|SUN|Mon|tue|wed|thu|fri|sat`),
	}, "[ \t]{1,2}"))
	working := 0
	for seed := range 500 {
		quoted, _ := json.Marshal(expressions.Example(seed))
		atTheDoor, byTheOperator := judge(t, `schedule: {cron: `+string(quoted)+`}`)
		if byTheOperator != nil {
			continue
		}
		working++
		if atTheDoor != nil {
			t.Errorf("%s works, and is refused: %v", quoted, atTheDoor)
		}
	}
	if working < 100 {
		t.Errorf("only %d expressions work, too few to tell", working)
	}
}

func TestTheDoorKnowsTheEnginesLearnersAndSamplers(t *testing.T) {
	def, err := compiled()
	if err != nil {
		t.Fatal(err)
	}
	want := map[string][]any{}
	for _, learner := range learners.All {
		want["learners"] = append(want["learners"], learner.Name)
		if atTheDoor, byTheOperator := judge(t, `selection: {grids: {`+learner.Name+`: {}}}`); atTheDoor != nil || byTheOperator != nil {
			t.Errorf("of a grid for %s, the door says %v and the operator %v", learner.Name, atTheDoor, byTheOperator)
		}
	}
	for _, sampler := range sample.All {
		want["samplers"] = append(want["samplers"], sampler.Name)
	}
	for field, names := range want {
		var got []any
		for _, value := range def.structure.Properties["spec"].Properties["selection"].Properties[field].Items.ValueValidation.Enum {
			got = append(got, value.Object)
		}
		if !slices.Equal(got, names) {
			t.Errorf("spec.Selection's marker admits the %s %v, and the engine has %v", field, got, names)
		}
	}
}

func TestTheDoorAdmitsEveryShapeOfCohortThatWorks(t *testing.T) {
	ofCohort := []string{"id: [id]", "term: term", "history: {}"}
	ofOutcome := []string{"column: status", "dropout: [left]", "stayed: [done]", "degreeTerm: degree", "noGraduates: true"}
	subset := func(fields []string, bits int) (chosen string) {
		for i, field := range fields {
			if bits>>i&1 == 1 {
				chosen += field + ", "
			}
		}
		return chosen
	}
	for bits := range 1 << (len(ofCohort) + len(ofOutcome)) {
		fields := "cohort: {path: a, " + subset(ofCohort, bits) + "outcome: {" + subset(ofOutcome, bits>>len(ofCohort)) + "}}"
		if atTheDoor, byTheOperator := judge(t, fields); byTheOperator == nil && atTheDoor != nil {
			t.Errorf("%s works, and is refused: %v", fields, atTheDoor)
		}
	}
}
