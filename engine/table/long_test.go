package table

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/tabletest"
)

// requireLongAlike reads a file both ways, and compares every cell.
func requireLongAlike(t *testing.T, content string, o Options) {
	t.Helper()
	files := []File{Bytes("events", []byte(content))}
	want, long := tabletest.Must(Read(t.Context(), files, o)), tabletest.Must(ReadLong(t.Context(), files, o))
	for i, c := range want.Columns {
		got := long.Columns[i]
		if got.Name != c.Name || got.Kind != c.Kind || !slices.Equal(got.Levels, c.Levels) {
			t.Fatalf("column %q is a %s with %d levels, want a %s with %d", got.Name, got.Kind, len(got.Levels), c.Kind, len(c.Levels))
		}
		values := slices.Concat(long.Blocks[got]...)
		if len(values) != want.Rows && (c.Kind != Text || Among(o.Verbatim, c.Name)) {
			t.Fatalf("column %q has %d values, want %d", c.Name, len(values), want.Rows)
		}
		for row, value := range values {
			expected := math.NaN()
			switch {
			case !c.Has(row):
			case c.Kind == Date:
				expected = math.Floor(c.Numbers[row])
			case c.Kind == Number:
				expected = c.Numbers[row]
			default:
				expected = float64(c.Codes[row])
			}
			if value != float32(expected) && (value == value || c.Has(row)) {
				t.Fatalf("column %q, row %d is %v, want %v", c.Name, row, value, expected)
			}
		}
	}
}

func TestALongTableReadsLikeAnyOtherHoweverItIsSaved(t *testing.T) {
	for name, content := range tabletest.Resavings(tabletest.Cohort(200)) {
		t.Run(name, func(t *testing.T) { requireLongAlike(t, content, Options{Verbatim: []string{"id"}}) })
	}
}

func TestALongTableKeepsManyBlocksOfDifferentNumbersAndTimes(t *testing.T) {
	s := tabletest.Sample{{"id", "at", "minutes", "fee"}}
	for i := range 2*BlockRows + 5 {
		minutes := float64(i) / 16
		if i%1000 == 999 {
			minutes = -99.5
		}
		s = append(s, []any{fmt.Sprint("s", i%700), time.Unix(1.7e9+int64(i)*211, 0).UTC(), minutes, int64(i%5000 - 9)})
	}
	o := Options{Verbatim: []string{"id"}, Format: spec.Format{Missing: []string{"-99.5"}}}
	requireLongAlike(t, s.Text(','), o)
	requireLongAlike(t, s.Parquet(true), o)
}

func TestALongTableKeepsTheDayAsItIsWritten(t *testing.T) {
	for _, moment := range []string{"2024-03-14T23:59:01+09:00", "14/03/2024 9:05", "March 14, 2024, 11:30 PM", "14MAR2024:10:00:00", "2024-03-14"} {
		long := tabletest.Must(ReadLong(t.Context(), []File{Bytes("events", []byte("id;at\n1;"+moment+"\n"))}, Options{}))
		if c := long.Columns[1]; c.Kind != Date || spec.DateOf(int32(long.Blocks[c][0][0])) != "2024-03-14" {
			t.Errorf("%s reads as the %s %v", moment, c.Kind, long.Blocks[c])
		}
	}
}

func TestALongTableNamesTheLineOfABadCell(t *testing.T) {
	content := "id,score\n" + strings.Repeat("a,1\nb,2\n", BlockRows) + "c,absent\n"
	_, err := ReadLong(t.Context(), []File{Bytes("events.csv", []byte(content))}, Options{})
	if want := fmt.Sprintf(`events.csv line %d, column "score"`, 2*BlockRows+2); !badinput.Is(err) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}
