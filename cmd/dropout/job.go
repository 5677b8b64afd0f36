package main

import (
	"log/slog"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/dispatch"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/run"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

func newJobCommand() *cobra.Command {
	var terminationLog string
	cmd := &cobra.Command{
		Use:     "job",
		Short:   "Make one run inside a Job; only the operator calls this",
		Example: "  " + dispatch.OrderVariable + "=... dropout job",
		Hidden:  true,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := carryOutOrder(cmd)
			if err == nil {
				return nil
			}
			failure := dispatch.FailureOf(err)
			_ = os.WriteFile(terminationLog, []byte(failure.String()), 0o600) // the log has the message too
			if failure.Kind != dispatch.Passing {
				return badinput.Errorf("%w", err) // another pod with the same order would fail alike
			}
			return err
		},
	}
	cmd.Flags().StringVar(&terminationLog, "termination-log", "/dev/termination-log", "the `file` in which Kubernetes looks for the cause of a failure")
	return cmd
}

func carryOutOrder(cmd *cobra.Command) error {
	order, err := dispatch.DecodeOrder(os.Getenv(dispatch.OrderVariable))
	if err != nil {
		return err
	}
	log := slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), nil)).With("run", order.ID)
	var shard *ledger.Shard
	if order.Shards > 0 {
		index, err := strconv.Atoi(os.Getenv("JOB_COMPLETION_INDEX"))
		if err != nil || index < 0 || index >= order.Shards {
			return badinput.Errorf("an order for %d shards needs an Indexed Job with as many completions", order.Shards)
		}
		shard, log = &ledger.Shard{Index: index, Count: order.Shards}, log.With("shard", index)
	}
	bucket, err := storage.NewS3(order.Connection, storage.Keys(os.Getenv))
	if err != nil {
		return err
	}
	defer bucket.Close()
	return run.Job(cmd.Context(), bucket, order, shard, log)
}
