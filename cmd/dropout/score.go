package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/listing"
	"github.com/dropout-operator/dropout-operator/engine/model"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/run"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

func newScoreCommand() *cobra.Command {
	var modelPath, students, withhold string
	var listOnly, whole, complete bool
	var tables map[string]string
	var format spec.Format
	var relax []spec.Check
	cmd := &cobra.Command{
		Use:   "score --model FILE ROSTER",
		Short: "Score more students with a published model",
		Long: `Score more students with a published model, and print them as a run's scores.csv does.
A student is listed whose score reaches the published threshold, whoever else is in the file.
With --whole-roster, the file gets a list of its own instead, by the run's coverage, capacity and quotas.

ROSTER has the snapshot's columns; for a history, it holds all of the students' term records. A column
on another scale or coding than in training stops the command, unless you give --relax outside-training.`,
		Example: "  dropout score --model model.json late-enrolments.csv > scores.csv",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := readModel(cmd.Context(), modelPath)
			if err != nil {
				return err
			}
			snapshot, err := fetchFiles(cmd.Context(), args[0], students, withhold, tables)
			if err != nil {
				return err
			}
			defer snapshot.Close()
			ranking, list, err := engine.Score(cmd.Context(), file, engine.Roster{
				Source: snapshot.Open, Path: args[0], Students: students, Tables: tables, Withhold: withhold,
				Format: format, Relax: relax, Whole: whole, Complete: complete,
			})
			if err != nil {
				return err
			}
			sheet := ranking.ScoreSheet
			if listOnly {
				if err := engine.Explain(cmd.Context(), ranking); err != nil {
					return err
				}
				sheet = ranking.ListSheet
			}
			if _, err := cmd.OutOrStdout().Write(sheet().CSV()); err != nil {
				return err
			}
			printScored(cmd.ErrOrStderr(), ranking, list, file.Capacity != "" || file.Quotas != nil)
			return nil
		},
	}
	cmd.Flags().StringVar(&modelPath, "model", "", "a run's model.json `file`")
	cmd.Flags().StringVar(&students, "students", "", "the student table's `file`, for a history")
	cmd.Flags().StringToStringVar(&tables, "table", nil, "the whole of a further table that the model learned from, as `name=file`")
	cmd.Flags().StringVar(&withhold, "withhold", "", "the `file` of students not to list (cohort.withhold), if the model's run had one")
	cmd.Flags().BoolVar(&listOnly, "list", false, "print only the listed students, with reasons, as a run's list.csv does")
	cmd.Flags().BoolVar(&whole, "whole-roster", false, "the file holds all of a term's students: apply the run's coverage, capacity and quotas to them")
	cmd.Flags().BoolVar(&complete, "complete-records", false, "the term records are short because the students are new, not because terms are missing")
	relaxFlag(cmd.Flags(), &relax)
	formatFlags(cmd.Flags(), &format)
	cobra.CheckErr(cmd.MarkFlagRequired("model"))
	return cmd
}

func printScored(out io.Writer, ranking *listing.Ranking, list summary.List, limited bool) {
	fmt.Fprintf(out, "%d of %d students are listed.\n", list.Size, list.Roster)
	if list.CoverageRange != nil {
		fmt.Fprintf(out, "Expect to reach %s of those who will leave.\n", list.Reach())
	} else if limited {
		fmt.Fprintln(out, "They reach the published threshold. To fit a whole roster to the run's capacity and quotas, give --whole-roster.")
	}
	if ranking.Cohort.Summary.Retrospective {
		fmt.Fprintln(out, "None of them is still enrolled: the file gives each an outcome.")
	}
	if list.Unseen > 0 {
		fmt.Fprintf(out, "%d values are categories that the model never saw, and counted as missing.\n", list.Unseen)
	}
	printFindings(out, ranking.Cohort.Findings)
}

func readModel(ctx context.Context, path string) (*model.File, error) {
	files := storage.LocalFiles()
	object, err := files.Stat(ctx, path)
	if err != nil {
		return nil, err
	}
	data, err := storage.ReadAll(ctx, files, object, model.MaxBytes)
	if err != nil {
		return nil, err
	}
	file, err := model.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// fetchFiles opens a local file, a student table and a withhold file unless they are "", and further tables.
func fetchFiles(ctx context.Context, path, students, withhold string, tables map[string]string) (*run.Snapshot, error) {
	cohort := spec.Cohort{Path: path, History: &spec.History{Students: students}, Office: spec.Office{Withhold: withhold}}
	for name, path := range tables {
		cohort.Tables = append(cohort.Tables, spec.Table{Name: name, Path: path})
	}
	return run.FetchNow(ctx, storage.LocalFiles(), cohort, "")
}
