// Package dialogue puts the questions of "dropout init" to the user on a terminal.
package dialogue

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"

	"charm.land/huh/v2"
	"golang.org/x/term"

	"github.com/dropout-operator/dropout-operator/internal/engine/propose"
)

// New returns an asker that reads keys from in and draws on out. It answers nothing unless both are a
// terminal that can move its cursor, nor once the user has pressed Ctrl-C.
func New(ctx context.Context, in io.Reader, out io.Writer) propose.Asker {
	present := isTerminal(in) && isTerminal(out) && os.Getenv("TERM") != "dumb"
	return func(q propose.Question) ([]int, bool) {
		if !present {
			return nil, false
		}
		field, chosen := fieldOf(q)
		present = huh.NewForm(huh.NewGroup(field)).WithInput(in).WithOutput(out).RunWithContext(ctx) == nil
		if !present || slices.Contains(chosen(), unanswered) {
			return nil, false
		}
		fmt.Fprintln(out, recap(q, chosen()))
		return chosen(), true
	}
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

const unanswered = -1

// fieldOf returns a question's form field, and a function that gives what was chosen in it.
func fieldOf(q propose.Question) (huh.Field, func() []int) {
	width := 0
	for _, o := range q.Options {
		if o.Detail != "" {
			width = max(width, len([]rune(o.Name)))
		}
	}
	var options []huh.Option[int]
	for i, o := range q.Options {
		options = append(options, huh.NewOption(plain(fmt.Sprintf("%-*s  %s", min(width, 32), o.Name, o.Detail)), i).Selected(o.Suggested))
	}
	if q.Several {
		var chosen []int
		return huh.NewMultiSelect[int]().Title(plain(q.Text)).Value(&chosen).Options(options...), func() []int { return chosen }
	}
	var chosen int
	options = append(options, huh.NewOption("I don't know: leave a gap in the manifest", unanswered))
	return huh.NewSelect[int]().Title(plain(q.Text)).Options(options...).Value(&chosen), func() []int { return []int{chosen} }
}

// recap is what stays on the screen of an answered question.
func recap(q propose.Question, chosen []int) string {
	names := []string{"none"}
	for i, at := range chosen {
		names = append(names[:i], q.Options[at].Name)
	}
	return plain(q.Text) + "\n  " + plain(strings.Join(names, ", "))
}

// plain keeps a file's text from steering the terminal.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text)
}
