package calendar_test

import (
	"strings"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/calendar"
)

func parse(t *testing.T, settings spec.Calendar, names []string) (*calendar.Calendar, []calendar.Term) {
	t.Helper()
	c, err := calendar.New(settings, names)
	if err != nil {
		t.Fatal(err)
	}
	terms := make([]calendar.Term, len(names))
	for i, name := range names {
		if terms[i], err = c.Parse(name); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
	}
	return c, terms
}

func TestTermsComeInOrder(t *testing.T) {
	for names, settings := range map[string]spec.Calendar{
		"2023-2|2024-1|2024-2|2024-10":                                {},
		"20233|20241|20243|20246.0":                                   {},
		"202390|202410|202450":                                        {},
		"2004.1|2004.2|2005.1":                                        {},
		"2019-2|1/2020|2/2020":                                        {},
		"2013B|2013J|2014B":                                           {},
		"Fall 2023|spring 2024|SUMMER 2024|Autumn2024":                {},
		"FA99|SP00|00/FA|SP24":                                        {},
		"2023-24 Spring|2024-25 Fall|2024/25 Winter|2024-2025 Spring": {},
		"2023-24 Spring|2023-24 Summer|2024-25 Fall":                  {},
		"1999-00|2011-12|2012-13":                                     {},
		"2022|2023":                                                   {},
		"2023 S2|2024 S1|2024-S2":                                     {},
		"2nd semester 2023|1st semester 2024":                         {},
		"2023년 2학기|2024년 1학기":                                         {},
		"Sep 2023|January 2024|May 2024":                              {},
		"2023-09-04|2024-01-15|2024-09-02":                            {},
		"2238|2241|2248":                                              {},
		"2|9|10":                                                      {},
		"2024F|2024W|2024S|2025F":                                     {Seasons: []string{"F", "W", "S"}},
		"Fall 2024|Spring 2024|Fall 2025":                             {Seasons: []string{"Autumn", "Spring"}},
		"SS 2024|WS 2024/25|SS 2025":                                  {},
		"Winter 2023/24|Summer 2024|Winter 2024/2025":                 {},
		"michaelmas|Lent|easter":                                      {Order: []string{"Michaelmas", "Lent", "Easter"}},
	} {
		_, terms := parse(t, settings, strings.Split(names, "|"))
		for i := 1; i < len(terms); i++ {
			if terms[i-1].Compare(terms[i]) >= 0 {
				t.Errorf("%s: %v is not before %v", names, terms[i-1], terms[i])
			}
		}
	}
}

func TestSpellingsOfOneTermAreEqual(t *testing.T) {
	for _, names := range []string{"2024-1|2024.1|20241|2024 01|Semester 1, 2024", "Fall 2024|2024 autumn|FA24"} {
		_, terms := parse(t, spec.Calendar{}, strings.Split(names, "|"))
		for _, term := range terms {
			if term != terms[0] {
				t.Errorf("%s: %v differs from %v", names, term, terms[0])
			}
		}
	}
}

func TestAnOpenOrderIsAskedFor(t *testing.T) {
	for _, names := range []string{"2024F|2024S", "Winter 2024|Fall 2024", "2024-1|Summer 2024", "2024|2024-1", "SS 2024|WS 2024"} {
		_, err := calendar.New(spec.Calendar{}, strings.Split(names, "|"))
		if !badinput.Is(err) || !strings.Contains(err.Error(), "cohort.calendar.seasons") {
			t.Errorf("%s: got %v", names, err)
		}
	}
}

func TestAnotherSpellingIsRefused(t *testing.T) {
	c, _ := parse(t, spec.Calendar{}, []string{"2024-1", "2024-2"})
	for _, name := range []string{"Fall 2024", "2024", "2024-05-20", "soon", ""} {
		if term, err := c.Parse(name); err == nil {
			t.Errorf("%q was read as %v", name, term)
		}
	}
}

