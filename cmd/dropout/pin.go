package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

func newPinCommand() *cobra.Command {
	var e editor
	var force bool
	cmd := &cobra.Command{
		Use:   "pin NAME RUN",
		Short: "Roll the list of a DropoutSelection in a cluster back to a run",
		Long: `Publish this run and no other, by setting publish.pin. The pin stands until it is removed with
unpin, also when a new term begins.`,
		Example: "  dropout pin undergraduates 2027-1-3f9c0a51be-0b1d94c6aa",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			run := args[1]
			return e.edit(cmd, args[0], func(selection *v1alpha1.DropoutSelection) (string, error) {
				if run == "" || !force && !showsFinished(selection.Status, run) {
					return "", badinput.Errorf("%q is not among the finished runs that %q shows; correct it or, for an older run, add --force",
						run, commandFor(cmd, "status", selection))
				}
				selection.Spec.Publish.Pin = v1alpha1.RunID(run)
				return fmt.Sprintf("Run %s is pinned. To let newer lists be published again: %s", run, commandFor(cmd, "unpin", selection)), nil
			})
		},
	}
	cmd.Flags().BoolVar(&force, "force", false, "pin a run that is too old for status to show")
	e.register(cmd)
	return cmd
}

func showsFinished(status v1alpha1.DropoutSelectionStatus, run string) bool {
	return status.Current != nil && status.Current.Run == run || slices.ContainsFunc(status.History, func(record v1alpha1.Record) bool {
		return record.Run == run && record.Outcome != v1alpha1.OutcomeFailed
	})
}

func newUnpinCommand() *cobra.Command {
	var e editor
	cmd := &cobra.Command{
		Use:     "unpin NAME",
		Short:   "Remove the pin of a DropoutSelection in a cluster",
		Example: "  dropout unpin undergraduates",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return e.edit(cmd, args[0], func(selection *v1alpha1.DropoutSelection) (string, error) {
				selection.Spec.Publish.Pin = ""
				return "The pin is removed, and the operator will publish the newest run that passed or was approved.", nil
			})
		},
	}
	e.register(cmd)
	return cmd
}
