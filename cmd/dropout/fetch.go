package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/resource"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

// download is the flags that say which file to fetch, from where and to where.
type download struct {
	cluster
	run, out, endpoint string
}

func newFetchCommand() *cobra.Command {
	var d download
	cmd := &cobra.Command{
		Use:   "fetch NAME [report | list | FILE]",
		Short: "Download the report or the list of a DropoutSelection in a cluster",
		Long: `Download the report (the default), the list or another file of a run, such as list.xlsx, and check
it against the run's manifest. The run is the published one, unless --run names another.

The bucket is read with your own rights: with the keys in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY
if they are set, and otherwise with the resource's Secret, if the cluster lets you read it.`,
		Example: `  dropout fetch undergraduates report --run held
  dropout fetch undergraduates list --out list.csv`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			selection, err := d.selection(cmd, args[0])
			if err != nil {
				return err
			}
			id, err := d.runOf(selection.Status)
			if err != nil {
				return err
			}
			file := ledger.ReportFile
			if len(args) > 1 {
				file = cmp.Or(map[string]string{"report": ledger.ReportFile, "list": ledger.ListFile}[args[1]], args[1])
			}
			content, err := d.fetch(cmd.Context(), selection, id, file)
			if err != nil {
				return err
			}
			if d.out == "-" {
				_, err = cmd.OutOrStdout().Write(content)
				return err
			}
			path := cmp.Or(d.out, string(id)+"-"+file)
			if err := os.WriteFile(path, content, 0o600); err != nil {
				return badinput.Errorf("%w; choose another file with --out", err)
			}
			fmt.Fprintln(cmd.OutOrStdout(), path)
			return nil
		},
	}
	cmd.Flags().StringVar(&d.run, "run", "published", "a run's `id`, or held, or published")
	cmd.Flags().StringVarP(&d.out, "out", "o", "", "the `file` to write, or - for standard output (default: RUN-FILE in this folder)")
	cmd.Flags().StringVar(&d.endpoint, "endpoint", "", "the bucket's `address` from here, if storage.endpoint works only inside the cluster")
	d.register(cmd)
	return cmd
}

func (d *download) runOf(status v1alpha1.DropoutSelectionStatus) (ledger.ID, error) {
	switch {
	case d.run == "held" && status.Held == nil:
		return "", badinput.Errorf("no run is held; leave --run out for the published one")
	case d.run == "held":
		return ledger.ID(status.Held.Run), nil
	case d.run == "published" && status.Current == nil:
		return "", badinput.Errorf("no run is published yet; for one that waits for approval, add --run held")
	case d.run == "published":
		return ledger.ID(status.Current.Run), nil
	}
	return ledger.ID(d.run), nil
}

func (d *download) fetch(ctx context.Context, selection *v1alpha1.DropoutSelection, id ledger.ID, file string) ([]byte, error) {
	keys, origin, err := d.keys(ctx, selection)
	if err != nil {
		return nil, err
	}
	connection := resource.Connection(selection)
	connection.Endpoint = cmp.Or(d.endpoint, connection.Endpoint)
	bucket, err := storage.NewS3(connection, keys)
	if err != nil {
		return nil, err
	}
	defer bucket.Close()

	runs := ledger.New(bucket, selection.Prefix())
	run, err := runs.Manifest(ctx, id)
	switch {
	case errors.Is(err, storage.ErrDenied):
		return nil, fmt.Errorf("%w; the keys came from %s", err, origin)
	case err != nil:
		return nil, fmt.Errorf("%w; if the bucket has another address from here, give it with --endpoint", err)
	case run == nil:
		return nil, badinput.Errorf("the bucket has no run %q of %s; the status command lists the runs", id, selection.Owner())
	}
	if _, exists := run.Files[file]; !exists || strings.ContainsAny(file, `/\`) {
		return nil, badinput.Errorf("run %s has no file %q; choose from %s", id, file, strings.Join(slices.Sorted(maps.Keys(run.Files)), ", "))
	}
	return runs.ReadFile(ctx, run, file)
}

// keys returns the user's own keys, or else the resource's if the user may read them.
func (d *download) keys(ctx context.Context, selection *v1alpha1.DropoutSelection) (keys storage.Credentials, origin string, err error) {
	const cure = "set " + storage.AccessKeyIDName + " and " + storage.SecretAccessKeyName + " to keys that may read the bucket"
	if own := storage.Keys(os.Getenv); own.AccessKeyID != "" {
		return own, "the environment", nil
	}
	reference := selection.Spec.Storage.SecretRef
	if reference == nil {
		return keys, "", badinput.Errorf("the resource uses web identity, so it has no keys to read; %s", cure)
	}
	var secret corev1.Secret
	if err := d.Get(ctx, client.ObjectKey{Namespace: selection.Namespace, Name: reference.Name}, &secret); err != nil {
		return keys, "", fmt.Errorf("%w; %s", blameUser(err), cure)
	}
	return storage.Keys(func(key string) string { return string(secret.Data[key]) }), "the Secret " + secret.Name, nil
}
