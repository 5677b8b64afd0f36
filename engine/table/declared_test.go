package table

import (
	"math"
	"strings"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/tabletest"
)

func TestDeclaredMarksReadAsEmptyCells(t *testing.T) {
	o := Options{Format: spec.Format{Missing: []string{"Unknown", "inf", "-99"}}, Verbatim: []string{"degree"}}
	for _, c := range [][3]string{
		{"x", "1.5|UNKNOWN|inf|-99.0|2", "1.5||||2"},
		{"x", "Y| unknown |N", "1||0"},
		{"x", "north|unknown|-99", "north||"},
		{"x", "2024-03-04|unknown", "2024-03-04|"},
		{"degree", "2024-1|-99|unknown", "2024-1||"},
	} {
		equal(t, read(t, oneColumn(c[0], c[1]), o).Columns[1].Levels, read(t, oneColumn(c[0], c[2]), o).Columns[1].Levels)
		equal(t, content(read(t, oneColumn(c[0], c[1]), o)), content(read(t, oneColumn(c[0], c[2]), o)))
	}
	stored := read(t, file(tabletest.Sample{{"key", "x"}, {"a", 0.5}, {"b", math.Inf(1)}, {"c", -99.0}}.Parquet(false)), o)
	x, _ := stored.Column("x")
	equal(t, texts(stored, x), []string{"0.5", "", ""})
}

func TestAllBadColumnsAreNamedAtOnce(t *testing.T) {
	files := file("id,year,good,postcode,mark\n" + numbered("s%[1]d,19%02[1]d,1,20%02[1]d,1.5\n", 40) + "t,Secret,1,abroad,\"2,5\"\n")
	message := refusal(t, files, Options{}, `"year"`, `"postcode"`, `"mark"`, "cohort.missing")
	if strings.Contains(strings.ToLower(message), "secret") {
		t.Error(message)
	}

	words := map[string][]string{}
	lenient := read(t, files, Options{Refused: func(c BadColumn) { words[c.Name] = c.Words }})
	equal(t, words, map[string][]string{"year": {"secret"}, "postcode": {"abroad"}, "mark": nil})
	equal(t, []Kind{lenient.Columns[1].Kind, lenient.Columns[2].Kind, lenient.Columns[4].Kind}, []Kind{Skipped, Number, Skipped})
}

func TestUnnamedColumnsCanBeLeftOut(t *testing.T) {
	skip := Options{Format: spec.Format{SkipUnnamed: true}}
	want := content(read(t, file("id,gpa\na,1\nb,2\n"), Options{}))
	for _, saved := range []string{
		"id,gpa,\na,1,7\nb,2,7\n",
		"id,,gpa\na,7,1\nb,7,2\n",
		tabletest.Sample{{"id", "gpa", ""}, {"a", int64(1), int64(7)}, {"b", int64(2), int64(7)}}.XLSX(nil),
	} {
		refusal(t, file(saved), Options{}, "cohort.skipUnnamed")
		equal(t, content(read(t, file(saved), skip)), want)
	}
	// Cells that have slipped out of their columns are still refused.
	refusal(t, file("id,gpa\n1,a,1\n2,b,2\n"), skip, "line 2", "column 3")
	refusal(t, file("id,gpa,\n"+numbered("s%d,1\n", 9)+"c,2,5\n"), skip, "line 11", "column 3")
}

func TestWholeLinesInOneCellAreExplained(t *testing.T) {
	for _, saved := range []string{
		"\"id,gpa,left\"\n\"a,1.4,0\"\n\"b,3.2,1\"\n",
		"\"id;gpa;left\"\n\"a;1,4;0\"\n",
		"\"id,gpa,left\";;\n\"a,1.4,0\";;\n",
		tabletest.Sample{{"id,gpa,left"}, {"a,1.4,0"}}.XLSX(nil),
	} {
		refusal(t, file(saved), Options{}, "reads as one column", "in quotes")
	}
	equal(t, read(t, file("\"Surname, name\"\n\"Lima, Ana\"\n"), Options{}).Rows, 1)
}
