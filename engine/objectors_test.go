package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

func TestAnObjectorWhomOnlyAFurtherTableHasIsNoClassmate(t *testing.T) {
	s, on := newSchool(5, 200), firstDay(3)+40
	objects := func(e enrolment) bool { return e.student%7 == 0 }
	withhold := []byte("id,withhold\n")
	for _, e := range s.enrolments {
		if objects(e) {
			withhold = fmt.Appendf(withhold, "S%d,processing\n", e.student)
		}
	}
	s.enrolments = slices.DeleteFunc(s.enrolments, objects)
	files := s.export(on)
	files["withhold.csv"] = withhold
	request := schoolRequest(files, on)
	request.Cohort.Withhold = "withhold.csv"
	s.work = slices.DeleteFunc(s.work, func(w handIn) bool { return objects(w.enrolment) })
	got, want := filesOf(t, run(t, request)), filesOf(t, run(t, schoolRequest(s.export(on), on)))
	if !slices.Equal(got["features.csv"], want["features.csv"]) {
		t.Error("the objectors' rows change the others' features")
	}
}

func TestObjectionsUnderAnotherHeadingAreRefused(t *testing.T) {
	on := firstDay(3) + 40
	files := newSchool(5, 200).export(on)
	request := schoolRequest(files, on)
	request.Cohort.Withhold = "withhold.csv"
	for text, refused := range map[string]bool{"id,kind\ns1,Processing\ns2,contact\n": true, "id,note\ns1,by letter\n": false} {
		files["withhold.csv"] = []byte(text)
		_, err := engine.Prepare(t.Context(), request)
		named := badinput.Is(err) && strings.Contains(err.Error(), `column "kind"`)
		if named != refused || !named && err != nil {
			t.Errorf("%q: %v", text, err)
		}
	}
}
