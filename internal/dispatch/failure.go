package dispatch

import (
	"errors"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/snapshot"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

// FailureKind says what would cure a failure.
type FailureKind string

// The kinds of failure. A Job exits with 1 for Passing and with 2, which is not to be retried, for
// the others.
const (
	// Passing is cured by trying again.
	Passing FailureKind = "Passing"
	// BadInput is cured by a change of spec or snapshot.
	BadInput FailureKind = "BadInput"
	// Denied is cured by other credentials or another bucket policy.
	Denied FailureKind = "Denied"
	// Refused is cured at the storage server, as by restoring an archived object or raising a quota.
	Refused FailureKind = "Refused"
	// StaleSnapshot is cured by the new term's snapshot.
	StaleSnapshot FailureKind = "StaleSnapshot"
	// InputChanged means that a pinned input is gone. It is cured by resolving the inputs again.
	InputChanged FailureKind = "InputChanged"
)

// The kubelet keeps 4 KiB of a termination message, and then cuts its end off at the container's
// equal share of 12 KiB. So a long message comes twice: briefly, and then in full.
const (
	// maxBrief survives in a pod of 20 containers.
	maxBrief = 560
	// maxFull leaves room in a condition's message for what the operator adds.
	maxFull = 1700

	fullBegins, fullEnds = "\n\nIn full: ", "\n(end)"
)

// Failure is why a Job failed, in the engine's own words.
type Failure struct {
	Kind    FailureKind
	Message string
}

// FailureOf classifies an error.
func FailureOf(err error) Failure {
	failure := Failure{Passing, err.Error()}
	switch {
	case errors.Is(err, snapshot.ErrStale):
		failure.Kind = StaleSnapshot
	case errors.Is(err, storage.ErrChanged):
		failure.Kind = InputChanged
	case errors.Is(err, storage.ErrDenied):
		failure.Kind = Denied
	case storage.IsRefusal(err):
		failure.Kind = Refused
	case badinput.Is(err):
		failure.Kind = BadInput
	}
	return failure
}

// String returns the failure as a container's termination message.
func (f Failure) String() string {
	message := string(f.Kind) + ": " + abridge(f.Message, maxBrief)
	if len(f.Message) > maxBrief {
		message += fullBegins + abridge(f.Message, maxFull) + fullEnds
	}
	return message
}

// abridge drops the middle of a long message, which begins with the fault and ends with the cure.
func abridge(message string, limit int) string {
	const gap = " … "
	if len(message) <= limit {
		return message
	}
	half := (limit - len(gap)) / 2
	return strings.ToValidUTF8(message[:half]+gap+message[len(message)-half:], "")
}

// ParseFailure reads a termination message, and reports whether a Job wrote it.
func ParseFailure(message string) (Failure, bool) {
	kind, text, _ := strings.Cut(message, ": ")
	text, rest, _ := strings.Cut(text, fullBegins)
	if full, whole := strings.CutSuffix(rest, fullEnds); whole {
		text = full
	}
	switch kind := FailureKind(kind); kind {
	case Passing, BadInput, Denied, Refused, StaleSnapshot, InputChanged:
		return Failure{kind, text}, true
	}
	return Failure{}, false
}
