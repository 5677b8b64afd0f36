package main

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

// nameAsPlugin makes help and hints say "kubectl dropout" when the program is kubectl-dropout.
func nameAsPlugin(root *cobra.Command, program string) {
	if strings.TrimSuffix(filepath.Base(program), ".exe") != "kubectl-dropout" {
		return
	}
	root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl dropout"}
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		cmd.Example = strings.ReplaceAll(cmd.Example, "  dropout ", "  kubectl dropout ")
	}
}
