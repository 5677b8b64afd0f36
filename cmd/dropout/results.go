package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/resource"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

// results is the flags that say where earlier runs were written.
type results struct{ manifest, out string }

func (r *results) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&r.manifest, "filename", "f", "", "the DropoutSelection `manifest` that made the runs, if one did")
	flags.StringVar(&r.out, "out", "", "the `folder` that the runs were written to (default: the manifest's bucket, or else "+defaultOut+")")
}

// open returns the runs' ledger and, if there is a manifest, its cohort.
func (r *results) open() (*ledger.Ledger, *spec.Cohort, error) {
	store := storage.Folder(cmp.Or(r.out, defaultOut))
	if r.manifest == "" {
		return ledger.New(store, ""), nil, nil
	}
	selection, err := resource.Load(r.manifest)
	if err != nil {
		return nil, nil, err
	}
	if r.out == "" {
		if store, err = storage.NewS3(resource.Connection(selection), storage.Keys(os.Getenv)); err != nil {
			return nil, nil, badinput.Errorf("%w; or name the folder that the runs were written to with --out, such as --out %s", err, defaultOut)
		}
	}
	return ledger.New(store, selection.Prefix()), &selection.Spec.Cohort, nil
}

const sameFlags = "give -f and --out as you did to dropout run; if you gave it --source and no --out, give --out " + defaultOut

var errNoRuns = fmt.Errorf("%w: "+sameFlags, ledger.ErrNoRuns)
