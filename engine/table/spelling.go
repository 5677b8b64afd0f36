package table

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

var caseFolder = cases.Fold()

// Fold returns the spelling in which column names are compared: without regard to case, Unicode
// form, invisible characters, typographic quotes and dashes, or the amount of space.
func Fold(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) { // most ids and words
		return squeeze(strings.ToLower(name))
	}
	plain := strings.Map(plainRune, norm.NFKC.String(name))
	return norm.NFC.String(squeeze(caseFolder.String(plain)))
}

// plainRune undoes a word processor's corrections, and drops what cannot be seen.
func plainRune(r rune) rune {
	switch {
	case r <= unicode.MaxASCII:
		return r
	case r == '‘' || r == '’':
		return '\''
	case r == '“' || r == '”':
		return '"'
	case r == '−' || unicode.Is(unicode.Pd, r):
		return '-'
	case unicode.Is(unicode.Cf, r):
		return -1
	}
	return r
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// trim removes the spaces and invisible characters around a cell.
func trim(text string) string {
	const first, span = '!', '~' - '!' // of visible ASCII
	if text == "" || text[0]-first <= span && text[len(text)-1]-first <= span {
		return text
	}
	return strings.TrimFunc(text, invisible)
}

func invisible(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

func alphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Level returns the one spelling of a category or status. It is folded like a name; a word loses a
// final period and a number its padding; yes and true become "1", no and false "0"; and a mark for a
// missing value becomes "".
func Level(text string) string { return foldedLevel(Fold(text)) }

func foldedLevel(level string) string {
	if bare, ok := strings.CutSuffix(level, "."); ok {
		if last, _ := utf8.DecodeLastRuneInString(bare); unicode.IsLetter(last) {
			level = bare
		}
	}
	if missingMarks[level] {
		return ""
	}
	if truth, ok := truths[level]; ok {
		return truth
	}
	switch value, f := parseNumber(level); f {
	case exact, point, comma, pointOrGroup:
		return formatNumber(value)
	case digits:
		if len(strings.TrimLeft(level, "+-0")) > exactDigits {
			return strings.TrimLeft(level, "+0")
		}
		return formatNumber(value)
	}
	return level
}

// missingMarks are what people, databases, statistics packages and spreadsheets write for no value.
var missingMarks = set("", "na", "n/a", "n.a", "n.a.", "<na>", "nan", "nat", "null", "(null)", "<null>", `\n`,
	"-", "--", "---", "?", ".", "#n/a", "#n/d", "#nv", "#null!", "#div/0!", "#value!", "#num!", "#ref!", "#name?")

// truths include the words that spreadsheets in other languages write for true and false.
var truths = map[string]string{
	"yes": "1", "true": "1", "wahr": "1", "vrai": "1", "verdadero": "1", "verdadeiro": "1",
	"no": "0", "false": "0", "falsch": "0", "faux": "0", "falso": "0",
}

// flags mean yes and no only in a column that holds nothing else.
var flags = map[string]float64{
	"1": 1, "y": 1, "t": 1, "sim": 1, "sí": 1, "si": 1, "oui": 1, "ja": 1,
	"0": 0, "n": 0, "f": 0, "não": 0, "nao": 0, "non": 0, "nein": 0,
}

func set(members ...string) map[string]bool {
	s := make(map[string]bool, len(members))
	for _, m := range members {
		s[m] = true
	}
	return s
}

// Closest returns the candidate that name is likeliest to stand for, or "" when none is near.
func Closest(name string, candidates []string) string {
	want := letters(name)
	best, bestDistance := "", 0.5
	for _, candidate := range candidates {
		d := distance(want, letters(candidate))
		if d < bestDistance || d == bestDistance && candidate < best {
			best, bestDistance = candidate, d
		}
	}
	return best
}

// distance is the share of letters that must change. Merely adding to a name, as in "GPA" and
// "TermGPA", counts for less.
func distance(a, b string) float64 {
	if len(a) > len(b) {
		a, b = b, a
	}
	if a == "" || len(b) > 16*len(a) {
		return 1
	}
	d := float64(levenshtein.ComputeDistance(a, b)) / float64(len([]rune(b)))
	if strings.HasPrefix(b, a) || strings.HasSuffix(b, a) {
		return d / 2
	}
	return d
}

// letters reduces a name to its unaccented letters and digits.
func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if alphanumeric(r) {
			return r
		}
		return -1
	}, norm.NFD.String(Fold(name)))
}

// Among reports whether a list of column names holds the given one, by [Fold].
func Among(names []string, name string) bool {
	name = Fold(name)
	return slices.ContainsFunc(names, func(other string) bool { return Fold(other) == name })
}
