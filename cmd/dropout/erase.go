package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/rights"
)

func newEraseCommand() *cobra.Command {
	var where results
	var ids string
	cmd := &cobra.Command{
		Use:   "erase -f MANIFEST --ids FILE [--out DIR]",
		Short: "Remove students from every kept run",
		Long: `Remove students from every list, workbook and score that the runs have written. It also deletes
all scratch objects and, in a versioned bucket, all old versions of the runs' files. This cannot be undone.

The runs stay valid, and erasures.jsonl records that an erasure happened, but not of whom. If the
command is interrupted, give it again. The registrar's exports are left as they are: name the students
in cohort.withhold, with the word "processing", or the next run will score them again.

FILE has one id on each line, or is a table with the columns of cohort.id.`,
		Example: "  dropout erase -f selection.yaml --ids requests.csv",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			book, cohort, err := where.open()
			if err == nil && cohort == nil {
				cohort, err = newestCohort(cmd.Context(), book)
			}
			if err != nil {
				return err
			}
			file, err := readIDs(cmd.Context(), ids, *cohort)
			if err != nil {
				return err
			}
			erased, err := rights.Erase(cmd.Context(), book, cohort.ID, file.Keys, time.Now())
			if errors.Is(err, ledger.ErrNoRuns) {
				return fmt.Errorf("%w: "+sameFlags, err)
			} else if err != nil {
				return fmt.Errorf("the erasure is not complete, so give the command again: %w", err)
			}
			return printErased(cmd.OutOrStdout(), erased, file)
		},
	}
	where.register(cmd)
	cmd.Flags().StringVar(&ids, "ids", "", "a `file` of the ids of the students to erase")
	cobra.CheckErr(cmd.MarkFlagRequired("ids"))
	return cmd
}

func newestCohort(ctx context.Context, book *ledger.Ledger) (*spec.Cohort, error) {
	runs, err := book.Runs(ctx)
	if err != nil || len(runs) == 0 {
		return nil, cmp.Or(err, errNoRuns)
	}
	return &runs[0].Spec.Cohort, nil
}

func readIDs(ctx context.Context, path string, cohort spec.Cohort) (*records.IDFile, error) {
	if len(cohort.ID) == 0 {
		return nil, badinput.Errorf("without cohort.id the runs know students only by their row in each export, so none can be found: delete the runs instead")
	}
	copied, err := fetchFiles(ctx, path, "", "", nil)
	if err != nil {
		return nil, err
	}
	defer copied.Close()
	file, err := records.ReadIDFile(ctx, copied.Open, path, records.NewSchema(cohort, ""), cohort.Encoding)
	if err == nil && len(file.Keys) == 0 {
		return nil, badinput.Errorf("%s names nobody: write one id on each line", path)
	}
	return file, err
}

// printErased returns an error for whatever may still name one of the students.
func printErased(out io.Writer, e rights.Erased, file *records.IDFile) error {
	w := columns(out)
	fmt.Fprintf(w, "Students asked for\t%d\n", e.Students)
	fmt.Fprintf(w, "Found and erased\t%d\n", e.Found)
	fmt.Fprintf(w, "Runs changed\t%d\n", e.Runs)
	fmt.Fprintf(w, "Files rewritten\t%d\n", e.Files)
	fmt.Fprintf(w, "Old versions deleted\t%d\n", e.OldVersions)
	w.Flush()
	if e.Found < e.Students {
		fmt.Fprintln(out, "\nA student who is not found was never scored, was erased before, or has another id.")
	}
	fmt.Fprintln(out, "\nThe exports, and copies that advisers have downloaded, are not changed. To keep these students\nout of later runs, name them in cohort.withhold with the word \"processing\".")
	var left []error
	if len(e.Misspelled) > 0 {
		left = append(left, badinput.Errorf("%s: %d of the ids, the first being number %d in the file, differ from a student's only in letter case or leading zeros, and were not erased: spell them as scores.csv does",
			file.Name, len(e.Misspelled), e.Misspelled[0]+1))
	}
	if len(e.Unsearched) > 0 {
		left = append(left, badinput.Errorf("the runs %q have other id columns, and were not searched: erase again with their manifest, or delete them", e.Unsearched))
	}
	return errors.Join(left...)
}
