package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/propose"
)

const proposedManifest = `apiVersion: dropout-operator.io/v1alpha1
kind: DropoutSelection
metadata:
  name: students
spec:
  storage: # fill this in for a cluster; on a laptop, --source stands in for it
    endpoint: https://s3.example.edu
    bucket: registrar
    secretRef: {name: registrar-s3}
  selection:
    coverage: 80%% # the share of coming dropouts to reach; add capacity to cap the list
  cohort:
    %s
`

func newInitCommand() *cobra.Command {
	var (
		students string
		format   spec.Format
	)
	cmd := &cobra.Command{
		Use:   "init COHORT",
		Short: "Propose a manifest from a registrar's file",
		Example: `  dropout init exports/cohort.csv > selection.yaml
  dropout init exports/terms.parquet --students exports/students.parquet > selection.yaml`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			snapshot, err := fetchFiles(cmd.Context(), args[0], students)
			if err != nil {
				return err
			}
			defer snapshot.Close()
			proposed, notes, err := propose.Cohort(cmd.Context(), snapshot.Open, args[0], students, format)
			if err != nil {
				return err
			}
			source, err := relocate(&proposed)
			if err != nil {
				return err
			}
			body, err := yaml.Marshal(proposed)
			if err != nil {
				return err
			}
			for _, note := range notes {
				fmt.Fprintln(cmd.OutOrStdout(), "#", strings.Join(strings.Fields(note), " "))
			}
			fmt.Fprintf(cmd.OutOrStdout(), proposedManifest, strings.ReplaceAll(strings.TrimSpace(string(body)), "\n", "\n    "))
			fmt.Fprintf(cmd.ErrOrStderr(), "Confirm the notes at the top of the manifest, then: dropout check -f MANIFEST --source %q\n", source)
			return nil
		},
	}
	cmd.Flags().StringVar(&students, "students", "", "the student table's `file`, when COHORT holds term records")
	formatFlags(cmd.Flags(), &format)
	return cmd
}

// relocate turns the cohort's local paths into keys, and returns the folder that they are keys in.
func relocate(c *spec.Cohort) (string, error) {
	folder := filepath.Dir(filepath.Clean(c.Path))
	paths := []*string{&c.Path}
	if c.History != nil && c.History.Students != "" {
		paths = append(paths, &c.History.Students)
	}
	for _, path := range paths {
		key, err := filepath.Rel(folder, *path)
		if err != nil || !filepath.IsLocal(key) {
			return "", badinput.Errorf("%s is outside %s: keep the two files in one folder, as they will be in the bucket", *path, folder)
		}
		if strings.HasSuffix(*path, "/") {
			key += "/"
		}
		*path = filepath.ToSlash(key)
	}
	return folder, nil
}
