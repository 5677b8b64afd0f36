// Package publicdata finds the public cohorts that some tests read. They are not part of the
// repository: DROPOUT_TEST_DATA names their folder.
package publicdata

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns the path of a file in the folder. The test is skipped when no folder is named, and
// fails when the folder lacks the file.
func Path(tb testing.TB, name string) string {
	tb.Helper()
	folder := os.Getenv("DROPOUT_TEST_DATA")
	if folder == "" {
		tb.Skip("DROPOUT_TEST_DATA is not set")
	}
	path := filepath.Join(folder, name)
	if _, err := os.Stat(path); err != nil {
		tb.Fatal(err)
	}
	return path
}
