package formula

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestGuardedTextIsNoFormulaAndComesBack(t *testing.T) {
	texts := rapid.StringMatching(`['=+\-@\t\ra ]{0,4}`)
	for seed := range 1000 {
		text := texts.Example(seed)
		cell := Guard(text)
		if strings.IndexAny(cell, "=+-@\t\r") == 0 || Unguard(cell) != text {
			t.Fatalf("%q is guarded as %q and comes back as %q", text, cell, Unguard(cell))
		}
	}
	if got := Guard("'t Hooft"); got != "'t Hooft" {
		t.Errorf("harmless text became %q", got)
	}
}
