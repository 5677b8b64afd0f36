package report_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/report"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

// study runs a generated cohort, whose strongest column is named <script>. Its x10 is a region.
func study(t *testing.T, change func(*engine.Request)) *summary.Run {
	t.Helper()
	files, cohort := synthetic.Flat(2500, 10, 1)
	data := []byte(strings.NewReplacer("x01", "<script>", "north", "</svg><img src=x>").Replace(string(files[cohort.Path])))
	request := engine.Request{
		Cohort: cohort, Selection: spec.Selection{Coverage: "70%", Learners: []string{"svm", "naive-bayes"}},
		Source: func(context.Context, string) ([]table.File, error) {
			return []table.File{table.Bytes(cohort.Path, data)}, nil
		},
	}
	change(&request)
	result, err := engine.Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return &result.Summary
}

// page is what a browser makes of a report.
type page struct {
	size                     int
	text, chartText, opening string
}

var faults = regexp.MustCompile(`S0\d{6}|NaN|[+-]Inf|%!|ZgotmplZ|<no value>`)

// open renders a run, and fails on anything that could run, fetch, or name a student.
func open(t *testing.T, run *summary.Run, policyHolds ...summary.Finding) page {
	t.Helper()
	data, err := report.Render(run, policyHolds...)
	if err != nil {
		t.Fatal(err)
	}
	if fault := faults.Find(data); fault != nil {
		t.Errorf("the page holds %q", fault)
	}
	document, err := html.Parse(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	var text, chartText strings.Builder
	p := page{size: len(data)}
	for node := range document.Descendants() {
		for _, a := range node.Attr {
			if a.Key == "src" || a.Key == "href" && a.Val != "data:," || strings.HasPrefix(a.Key, "on") {
				t.Errorf("a %s has %s=%q", node.Data, a.Key, a.Val)
			}
		}
		switch {
		case node.Type == html.ElementNode && node.Data == "script":
			t.Error("the page has a script")
		case node.Type != html.TextNode:
		case node.Parent.Namespace == "svg":
			chartText.WriteString(node.Data + "\n")
		case node.Parent.Data == "h1":
			p.opening = node.Data
		default:
			text.WriteString(node.Data + " ")
		}
	}
	p.text, p.chartText = strings.Join(strings.Fields(text.String()), " "), chartText.String()
	return p
}

func holds(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestThePageShowsTheRunAndKeepsNamesAsText(t *testing.T) {
	run := study(t, func(r *engine.Request) {
		r.Cohort.Protected = []string{"x10", "<script>"}
		r.Cohort.LearnFromProtected = true
		r.Selection.Capacity, r.Selection.Repeats, r.Selection.CompareLists = "40", 2, true
		r.Selection.Quotas = &spec.Quotas{Column: "x10", Each: spec.Quota{Capacity: "12"}}
	})
	run.TrackRecord = []summary.TermResult{{Term: "<b>2026-1", Students: 1234, Counts: summary.Counts{TP: 30, FN: 12}}}
	run.Evidence.Overlap.LastModel = new(0.0)
	p := open(t, run)
	if p.opening != run.Decision() {
		t.Errorf("the page opens with %q", p.opening)
	}
	test, recall, seeds := run.Test.Selected, run.Evidence.Intervals.Selected.Recall, run.Evidence.Repeats.Comparisons[0]
	holds(t, p.text, "<script>", "</svg><img src=x>", "not causes", "A capacity cut the list", "cut to capacity", run.Why,
		fmt.Sprintf("reached %d of the %d who left", test.TP, test.TP+test.FN),
		fmt.Sprintf("%.1f%% %.1f–%.1f", 100*recall.Value, 100*recall.Low, 100*recall.High),
		fmt.Sprintf("(TP) %.2f ± %.2f", seeds.Selected.Mean, seeds.Selected.SD),
		"<b>2026-1 0 30 of 42", "<b>2026-1 1,234", "on this roster 0.000", "Overlap of lists")
	holds(t, p.chartText, "<script>", "Capacity: 40", "This list: 40")
}

func TestAStoredSummaryGivesTheSamePage(t *testing.T) {
	run, stored := study(t, func(*engine.Request) {}), new(summary.Run)
	data, err := json.Marshal(run)
	if err == nil {
		err = json.Unmarshal(data, stored)
	}
	if err != nil {
		t.Fatal(err)
	}
	if open(t, stored) != open(t, run) {
		t.Error("the pages differ")
	}
}

func TestAHeldRunOpensWithItsHolds(t *testing.T) {
	run := study(t, func(*engine.Request) {})
	run.Findings = []summary.Finding{{Message: "A remark."}, {Message: "A column reveals the outcome.", Holds: true}}
	p := open(t, run)
	holds(t, p.opening, "held")
	if order := []int{strings.Index(p.text, "reveals"), strings.Index(p.text, run.Decision()), strings.Index(p.text, "A remark.")}; order[0] < 0 || !slices.IsSorted(order) {
		t.Errorf("the hold, the decision and the remark stand at %v", order)
	}
}

func TestARunThatOnlyAGateHoldsOpensAsHeld(t *testing.T) {
	run := study(t, func(*engine.Request) {})
	p := open(t, run, summary.Finding{Check: "gate", Message: "the list is too long", Holds: true})
	holds(t, p.opening, "held")
	holds(t, p.text, "the list is too long", "If approved")
	if strings.Contains(p.text, "students to contact") {
		t.Error("the page asks to contact the students")
	}
}

func TestThePageGivesTheFiguresOfTheCappedList(t *testing.T) {
	run := study(t, func(r *engine.Request) { r.Selection.Coverage, r.Selection.Capacity = "80%", "10" })
	if run.List.ExpectedPrecision < run.Test.Selected.Precision+0.1 {
		t.Fatalf("the capacity makes no difference: %+v", run.List)
	}
	holds(t, open(t, run).text, run.List.CoverageRange.String(), fmt.Sprintf("%.0f%% of those listed are expected", 100*run.List.ExpectedPrecision))
}

func TestARunWithoutRosterOrSignalHasAPage(t *testing.T) {
	p := open(t, study(t, func(r *engine.Request) {
		r.Cohort.Outcome.Unresolved, r.Cohort.Outcome.Stayed = nil, []string{"graduate", "enrolled"}
		r.Selection.Learners, r.Selection.Grids = []string{"lasso"}, map[string]spec.Grid{"lasso": {"step": {1}}}
	}))
	holds(t, p.text, "the same score", "too few students to tell")
	holds(t, p.chartText, "Share of students listed")
}

func TestGroupsThatShareAModelShareItsSections(t *testing.T) {
	run := study(t, func(r *engine.Request) { r.Cohort.GroupBy = "x10" })
	year := summary.Forecast{Term: "2025", Candidates: map[string]summary.Judged{}}
	for _, selection := range run.Groups {
		year.Candidates[selection.Selected] = summary.Judged{ROCAUC: 0.987}
		selection.Forecasts = []summary.Forecast{year}
	}
	models := 1
	for _, selection := range run.Groups {
		if !selection.Pooled {
			models++
		}
	}
	p := open(t, run)
	holds(t, p.text, "shared:", "Balanced accuracy", "0.987")
	if got := strings.Count(p.text, "How did it do in the test?"); got != models || models == len(run.Groups) {
		t.Errorf("%d groups have %d models and %d test sections", len(run.Groups), models, got)
	}
}

func TestAVeryLargeRunStaysUnderAMegabyte(t *testing.T) {
	run := study(t, func(r *engine.Request) { r.Cohort.Protected = []string{"x10"} })
	run.Groups, run.List.Quotas = map[string]*summary.Selection{}, map[string]summary.List{}
	for i := range 3000 {
		name := fmt.Sprint(i, strings.Repeat("<", 2000))
		run.Groups[name], run.List.Quotas[name] = run.Selection, run.List
		run.Cohort.Columns = append(run.Cohort.Columns, summary.Column{Name: name})
		run.Findings = append(run.Findings, summary.Finding{Message: name})
	}
	run.Selection = nil
	p := open(t, run)
	holds(t, p.text, "more are in manifest.json")
	if p.size >= 1_000_000 {
		t.Errorf("the page has %d bytes", p.size)
	}
}
