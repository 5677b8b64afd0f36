package controllers

import (
	"errors"
	"fmt"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

// state is where a resource stands. A step that cannot go on returns one as its error.
type state struct {
	// condition is the one of Ready, Reconciling and Stalled that is true.
	condition       string
	reason, message string
}

func (s state) Error() string { return s.reason + ": " + s.message }

func ready(reason, format string, args ...any) state {
	return state{v1alpha1.ConditionReady, reason, fmt.Sprintf(format, args...)}
}

func working(reason, format string, args ...any) state {
	return state{v1alpha1.ConditionReconciling, reason, fmt.Sprintf(format, args...)}
}

func stalled(reason, format string, args ...any) state {
	return state{v1alpha1.ConditionStalled, reason, fmt.Sprintf(format, args...)}
}

// apiFault marks an error as the API server's, since an unmarked one is taken for the bucket's.
func apiFault(doing string, err error) error {
	if err == nil {
		return nil
	}
	return working(v1alpha1.ReasonAPIError, "%s: %v", doing, err)
}

// passing reports whether the reconcile met a fault that may be gone in a moment.
func (s state) passing() bool {
	return s.reason == v1alpha1.ReasonStorageUnavailable || s.reason == v1alpha1.ReasonAPIError
}

func stateOf(err error) state {
	if known, ok := errors.AsType[state](err); ok {
		return known
	}
	switch {
	case errors.Is(err, storage.ErrDenied):
		return stalled(v1alpha1.ReasonAccessDenied, "%v", err)
	case errors.Is(err, storage.ErrNoBucket):
		return stalled(v1alpha1.ReasonBucketNotFound, "%v", err)
	case errors.Is(err, ledger.ErrOwned):
		return stalled(v1alpha1.ReasonPrefixOwned, "%v", err)
	case errors.Is(err, ledger.ErrNoSuchPin):
		return stalled(v1alpha1.ReasonPinNotFound, "%v", err)
	case badinput.Is(err):
		return stalled(v1alpha1.ReasonStorageError, "%v", err)
	}
	return working(v1alpha1.ReasonStorageUnavailable, "%v", err)
}
