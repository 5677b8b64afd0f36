package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

// cluster reaches a DropoutSelection as kubectl would, with the user's own rights.
type cluster struct {
	client.Client
	kubeconfig string
	overrides  clientcmd.ConfigOverrides
}

func (c *cluster) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&c.overrides.Context.Namespace, "namespace", "n", "", "the resource's `namespace` (default: the context's)")
	flags.StringVar(&c.overrides.CurrentContext, "context", "", "the kubeconfig's `context` to use")
	flags.StringVar(&c.kubeconfig, "kubeconfig", "", "the kubeconfig `file` (default: as for kubectl)")
	flags.StringVar(&c.overrides.AuthInfo.Impersonate, "as", "", "a `user` to act as")
}

// selection connects, and reads the resource of this name.
func (c *cluster) selection(cmd *cobra.Command, name string) (*v1alpha1.DropoutSelection, error) {
	namespace, err := c.connect(cmd)
	if err != nil {
		return nil, badinput.Errorf("no cluster to ask; check KUBECONFIG and --context: %w", err)
	}
	return c.read(cmd.Context(), client.ObjectKey{Namespace: namespace, Name: name})
}

func (c *cluster) connect(cmd *cobra.Command) (namespace string, err error) {
	files := clientcmd.NewDefaultClientConfigLoadingRules()
	files.ExplicitPath = c.kubeconfig
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(files, &c.overrides)
	config, err := loader.ClientConfig()
	if err != nil {
		return "", err
	}
	config.WarningHandler = rest.NewWarningWriter(cmd.ErrOrStderr(), rest.WarningWriterOptions{})
	scheme, types := runtime.NewScheme(), runtime.NewSchemeBuilder(corev1.AddToScheme, v1alpha1.AddToScheme)
	if err := types.AddToScheme(scheme); err != nil {
		return "", err
	}
	if c.Client, err = client.New(config, client.Options{Scheme: scheme, FieldOwner: "dropout"}); err != nil {
		return "", err
	}
	namespace, _, err = loader.Namespace()
	return namespace, err
}

func (c *cluster) read(ctx context.Context, name client.ObjectKey) (*v1alpha1.DropoutSelection, error) {
	selection := new(v1alpha1.DropoutSelection)
	err := c.Get(ctx, name, selection)
	if apierrors.IsNotFound(err) {
		err = fmt.Errorf(`%w in namespace %s; "kubectl get dsel --all-namespaces" lists them`, err, name.Namespace)
	}
	return selection, blameUser(err)
}

// blameUser marks the API server's refusals, which no second try would cure, as bad input.
func blameUser(err error) error {
	if apierrors.IsNotFound(err) || apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err) || apierrors.IsInvalid(err) || meta.IsNoMatchError(err) {
		return badinput.Errorf("%w", err)
	}
	return err
}

// commandFor spells a command on a resource as the user would type it.
func commandFor(cmd *cobra.Command, verb string, selection *v1alpha1.DropoutSelection) string {
	command := cmd.Root().DisplayName() + " " + verb + " " + selection.Name + " --namespace " + selection.Namespace
	if context := cmd.Flag("context").Value.String(); context != "" {
		command += " --context " + context
	}
	return command
}
