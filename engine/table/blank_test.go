package table

import (
	"strings"
	"testing"
)

func TestRowsBelowManyEmptyLinesAreRead(t *testing.T) {
	rows := "a,b\n" + strings.Repeat("1,2\n", 2*sampleRows)
	got, err := Read(t.Context(), file(rows+strings.Repeat("\r\n", maxRecordBytes*3/4)+"3,4\n"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if want := 2*sampleRows + 1; got.Rows != want {
		t.Errorf("read %d rows, want %d", got.Rows, want)
	}
}
