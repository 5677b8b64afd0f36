package run

import (
	"context"

	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

// FetchNow copies a cohort's files as they are now.
func FetchNow(ctx context.Context, source storage.Reader, cohort spec.Cohort, term string) (*Snapshot, error) {
	inputs, err := ledger.Resolve(ctx, source, cohort, term)
	if err != nil {
		return nil, err
	}
	return Fetch(ctx, source, inputs)
}
