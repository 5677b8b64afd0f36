package main

import (
	"encoding/json"
	"io"

	"github.com/spf13/cobra"

	"github.com/dropout-operator/dropout-operator/internal/run"
)

func newRunCommand() *cobra.Command {
	var in input
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "run (-f MANIFEST | COHORT --label COLUMN --dropout STATUS)",
		Short: "Select a model and publish the counselling list",
		Long: `Select a model and publish the counselling list.

With a manifest, the snapshot is read from its bucket and the run is written there, with the keys in
AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. --source and --out put folders in the bucket's place.`,
		Example: `  dropout run -f selection.yaml --source exports
  dropout run cohort.csv --id StudentID --label Status --dropout Withdrawn --unresolved Enrolled --coverage 80%`,
		RunE: func(cmd *cobra.Command, args []string) error {
			request, err := in.request(args)
			if err != nil {
				return err
			}
			return in.explain(publish(cmd, request, asJSON), request)
		},
	}
	cmd.Flags().StringVar(&in.out, "out", "", "the `folder` to write to (default: the bucket if that is the source, else "+defaultOut+")")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the run's manifest")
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