func TestOneYearAmongAcademicYearsIsRefusedWhereItCouldBeEither(t *testing.T) {
	c, terms := parse(t, spec.Calendar{}, []string{"2024-25 Fall", "2024-25 Spring"})
	if term, err := c.Parse("Spring 2025"); err == nil {
		t.Errorf("Spring 2025 was read as %v", term)
	}
	if term, err := c.Parse("Fall 2024"); err != nil || term != terms[0] {
		t.Errorf("Fall 2024 was read as %v, error %v", term, err)
	}
}

func TestDatesFallInTerms(t *testing.T) {
	for _, c := range []struct{ seasons, date, want string }{
		{"", "2019-05-17", "Spring 2019"},
		{"", "2019-08-09 10:30:00", "Summer 2019"},
		{"", "2019-12-31", "Fall 2019"},
		{"", "2020-01-10", "Winter 2020"},
		{"", "2019-05-17", "2018-19 Spring"},
		{"", "2019-08-09", "2018-19 Summer"},
		{"", "2019-12-14", "2019-20 Fall"},
		{"", "2019-05-17", "May 2019"},
		{"Spring Fall", "2019-08-09", "Fall 2019"},
		{"Winter Summer Fall", "2019-06-05", "Summer 2019"},
		{"Spring Summer Fall Winter", "2020-02-20", "Winter 2019"},
		{"Summer Fall Spring", "2019-08-09", "2019-20 Summer"},
		{"Jan Sep", "2019-12-14", "Jan 2020"},
	} {
		cal, want := parse(t, spec.Calendar{Seasons: strings.Fields(c.seasons)}, []string{c.want})
		if got, err := cal.ParseDate(c.date); err != nil || got != want[0] {
			t.Errorf("%+v: got %v, error %v", c, got, err)
		}
	}
}

func TestDatesFallInSummerAndWinterSemesters(t *testing.T) {
	for _, seasons := range [][]string{nil, {"SS", "WS"}} {
		c, terms := parse(t, spec.Calendar{Seasons: seasons}, []string{"WS 2023/24", "SS 2024", "WS 2024/25"})
		for date, want := range map[string]int{"2024-03-31": 0, "2024-04-01": 1, "2024-09-30": 1, "2024-10-01": 2} {
			if got, err := c.ParseDate(date); err != nil || got != terms[want] {
				t.Errorf("%s: got %v, error %v", date, got, err)
			}
		}
	}
}

func TestDatesAreRefusedWhereTheTermsNameNoMonths(t *testing.T) {
	for name, settings := range map[string]spec.Calendar{
		"2019-1": {}, "2019": {}, "2018-19": {}, "2191": {}, "3": {}, "2019B": {}, "2018-19 Feb": {},
		"Fall 2019":   {Seasons: []string{"Fall", "Spring"}},
		"Winter 2019": {Seasons: []string{"Spring", "Winter", "Fall"}},
		"Lent":        {Order: []string{"Lent"}},
	} {
		c, _ := parse(t, settings, []string{name})
		if term, err := c.ParseDate("2019-05-17"); err == nil {
			t.Errorf("beside %s, the date was read as %v", name, term)
		}
	}
}

func TestMinorSeasons(t *testing.T) {
	c, terms := parse(t, spec.Calendar{Minor: []string{"SU"}}, []string{"Summer 2024", "Fall 2024"})
	if !c.IsMinor(terms[0]) || c.IsMinor(terms[1]) {
		t.Errorf("summer is minor: %v; fall is: %v", c.IsMinor(terms[0]), c.IsMinor(terms[1]))
	}
}

// FuzzParse checks that no two different terms share a place in the order.
func FuzzParse(f *testing.F) {
	f.Add("2024-1", "Fall 2024")
	f.Add("2023-24 S1", "2023/2024 S2")
	f.Add("Jan 2024", "January 2024")
	f.Fuzz(func(t *testing.T, a, b string) {
		c, err := calendar.New(spec.Calendar{}, []string{a, b})
		if err != nil {
			return
		}
		x, errX := c.Parse(a)
		y, errY := c.Parse(b)
		if errX == nil && errY == nil && x != y && x.Compare(y) == 0 {
			t.Errorf("%q is %v and %q is %v", a, x, b, y)
		}
	})
}
