package table

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

// BadColumn is a column whose cells cannot be read.
type BadColumn struct {
	Name string
	// Words stand among its numbers or dates. They are students' values, so Err does not hold them.
	Words []string
	Err   error
}

func (d *draft) strayWords() (words []string) {
	for i, m := range d.meanings {
		if m.form == word && !m.date.valid() && m.level != "none" {
			words = append(words, Fold(d.words[i]))
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// report names all the bad columns at once, so that one correction of the export or the spec does.
func (b *builder) report(columns []BadColumn) error {
	const most = 20
	var faults []error
	strays := false
	for _, c := range columns {
		switch {
		case c.Err == nil:
		case b.options.Refused != nil:
			b.options.Refused(c)
		default:
			faults, strays = append(faults, c.Err), strays || len(c.Words) > 0
		}
	}
	if len(faults) > most {
		faults = append(faults[:most], fmt.Errorf("%d more columns cannot be read", len(faults)-most))
	}
	if strays {
		faults = append(faults, errors.New("a word that stands for an empty cell can be listed in cohort.missing (--missing)"))
	}
	if len(faults) == 0 {
		return nil
	}
	return badinput.Errorf("%w", errors.Join(faults...))
}
