package cohort

import (
	"context"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

// readAsOf reads the cohort's file as if it ended with the as-of term, so that later rows do not
// even decide a column's kind. It also returns the keys of the students who had later rows.
func (l *loader) readAsOf(ctx context.Context) (s *sheet, continuing map[string]bool, err error) {
	var keep func(row int) bool
	if l.options.AsOf != "" {
		keys, id, err := l.readKeys(ctx, l.spec.Path)
		if err != nil {
			return nil, nil, err
		}
		t, terms, err := l.readTerms(keys)
		if err != nil {
			return nil, nil, err
		}
		asOf := t.index(l.options.AsOf)
		if asOf < 0 {
			return nil, nil, badinput.Errorf("%s has no term %q to be as of: its terms run from %s to %s", keys.Name, l.options.AsOf, t.names[0], t.names[t.last()])
		}
		keep, continuing = func(row int) bool { return terms[row] <= asOf }, map[string]bool{}
		for row, term := range terms {
			if term > asOf {
				continuing[id.text(int32(row))] = true
			}
		}
	}
	s, err = l.read(ctx, l.spec.Path, keep)
	return s, continuing, err
}
