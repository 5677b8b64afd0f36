package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dropout-operator/dropout-operator/internal/run"
)

func newRunCommand() *cobra.Command {
	var in input
	var asJSON, trial bool
	cmd := &cobra.Command{
		Use:   "run (-f MANIFEST | COHORT --label COLUMN --dropout STATUS)",
		Short: "Select a model and publish the counselling list",
		Long: `Select a model and publish the counselling list.

With a manifest, the snapshot is read from its bucket and the run is written there, with the keys in
AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. --source and --out put folders in the bucket's place.

A run of a term before that of the published list is written, but not published. Nor is a run that a
check or a gate holds. The command then exits with 3.`,
		Example: `  dropout run -f selection.yaml --source exports
  dropout run cohort.csv --id StudentID --label Status --dropout Withdrawn --unresolved Enrolled --coverage 80%`,
		RunE: func(cmd *cobra.Command, args []string) error {
			request, err := in.request(args)
			if err != nil {
				return err
			}
			if len(in.unused) > 0 {
				fmt.Fprintf(cmd.ErrOrStderr(), "Only a cluster acts on %s.\n", strings.Join(in.unused, ", "))
			}
			request.Trial = trial
			return in.explain(publish(cmd, request, asJSON), request)
		},
	}
	cmd.Flags().StringVar(&in.out, "out", "", "the `folder` to write to (default: the bucket if that is the source, else "+defaultOut+")")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the run's manifest.json in place of the summary")
	cmd.Flags().BoolVar(&trial, "no-publish", false, "make a trial: write the run's files, and leave the published list as it is")
	in.register(cmd)
	return cmd
}

func publish(cmd *cobra.Command, request run.Request, asJSON bool) error {
	progress, finish := newProgress(cmd.ErrOrStderr())
	request.Progress = progress
	result, err := run.Local(cmd.Context(), request)
	finish()
	if err != nil {
		return err
	}
	for _, id := range result.UnknownApprovals {
		fmt.Fprintf(cmd.ErrOrStderr(), "publish.approved names %s, which is no run under the prefix: correct or remove it.\n", id)
	}
	if len(result.Holds) == 0 && result.Latest.Run != result.Manifest.ID {
		fmt.Fprintf(cmd.ErrOrStderr(), "This run is not published. The published run is %s.\n", cmp.Or(result.Latest.Run, "none"))
	}
	if asJSON {
		printFindings(cmd.ErrOrStderr(), result.Holds)
		err = printJSON(cmd.OutOrStdout(), result.Manifest)
	} else {
		printResult(cmd.OutOrStdout(), result, request.Ledger)
	}
	if err == nil && len(result.Holds) > 0 {
		return errHeld
	}
	return err
}

func printJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
