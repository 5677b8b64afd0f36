package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	sheets "github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

func readWide(ctx context.Context, scratch string) error {
	files, described := synthetic.Flat(500_000, 92, 5)
	if err := writeAll(scratch, files); err != nil {
		return err
	}
	clear(files)
	text, columnar, workbook := filepath.Join(scratch, described.Path), filepath.Join(scratch, "cohort.parquet"), filepath.Join(scratch, "cohort.xlsx")
	for path, rows := range map[string]string{columnar: "500000", workbook: "20000"} {
		if _, err := measure(ctx, new(cost), *python, fastest, "save", text, path, rows); err != nil {
			return err
		}
	}
	return cmp.Or(
		compareReading(ctx, "CSV, 500,000 × 94", "Polars", text),
		compareReading(ctx, "Parquet, 500,000 × 94", "Polars", columnar),
		compareReading(ctx, "xlsx, 20,000 × 94", "Polars with calamine", workbook))
}

func readLong(ctx context.Context, scratch string) error {
	files, described := synthetic.WideUniversity(706_000, 13, 5)
	if err := writeAll(scratch, files); err != nil {
		return err
	}
	clear(files)
	return compareReading(ctx, "CSV, 3.6 million × 13", "Polars", filepath.Join(scratch, described.Path))
}

// compareReading prints each side's median of five, taken in turns.
func compareReading(ctx context.Context, input, peer, path string) error {
	ours, theirs := make([]cost, 5), make([]cost, 5)
	for i := range ours {
		_, err := measure(ctx, &theirs[i], *python, fastest, "read", path)
		if err != nil {
			return err
		}
		debug.FreeOSMemory() // the peer too starts without any
		if ours[i], err = measureHere(func() error { return readFile(ctx, path) }); err != nil {
			return err
		}
	}
	median := func(costs []cost) cost {
		slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.Seconds, b.Seconds) })
		return costs[len(costs)/2]
	}
	printSpeed("Reading "+input, peer, median(theirs), median(ours))
	return nil
}

func readFile(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err == nil {
		_, err = sheets.Read(ctx, []sheets.File{{Name: path, Size: info.Size(), ReaderAt: file}}, sheets.Options{Verbatim: []string{"student_id", "term"}})
	}
	return err
}
