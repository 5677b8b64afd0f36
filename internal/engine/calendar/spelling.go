package calendar

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const fullYear = `(19[5-9]\d|20[0-5]\d)`

var (
	yearFirst = regexp.MustCompile(`^(\D*)` + fullYear + `(.*)$`)
	yearLast  = regexp.MustCompile(`^(.*)` + fullYear + `(\D*)$`)
	shortYear = regexp.MustCompile(`^(\pL*)\W?(\d\d)\W?(\pL*)$`)
	yearSpan  = regexp.MustCompile(fullYear + ` ?[-/–] ?(?:19|20)?(\d\d)(\D|$)`)
	namedSpan = regexp.MustCompile(`^\pL+ ?\d{4}/\d+$`) // WS 2024/25, beside SS 2025
	isoDate   = regexp.MustCompile(`^` + fullYear + `-(\d\d)-\d\d(?:[ t]00:00:00z?)?$`)
	digits    = regexp.MustCompile(`\d+`)
	ordinal   = regexp.MustCompile(`(\d)(?:st|nd|rd|th)\b`)
	count     = regexp.MustCompile(`^\d{1,2}$`)
	code      = regexp.MustCompile(`^\d{3,4}$`)
	onlyYear  = regexp.MustCompile(`^` + fullYear + `$`)
	floatCode = regexp.MustCompile(`^(\d{4,})\.0$`)
	separator = regexp.MustCompile(`[^\pL\pN]+`)
)

// style is what a name alone leaves open, and all the names together settle.
type style struct {
	spans   bool // 2011-12 is an academic year, not a year's twelfth season
	counted bool // 1, 2, 3
	coded   bool // 2241 is season 1 of year 224
}

func styleOf(names []string) style {
	all := func(holds func(string) bool) bool {
		return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !holds(name) })
	}
	return style{
		spans:   all(func(name string) bool { return withoutSpan(name) != name }),
		counted: all(count.MatchString),
		coded:   all(code.MatchString) && !all(onlyYear.MatchString),
	}
}

// withoutSpan shortens an academic year, such as 2024-25, to its first year.
func withoutSpan(name string) string {
	m := yearSpan.FindStringSubmatch(name)
	if m == nil || (number(m[1])+1)%100 != number(m[2]) {
		return name
	}
	return strings.Replace(name, m[0], m[1]+" "+m[3], 1)
}

type parts struct {
	year   int
	season string
}

func (s style) split(name string) (parts, bool) {
	switch {
	case s.counted:
		return parts{year: number(name)}, count.MatchString(name)
	case s.coded:
		return parts{number(name) / 10, strconv.Itoa(number(name) % 10)}, code.MatchString(name)
	case s.spans || namedSpan.MatchString(name):
		name = withoutSpan(name)
	}
	if m := isoDate.FindStringSubmatch(name); m != nil {
		// A month is no numbered season: a date among terms such as 2024-1 is refused.
		return parts{number(m[1]), seasonName(time.Month(number(m[2])).String())}, true
	}
	for _, pattern := range []*regexp.Regexp{yearFirst, yearLast} {
		if m := pattern.FindStringSubmatch(name); m != nil {
			return parts{number(m[2]), seasonName(m[1] + " " + m[3])}, true
		}
	}
	if m := shortYear.FindStringSubmatch(name); m != nil {
		season := seasonName(m[1] + m[3])
		family, _ := familyOf(season)
		return parts{1950 + (number(m[2])+50)%100, season}, family == named
	}
	return parts{}, false
}

var (
	seasonsOfYear = []string{"winter", "spring", "summer", "fall"}
	academicYear  = []string{"fall", "winter", "spring", "summer"}
	synonyms      = map[string]string{
		"wi": "winter", "win": "winter", "sp": "spring", "spr": "spring",
		"su": "summer", "sum": "summer", "fa": "fall", "aut": "fall", "autumn": "fall",
	}
	fillers = []string{"semester", "term", "trimester", "quarter", "session", "sem"}
)

// seasonName gives a season its one spelling.
func seasonName(season string) string {
	words := slices.DeleteFunc(separator.Split(strings.ToLower(season), -1), func(word string) bool {
		return word == "" || slices.Contains(fillers, word)
	})
	season = digits.ReplaceAllStringFunc(strings.Join(words, " "), func(n string) string { return strconv.Itoa(number(n)) })
	season = ordinal.ReplaceAllString(season, "$1")
	if date, err := time.Parse("January", season); err == nil {
		return strings.ToLower(date.Format("Jan"))
	}
	return cmp.Or(synonyms[season], season)
}

// family is a set of seasons whose names give their order. Numbered seasons are of one family when
// they differ only in the number, as S1 and S2 do.
type family string

const (
	unordered family = ""
	named     family = "named"
	months    family = "months"
	letters   family = "letters"
)

func familyOf(season string) (family, int) {
	if rank := slices.Index(seasonsOfYear, season); rank >= 0 {
		return named, rank
	}
	// A to L count months or terms. Later letters are initials, such as S and W, and give no order.
	if len(season) == 1 && season[0] >= 'a' && season[0] <= 'l' {
		return letters, int(season[0])
	}
	if date, err := time.Parse("Jan", season); err == nil {
		return months, int(date.Month())
	}
	if numbers := digits.FindAllString(season, 2); len(numbers) == 1 {
		return family(digits.ReplaceAllString(season, "#")), number(numbers[0])
	}
	return unordered, 0
}

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}
