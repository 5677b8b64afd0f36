package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

// editor changes a resource in the cluster, or prints the change for a commit.
type editor struct {
	cluster
	print bool
}

// change edits a resource, and says what will follow.
type change func(*v1alpha1.DropoutSelection) (effect string, err error)

func (e *editor) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&e.print, "print", false, "change nothing, and print the YAML to merge into the manifest in Git")
	e.cluster.register(cmd)
}

func (e *editor) edit(cmd *cobra.Command, name string, do change) error {
	// The lock keeps two approvals at once from losing one, since a patch replaces a list whole.
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		before, err := e.selection(cmd, name)
		if err != nil {
			return err
		}
		after := before.DeepCopy()
		effect, err := do(after)
		switch {
		case err != nil:
			return err
		case equality.Semantic.DeepEqual(before, after):
			fmt.Fprintf(cmd.ErrOrStderr(), "Nothing to change: %s says so already.\n", before.Owner())
			return nil
		case e.print:
			return printChange(cmd.OutOrStdout(), before, after)
		}
		if err := e.Patch(cmd.Context(), after, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); err != nil {
			return blameUser(err)
		}
		fmt.Fprintln(cmd.OutOrStdout(), effect)
		if tool := deployedBy(before); tool != "" {
			fmt.Fprintf(cmd.ErrOrStderr(), "%s deploys this resource and may undo the change. Make it in Git too.\n", tool)
		}
		return nil
	})
}

// printChange writes a merge patch that names its resource, so that kustomize takes it as it is.
func printChange(out io.Writer, before, after *v1alpha1.DropoutSelection) error {
	data, err := client.MergeFrom(before).Data(after)
	if err != nil {
		return err
	}
	var patch unstructured.Unstructured
	if err := yaml.Unmarshal(data, &patch.Object); err != nil {
		return err
	}
	patch.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(v1alpha1.Kind))
	patch.SetNamespace(before.Namespace)
	patch.SetName(before.Name)
	text, err := yaml.Marshal(patch.Object)
	if err == nil {
		_, err = out.Write(text)
	}
	return err
}

func deployedBy(selection *v1alpha1.DropoutSelection) string {
	switch {
	case selection.Annotations["argocd.argoproj.io/tracking-id"] != "":
		return "Argo CD"
	case selection.Labels["kustomize.toolkit.fluxcd.io/name"] != "", selection.Labels["helm.toolkit.fluxcd.io/name"] != "":
		return "Flux"
	}
	return ""
}
