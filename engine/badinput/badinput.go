// Package badinput marks the errors that only a change of spec or data can cure, so that callers
// do not retry them.
package badinput

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

type marked struct{ error }

func (m marked) Unwrap() error { return m.error }

// Errorf is [fmt.Errorf] for bad input. The message names the place and the cure, and holds no
// student's id or record.
func Errorf(format string, args ...any) error { return marked{fmt.Errorf(format, args...)} }

// Is reports whether err, or an error that it wraps, came from [Errorf].
func Is(err error) bool { return errors.As(err, new(marked)) }

// Quoted names the first few of some columns or terms in a message.
func Quoted(names []string) string {
	const most = 8
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, strconv.Quote(name))
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-most)
	}
	return strings.Join(quoted, ", ")
}
