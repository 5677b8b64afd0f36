package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

func newApproveCommand() *cobra.Command {
	var e editor
	cmd := &cobra.Command{
		Use:   "approve NAME RUN",
		Short: "Publish the held run of a DropoutSelection in a cluster",
		Long: `Publish the held run of a DropoutSelection in a cluster, by adding its id to publish.approved.
You name the run, so that you never approve a newer one than the one whose report you read.`,
		Example: `  dropout approve undergraduates 2027-2-3f9c0a51be-77d2c4e801
  dropout approve undergraduates 2027-2-3f9c0a51be-77d2c4e801 --print`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			run := append(args, "")[1]
			return e.edit(cmd, args[0], func(selection *v1alpha1.DropoutSelection) (string, error) {
				publish, held := &selection.Spec.Publish, selection.Status.Held
				switch {
				case slices.Contains(publish.Approved, v1alpha1.RunID(run)):
					return "", nil
				case held == nil:
					return "", badinput.Errorf("no run of %s waits for approval", selection.Owner())
				case held.Run != run:
					return "", badinput.Errorf("the run that waits for approval is %s; read its report, then name it: %s %s",
						held.Run, commandFor(cmd, "approve", selection), held.Run)
				}
				publish.Approved = append(publish.Approved, v1alpha1.RunID(run))
				if publish.Pin != "" {
					return fmt.Sprintf("Run %s is approved, and will be published once the pin on %s is removed.", run, publish.Pin), nil
				}
				return fmt.Sprintf("Run %s is approved, and the operator will publish it.", run), nil
			})
		},
	}
	e.register(cmd)
	return cmd
}
