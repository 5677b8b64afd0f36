package resource

import (
	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

// Connection returns the way to the bucket, without credentials.
func Connection(selection *v1alpha1.DropoutSelection) storage.Connection {
	declared := selection.Spec.Storage
	connection := storage.Connection{
		Endpoint:  declared.Endpoint,
		Bucket:    declared.Bucket,
		Region:    declared.Region,
		PathStyle: declared.PathStyle,
		CA:        declared.CABundle,
	}
	if encryption := declared.Encryption; encryption != nil {
		connection.Encryption = map[string]string{"SSE-S3": storage.SSES3, "SSE-KMS": storage.SSEKMS}[encryption.Type]
		connection.KMSKeyID = encryption.KMSKeyID
	}
	return connection
}

// Spec returns all that can change a run's result.
func Spec(selection *v1alpha1.DropoutSelection) ledger.Spec {
	return ledger.Spec{Cohort: selection.Spec.Cohort, Selection: selection.Spec.Selection, Rerun: selection.Rerun()}
}

// Policy returns the rules of publication. The caller says which run is wanted.
func Policy(selection *v1alpha1.DropoutSelection) ledger.Policy {
	publish := selection.Spec.Publish
	policy := ledger.Policy{
		Pin:            ledger.ID(publish.Pin),
		ManualApproval: publish.RequireApproval,
		Gates: ledger.Gates{
			MinRecall:      publish.Gates.MinRecall.Share(),
			MinPrecision:   publish.Gates.MinPrecision.Share(),
			MaxCoverageGap: publish.Gates.MaxCoverageGap.Share(),
			MinListSize:    int(publish.Gates.MinListSize),
			MaxListSize:    int(publish.Gates.MaxListSize),
		},
	}
	for _, run := range publish.Approved {
		policy.Approved = append(policy.Approved, ledger.ID(run))
	}
	return policy
}
