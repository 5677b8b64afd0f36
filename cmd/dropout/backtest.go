package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/run"
)

func newBacktestCommand() *cobra.Command {
	var in input
	var terms int
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "backtest (-f MANIFEST | COHORT --label COLUMN --dropout STATUS --term COLUMN --id COLUMN)",
		Short: "Replay past terms, and compare each list with what then happened",
		Long: `Replay the latest terms whose outcomes are known, each from what was known when it ended, and
compare each list with what then happened. With --as-of, that term is the last one replayed.`,
		Example: "  dropout backtest -f selection.yaml --source exports --terms 4",
		RunE: func(cmd *cobra.Command, args []string) error {
			request, err := in.request(args)
			if err != nil {
				return err
			}
			files, err := run.FetchNow(cmd.Context(), request.Source, request.Spec.Cohort, cmp.Or(request.Term, in.asOf))
			if err != nil {
				return in.explain(err, request)
			}
			defer files.Close()
			progress, finish := newProgress(cmd.ErrOrStderr())
			replays, err := engine.Backtest(cmd.Context(), engine.Request{
				Cohort: request.Spec.Cohort, Selection: request.Spec.Selection, Source: files.Open, AsOf: in.asOf, Threads: request.Threads, Progress: progress,
			}, terms)
			finish()
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), replays)
			}
			printReplays(cmd.OutOrStdout(), replays)
			return nil
		},
	}
	cmd.Flags().IntVar(&terms, "terms", 4, "how many terms to replay")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the figures as JSON")
	in.register(cmd)
	return cmd
}

func printReplays(out io.Writer, replays []engine.Replay) {
	w := columns(out)
	fmt.Fprintln(w, "Term\tStudents\tLeft\tListed\tExpected coverage\tCoverage\tPrecision\tCaught in top 10%\tShare for 80%\tROC AUC")
	var coverage, precision, caught, share, auc float64
	for _, r := range replays {
		fmt.Fprintf(w, "%s\t%d\t%d\t%d\t%s\t%s\t%s\t%s\t%s\t%.3f\n", r.Term, r.Students, r.TP+r.FN, r.ListSize, summary.Percent(r.ExpectedCoverage),
			summary.Percent(r.Recall), summary.Percent(r.Precision), summary.Percent(r.CaughtInTopTenth), summary.Percent(r.ShareFor80), r.ROCAUC)
		coverage, precision, caught, share, auc = coverage+r.Recall, precision+r.Precision, caught+r.CaughtInTopTenth, share+r.ShareFor80, auc+r.ROCAUC
	}
	n := float64(len(replays))
	fmt.Fprintf(w, "Mean\t\t\t\t\t%s\t%s\t%s\t%s\t%.3f\n", summary.Percent(coverage/n), summary.Percent(precision/n), summary.Percent(caught/n), summary.Percent(share/n), auc/n)
	w.Flush()
	for _, r := range replays {
		if len(r.Holds) > 0 {
			fmt.Fprintf(out, "\nThe list for %s would have been held:\n", r.Term)
			printFindings(out, r.Holds)
		}
	}
}
