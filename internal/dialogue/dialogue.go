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

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/dropout-operator/dropout-operator/internal/engine/propose"
)

// New returns an asker that reads keys from in and draws on out. It answers nothing unless both are a
// terminal that can move its cursor, nor once the user has pressed Ctrl-C.
func New(ctx context.Context, in io.Reader, out io.Writer) propose.Asker {
	keyboard, _ := size(in)
	width, height := size(out)
	present := keyboard > 0 && width > 0 && os.Getenv("TERM") != "dumb"
	return func(q propose.Question) ([]int, bool) {
		if !present {
			return nil, false
		}
		field, chosen := fieldOf(q, width, height)
		// On a screen of its own, a long question neither scrolls away nor leaves lines behind.
		form := huh.NewForm(huh.NewGroup(field)).WithViewHook(func(v tea.View) tea.View { v.AltScreen = true; return v })
		present = form.WithInput(in).WithOutput(out).RunWithContext(ctx) == nil
		if !present || slices.Contains(chosen(), unanswered) {
			return nil, false
		}
		fmt.Fprintln(out, recap(q, chosen()))
		return chosen(), true
	}
}

// size returns a terminal's columns and rows, or zeros for any other stream.
func size(stream any) (width, height int) {
	if file, ok := stream.(*os.File); ok {
		width, height, _ = term.GetSize(int(file.Fd()))
	}
	return width, height
}

const unanswered = -1

// fieldOf returns a question's form field, with one line for each option, and a function that gives
// what was chosen in it.
func fieldOf(q propose.Question, width, height int) (huh.Field, func() []int) {
	const margin, helpLines, longestName = 8, 3, 28
	names := 0
	for _, o := range q.Options {
		if o.Detail != "" {
			names = max(names, min(longestName, len([]rune(o.Name))))
		}
	}
	var options []huh.Option[int]
	for i, o := range q.Options {
		line := ansi.Truncate(plain(fmt.Sprintf("%-*s  %s", names, o.Name, o.Detail)), width-margin, "…")
		options = append(options, huh.NewOption(line, i).Selected(o.Suggested))
	}
	if q.Several {
		var chosen []int
		return huh.NewMultiSelect[int]().Title(plain(q.Text)).Height(height - helpLines).Value(&chosen).Options(options...), func() []int { return chosen }
	}
	var chosen int
	options = append(options, huh.NewOption("I don't know: leave a gap in the manifest", unanswered))
	return huh.NewSelect[int]().Title(plain(q.Text)).Height(height - helpLines).Options(options...).Value(&chosen), func() []int { return []int{chosen} }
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
