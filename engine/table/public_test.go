package table

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/dropout-operator/dropout-operator/internal/engine/tabletest"
	"github.com/dropout-operator/dropout-operator/internal/publicdata"
)

func public(t *testing.T, name string) []File {
	return []File{Bytes(name, tabletest.Must(os.ReadFile(publicdata.Path(t, name))))}
}

// The digests come from testdata/digests.py.
func TestParquetReadsAsPyarrowDoes(t *testing.T) {
	for line := range strings.Lines(string(tabletest.Must(os.ReadFile("testdata/digests.tsv")))) {
		fields := strings.Fields(line)
		name, want, nested := fields[0], fields[1], fields[2:]
		t.Run(name, func(t *testing.T) {
			files := public(t, name)
			var o Options
			for _, c := range read(t, files, Options{Skip: func(string) bool { return true }}).Columns {
				o.Verbatim = append(o.Verbatim, c.Name)
			}
			for i, column := range nested {
				o.Skip = func(name string) bool { return slices.Contains(nested[:i], name) }
				refusal(t, files, o, fmt.Sprintf("column %q is a nested", column))
			}
			o.Skip = func(name string) bool { return slices.Contains(nested, name) }
			got, digest := read(t, files, o), sha256.New()
			for _, c := range got.Columns {
				if c.Kind != Skipped {
					fmt.Fprintf(digest, "%s\n%s\n", c.Name, strings.Join(texts(got, c), "\n"))
				}
			}
			equal(t, fmt.Sprintf("%x", digest.Sum(nil)[:8]), want)
		})
	}
}

func TestParquetReadsAsItsCSV(t *testing.T) {
	const name = "parquet/delta_encoding_optional_column"
	equal(t, content(read(t, public(t, name+".parquet"), Options{})), content(read(t, public(t, name+"_expect.csv"), Options{})))
}

func TestPublicCohorts(t *testing.T) {
	for name, want := range map[string]string{
		"uci-697/data.csv":              "4424 map[category:1 number:36]",
		"oulad/day60.csv":               "26361 map[category:8 number:12]",
		"midfield-j/terms.parquet":      "174244 map[category:2 number:9 text:1]",
		"synthetic-university/wide.csv": "19717 map[number:93 text:1]",
	} {
		got, kinds := read(t, public(t, name), Options{}), map[Kind]int{}
		for _, c := range got.Columns {
			kinds[c.Kind]++
		}
		equal(t, fmt.Sprint(got.Rows, kinds), want)
	}
}
