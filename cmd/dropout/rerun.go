package main

import (
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

func newRerunCommand() *cobra.Command {
	var e editor
	cmd := &cobra.Command{
		Use:   "rerun NAME",
		Short: "Run the current term of a DropoutSelection in a cluster again",
		Long: `Run the current term again on the snapshot as it is now, by giving the annotation
` + v1alpha1.RerunAnnotation + ` a new value. The published list stays until the new one replaces it.`,
		Example: "  dropout rerun undergraduates",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return e.edit(cmd, args[0], func(selection *v1alpha1.DropoutSelection) (string, error) {
				metav1.SetMetaDataAnnotation(&selection.ObjectMeta, v1alpha1.RerunAnnotation, time.Now().UTC().Format(time.RFC3339Nano))
				if selection.Spec.Suspend {
					return "A run is requested, and will start once spec.suspend is unset.", nil
				}
				return "A run is requested. To follow it: " + commandFor(cmd, "status", selection), nil
			})
		},
	}
	e.register(cmd)
	return cmd
}
