package synthetic

import (
	"bytes"
	"fmt"

	"github.com/dropout-operator/dropout-operator/engine/spec"
)

// WideUniversity is [University] with further columns in each term record, up to the given number.
// They are whole numbers and decimals that say nothing about who leaves.
func WideUniversity(students, columns int, seed uint64) (files map[string][]byte, cohort spec.Cohort) {
	files, cohort = University(students, seed)
	d, s := newDice(seed+1), sheet{}
	for line := range bytes.Lines(files[cohort.Path]) {
		header := s.bytes == nil
		s.text(string(bytes.TrimSpace(line)))
		for j := bytes.Count(line, []byte(",")) + 1; j < columns; j++ {
			if header {
				s.text(fmt.Sprint("x", j))
			} else {
				s.number(d.normal(50, 10), j%2)
			}
		}
		s.endRow()
	}
	files[cohort.Path] = s.bytes
	return files, cohort
}
