package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

// containerOf4GiB is the limit that dropout gives Go in a container of that size.
const containerOf4GiB = "GOMEMLIMIT=3686MiB"

// scale times the recommended preset on ever more rows of 92 columns. The peer takes no part.
func scale() table {
	t := table{name: "scale", header: "| Rows | Time | Per 1,000 rows | Memory | Test ROC AUC |"}
	for _, rows := range []int{20_000, 200_000, 1_000_000} {
		t.cases = append(t.cases, comparison{strconv.Itoa(rows), func(ctx context.Context, scratch string) error {
			files, c := synthetic.Flat(rows, 92, 1)
			path := filepath.Join(scratch, c.Path)
			if err := os.WriteFile(path, files[c.Path], 0o600); err != nil {
				return err
			}
			clear(files)
			debug.FreeOSMemory()
			var run summary.Run
			spent, err := measure(ctx, &run, "env", containerOf4GiB, *dropout, "run", path, "--json", "--out", scratch, "--id", c.ID[0], "--label", c.Outcome.Column,
				"--dropout", c.Outcome.Dropout[0], "--unresolved", strings.Join(c.Outcome.Unresolved, ","))
			if err == nil {
				fmt.Printf("| %d | %.1f s | %.3f s | %.0f MiB | %.3f |\n", rows, spent.Seconds, 1000*spent.Seconds/float64(rows), spent.mebibytes, run.Test.ROCAUC)
			}
			return err
		}})
	}
	return t
}
