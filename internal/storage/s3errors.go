package storage

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

var (
	errWrongKeys   = fmt.Errorf("%w: the server does not accept the keys; check %s and %s", ErrDenied, AccessKeyIDName, SecretAccessKeyName)
	errWrongToken  = fmt.Errorf("%w: the session token is wrong or has expired; renew %s", ErrDenied, SessionTokenName)
	errWrongRegion = badinput.Errorf("the bucket is in another region; check storage.region and, on AWS, that storage.endpoint names the bucket's region, as s3.eu-west-1.amazonaws.com does")
	errNoIfMatch   = badinput.Errorf("the server refuses to replace the object although its ETag matches (HTTP 412); upgrade the server, or let If-Match through the proxy in front of it")
	errTryAgain    = errors.New("the server is busy; try again")

	// byCode holds the only error codes that we act on. A code is never repeated: like the rest of
	// a reply, it could carry anything from any server that the endpoint names.
	byCode = map[string]error{
		"NoSuchKey":                          ErrNotFound,
		"NoSuchVersion":                      ErrNotFound,
		"NoSuchBucket":                       fmt.Errorf("%w: create it, or correct storage.bucket", ErrNoBucket),
		"InvalidAccessKeyId":                 errWrongKeys,
		"SignatureDoesNotMatch":              errWrongKeys,
		"ExpiredToken":                       errWrongToken,
		"InvalidToken":                       errWrongToken,
		"InvalidTokenId":                     errWrongToken,
		"AuthorizationHeaderMalformed":       errWrongRegion,
		"IllegalLocationConstraintException": errWrongRegion,
		"InvalidRegion":                      errWrongRegion,
		"PermanentRedirect":                  errWrongRegion,
		"InvalidObjectState":                 badinput.Errorf("the object is archived; restore it"),
		"ConditionalRequestConflict":         ErrConflict,
		"RequestTimeTooSkewed":               errors.New("this machine's clock and the server's are too far apart; synchronise both, as with NTP"),
		"RequestTimeout":                     errTryAgain,
		"OperationAborted":                   errTryAgain,
		"IncompleteBody":                     errTryAgain,
		"BadDigest":                          errTryAgain,
	}
)

// explain restates a client's error in our own words.
func (s *S3) explain(ctx context.Context, key string, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return fmt.Errorf("%s: %w", s.URI(key), ctx.Err())
	}
	return serverError{fmt.Errorf("%s: %w", s.URI(key), classify(err))}
}

// statusOf returns the HTTP status of a refusal, or 0.
func statusOf(err error) int { return minio.ToErrorResponse(err).StatusCode }

type serverError struct{ error }

func (e serverError) Unwrap() error { return e.error }

// IsRefusal reports whether an error is bad input that came of asking a server. Its cure may lie
// with that server, and so change neither a spec nor a snapshot.
func IsRefusal(err error) bool {
	_, fromServer := errors.AsType[serverError](err)
	return fromServer && badinput.Is(err)
}

func classify(err error) error {
	if reply, ok := errors.AsType[minio.ErrorResponse](err); ok {
		return classifyReply(reply)
	}
	if reply, ok := errors.AsType[credentials.ErrorResponse](err); ok {
		switch reply.STSError.Code {
		case "AccessDenied", "InvalidIdentityToken", "IDPRejectedClaim", "InvalidParameterValue", "ValidationError":
			return fmt.Errorf("%w: STS refused the web identity; check the role, its trust policy and the audience", ErrDenied)
		}
		return errors.New("STS gave no keys for the web identity")
	}
	if token, ok := errors.AsType[tokenError](err); ok {
		return token
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return badinput.Errorf("the server's certificate is not trusted for this name, or has expired; supply its CA or correct storage.endpoint")
	}
	network, isNetwork := errors.AsType[*net.OpError](err)
	timeout, _ := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, errLinkLocal):
		return errLinkLocal
	case errors.Is(err, http.ErrSchemeMismatch):
		return badinput.Errorf("the server does not speak TLS; to do without, start storage.endpoint with http://")
	case isNetwork:
		return network
	case timeout != nil && timeout.Timeout():
		return errors.New("the server did not answer in time")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the reply was cut short")
	}
	return errors.New("the connection broke, or the reply was not S3's")
}

func classifyReply(reply minio.ErrorResponse) error {
	if known, ok := byCode[reply.Code]; ok {
		return known
	}
	switch status := reply.StatusCode; {
	case status == http.StatusPreconditionFailed:
		return ErrConflict
	case status == http.StatusForbidden, status == http.StatusUnauthorized:
		return fmt.Errorf("%w: check the credentials, and that their policy covers this key and listing the bucket", ErrDenied)
	case status == http.StatusNotImplemented:
		return badinput.Errorf("the server lacks a feature that was asked for; check the server-side encryption")
	case status == http.StatusMovedPermanently && reply.Region != "":
		return errWrongRegion
	case status/100 == 3:
		return badinput.Errorf("the server redirects (HTTP %d), which is not followed; correct storage.endpoint or storage.region", status)
	case status/100 == 4 && status != http.StatusRequestTimeout && status != http.StatusTooManyRequests:
		return badinput.Errorf("the server refused the request (HTTP %d); check the key, and storage's endpoint, region and encryption", status)
	default:
		return fmt.Errorf("the server failed (HTTP %d)", status)
	}
}
