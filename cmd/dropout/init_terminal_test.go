//go:build unix

package main

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

const up, down, space, enter, interrupt = "\x1b[A", "\x1b[B", " ", "\r", "\x03"

// turn is a text to wait for on the screen, and the keys to press then.
type turn struct{ shown, keys string }

// converse runs init on a real terminal, with the manifest redirected, and returns that and the screen.
func converse(t *testing.T, args []string, turns ...turn) (spec.Cohort, string) {
	t.Helper()
	keyboard, terminal, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer keyboard.Close()
	if err := pty.Setsize(keyboard, &pty.Winsize{Rows: 24, Cols: 100}); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TERM", "xterm-256color")
	defer func(stdin *os.File) { os.Stdin = stdin }(os.Stdin)
	os.Stdin = terminal

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute) // only so that a lost key fails instead of hanging
	defer cancel()
	var manifest, drawn bytes.Buffer
	exit := make(chan int, 1)
	go func() {
		exit <- execute(ctx, append([]string{"init"}, args...), &manifest, terminal)
		terminal.Close()
	}()
	screen := bufio.NewReader(io.TeeReader(keyboard, &drawn))
	for _, turn := range turns {
		for seen := []byte{}; !strings.Contains(ansi.Strip(string(seen)), turn.shown); {
			b, err := screen.ReadByte()
			if err != nil {
				t.Fatalf("%q was never shown:\n%s", turn.shown, ansi.Strip(drawn.String()))
			}
			seen = append(seen, b)
		}
		if _, err := keyboard.WriteString(turn.keys); err != nil {
			t.Fatal(err)
		}
	}
	_, _ = io.Copy(io.Discard, screen) // it ends with an error when the terminal closes
	if code := <-exit; code != exitDone {
		t.Fatalf("init exited with %d:\n%s", code, ansi.Strip(drawn.String()))
	}
	return cohortOf(t, manifest.String()), ansi.Strip(drawn.String())
}

func TestTheDialogueShowsValuesAndTakesAnswers(t *testing.T) {
	got, screen := converse(t, []string{"testdata/small/unknown-statuses/cohort.csv"},
		turn{"┃ Which column says whether a student left?", enter},
		turn{`┃ In "Situação", what does "ABANDONO" (40 rows)`, enter},
		turn{`┃ In "Situação", what does "CANCELAMENTO A PEDIDO"`, down + enter},
		turn{`┃ In "Situação", what does "DESLIGAMENTO"`, down + enter},
		turn{`┃ In "Situação", what does "GRADUADO"`, enter},
		turn{`┃ In "Situação", what does "REGULAR"`, down + down + enter},
		turn{"┃ Which columns are protected", space + enter},
		turn{"┃ Which columns may be learned from?", enter})
	wantAll(t, screen, "DESLIGAMENTO (53), ABANDONO (40)", "Branca (69)", "dropout check")
	same(t, "cohort", got, spec.Cohort{
		Path: "cohort.csv", ID: []string{"Matrícula"}, Include: []string{"Nota"}, Protected: []string{"Cor"},
		Outcome: spec.Outcome{
			Column: "Situação", Dropout: []string{"ABANDONO", "CANCELAMENTO A PEDIDO", "DESLIGAMENTO"}, Stayed: []string{"GRADUADO"}, Unresolved: []string{"REGULAR"},
		},
	})
}

func TestEveryOptionIsOnTheScreen(t *testing.T) {
	files, _ := synthetic.University(600, 1)
	folder := folderOf(t, files)
	got, _ := converse(t, []string{filepath.Join(folder, "terms.csv"), "--students", filepath.Join(folder, "students.csv")},
		turn{"┃ Which columns are protected", ""}, turn{"first_generation", enter},
		turn{"┃ Which columns may be learned from?", ""}, turn{"entrance_score", up + space + enter})
	same(t, "protected", got.Protected, []string{"gender"})
	same(t, "the last to learn from", got.Include[len(got.Include)-2:], []string{"entrance_score", "first_generation"})
}

func TestTheDialogueAsksAboutStrayWords(t *testing.T) {
	got, _ := converse(t, []string{"testdata/small/one-bad-column-at-a-time/inf.csv"},
		turn{"┃ Which columns may be learned from?", enter}, turn{`┃ "failed_per_passed" holds "inf"`, enter})
	same(t, "missing and gaps", []any{got.Missing, len(got.Gaps)}, []any{[]string{"inf"}, 0})
}

func TestAnUnansweredQuestionLeavesAGap(t *testing.T) {
	got, screen := converse(t, []string{"testdata/small/status-flag-as-outcome/cohort.csv"},
		turn{"┃ Which column says whether a student left?", enter},
		turn{`┃ In "Retained", what does "0"`, up + enter}, // I don't know
		turn{`┃ In "Retained", what does "1"`, interrupt})
	wantAll(t, screen, "cohort.outcome.dropout: Which values")
	same(t, "outcome", got.Outcome, spec.Outcome{Column: "Retained"})
	same(t, "learned from", got.Include, []string{"gpa", "income"})
}
