package table_test

import (
	"strings"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
)

func TestUTF8IsNotReadAsACodePage(t *testing.T) {
	padding := strings.Repeat("2,Ann\n", 20_000)
	for text, want := range map[string]string{
		"id,name\n1,José\n":                "",
		"id,name\n" + padding + "1,José\n": "",
		"id,name\n1,Jos\xe9\n":             "José",
		"\ufeffid,name\n1,José\n":          "José",
		"id,name\n1,Jose\n":                "Jose",
		// The first name's bytes are valid UTF-8 by chance.
		"id,name\n2,\xc9\x94\n1,Jos\xe9\n": "José",
	} {
		options := table.Options{Format: spec.Format{Encoding: "Windows-1252"}, Verbatim: []string{"name"}}
		read, err := table.Read(t.Context(), []table.File{table.Bytes("names.csv", []byte(text))}, options)
		switch {
		case want == "" && (!badinput.Is(err) || !strings.Contains(err.Error(), "names.csv is UTF-8")):
			t.Errorf("%.30q is not refused: %v", text, err)
		case want != "" && (err != nil || read.Columns[1].Text(read.Rows-1) != want):
			t.Errorf("%.30q is not read as %s: %v", text, want, err)
		}
	}
}
