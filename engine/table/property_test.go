package table

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/engine/tabletest"
)

var cellsByKind = map[Kind][]*rapid.Generator[any]{
	Number: {
		rapid.Float64Range(-1e12, 1e12).AsAny(),
		rapid.Map(rapid.IntRange(-99_999, 99_999), func(n int) any { return float64(n) / 1000 }),
		rapid.Int64Range(-1e14, 1e14).AsAny(),
	},
	Date:     {rapid.Map(rapid.Int64Range(-1e9, 3e9), func(seconds int64) any { return time.Unix(seconds, 0).UTC() })},
	Category: {rapid.SampledFrom([]any{"são paulo", "서울", `say "so"`, "a, b", "x;y", "=sum(a1)"})},
	Text:     {rapid.StringMatching(`[0-9A-Zé] ?[0-9a-z,;"|]{0,8}[0-9]`).AsAny()},
}

func TestGeneratedTablesSurviveEveryFormat(t *testing.T) {
	generate := rapid.Custom(func(t *rapid.T) tabletest.Sample {
		s := make(tabletest.Sample, 1+rapid.IntRange(1, 25).Draw(t, "rows"))
		for column := range rapid.IntRange(2, 6).Draw(t, "columns") {
			kind := rapid.SampledFrom([]Kind{Number, Date, Category, Text}).Draw(t, "kind")
			cells := rapid.SampledFrom(cellsByKind[kind]).Draw(t, "cells")
			s[0] = append(s[0], fmt.Sprint(kind, " ", column))
			for row := 1; row < len(s); row++ {
				s[row] = append(s[row], cells.Draw(t, "cell"))
				if row > 1 && column > 0 && rapid.IntRange(0, 4).Draw(t, "gap") == 0 {
					s[row][column] = nil
				}
			}
		}
		return s
	})
	for seed := range 60 {
		s := generate.Example(seed)
		o := Options{}
		o.Decimal = decimalPoint
		for _, name := range s[0] {
			if strings.HasPrefix(tabletest.Spell(name), string(Text)) {
				o.Verbatim = append(o.Verbatim, tabletest.Spell(name))
			}
		}
		for format, saved := range map[string]string{
			"CSV": s.Text(','), "semicolons": s.Text(';'), "gzipped TSV": tabletest.Gzipped(s.Text('\t')),
			"xlsx": s.XLSX(nil), "Parquet": s.Parquet(true), "Parquet dictionary": s.Parquet(false),
		} {
			t.Run(fmt.Sprint(format, " ", seed), func(t *testing.T) { checkHolds(t, read(t, file(saved), o), s) })
		}
	}
}

func checkHolds(t *testing.T, got *Table, s tabletest.Sample) {
	for i, name := range s[0] {
		c := tabletest.Must(got.Column(tabletest.Spell(name)))
		kind, _, _ := strings.Cut(c.Name, " ")
		equal(t, c.Kind, Kind(kind))
		var want []string
		for _, row := range s[1:] {
			if v, ok := row[i].(float64); ok {
				want = append(want, strconv.FormatFloat(v+0, 'f', -1, 64))
			} else {
				want = append(want, tabletest.Spell(row[i]))
			}
		}
		if diff := cmp.Diff(want, texts(got, c)); diff != "" {
			t.Errorf("%s -want +got:\n%s", name, diff)
		}
	}
}

// checkNumber holds what parseNumber accepts to strconv, wherever strconv reads it too.
func checkNumber(t *testing.T, text string) {
	got, f := parseNumber(text)
	if math.IsNaN(got) || math.IsInf(got, 0) {
		t.Fatalf("%q gave %v", text, got)
	}
	if want, err := strconv.ParseFloat(text, 64); f != word && err == nil && got != want {
		t.Fatalf("%q gave %v, want %v", text, got, want)
	}
}

func TestNumbersAreRoundedAsStrconvDoes(t *testing.T) {
	decimals := rapid.SliceOfN(rapid.StringMatching(`-?[0-9]{1,12}\.0{0,4}[0-9]{8,16}`), 100, 100)
	for seed := range 100 {
		for _, text := range decimals.Example(seed) {
			checkNumber(t, text)
		}
	}
}

func FuzzCell(f *testing.F) {
	for _, seed := range []string{"1,234.5", "-0.30000000000000004", "9007199254740993.0", "4503599627370496.5", "18446744073709551616",
		"1 234,5 €", "(12%)", "1E+05", "007", "Yes.", "4-Mar-24 1:30 pm", "2024-03-04T10:00:00+09:00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		checkNumber(t, text)
		if value, _, _ := parseAmount(Fold(text)); math.IsNaN(value) || math.IsInf(value, 0) {
			t.Errorf("%q gave %v", text, value)
		}
		if d := parseDate(Fold(text)).dayFirst; d > -700_000 && d < 2_900_000 && parseDate(formatDays(d)).dayFirst != d {
			t.Errorf("%q is %v, which prints as %s", text, d, formatDays(d))
		}
		if plain := strings.ToValidUTF8(text, ""); len(plain) == len([]rune(plain)) && Level(Level(plain)) != Level(plain) {
			t.Errorf("%q is level %q, then %q", plain, Level(plain), Level(Level(plain)))
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add(tabletest.Cohort(60)[:4].Text(','))
	f.Add("Title\r\n\r\na;b;;\r\n1,5;\"x\ny\";;\r\n2%;03/04/24;;\r\nTotal;;;")
	f.Add("\xff\xfea\x00\t\x00b\x00\n\x001\x00\t\x00\xe9\x00")
	f.Fuzz(func(t *testing.T, saved string) {
		got, err := Read(t.Context(), file(saved), Options{Verbatim: []string{"id"}, Categorical: []string{"a"}, Numeric: []string{"b"}})
		if err != nil {
			if !badinput.Is(err) {
				t.Fatal(err)
			}
			return
		}
		for _, c := range got.Columns {
			if cells := len(c.Numbers) + len(c.Codes); cells != got.Rows && c.Kind != Empty {
				t.Fatalf("%q has %d of %d cells", c.Name, cells, got.Rows)
			}
			texts(got, c)
		}
	})
}
