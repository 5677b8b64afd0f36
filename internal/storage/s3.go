package storage

import (
	"bytes"
	"cmp"
	"context"
	"crypto/md5"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/encrypt"
	"github.com/minio/minio-go/v7/pkg/s3utils"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

// attempts rides out a blip. A longer outage is for the caller to report and retry.
const attempts = 4

// S3 is a bucket.
type S3 struct {
	// Core's calls are one request each: its reads are not lazy and its writes are never multipart.
	client     *minio.Core
	bucket     string
	encryption encrypt.ServerSide
	transport  *http.Transport
}

// NewS3 returns a bucket without contacting it.
func NewS3(connection Connection, credentials Credentials) (*S3, error) {
	endpoint, err := ParseEndpoint(connection.Endpoint)
	if err != nil {
		return nil, err
	}
	if err := s3utils.CheckValidBucketName(connection.Bucket); err != nil {
		return nil, badinput.Errorf("storage.bucket %q: %w", connection.Bucket, err)
	}
	s := &S3{bucket: connection.Bucket}
	if s.encryption, err = connection.encryption(); err != nil {
		return nil, err
	}
	if s.transport, err = connection.transport(); err != nil {
		return nil, err
	}
	options := &minio.Options{Secure: endpoint.Scheme == "https", Region: connection.Region, BucketLookup: minio.BucketLookupPath, MaxRetries: attempts}
	if options.Creds, err = credentials.provider(connection.WebIdentity, s.transport); err != nil {
		return nil, err
	}
	host := strings.TrimSuffix(endpoint.Host, map[string]string{"http": ":80", "https": ":443"}[endpoint.Scheme])
	if !connection.PathStyle && s3utils.IsVirtualHostSupported(*endpoint, s.bucket) {
		options.BucketLookup, host = minio.BucketLookupDNS, s.bucket+"."+host
	}
	options.Transport = amender{next: asStored{s.transport}, keys: options.Creds, host: host}
	if s.client, err = minio.NewCore(endpoint.Host, options); err != nil {
		return nil, badinput.Errorf("storage.endpoint: %w", err)
	}
	return s, nil
}

// Close drops the idle connections.
func (s *S3) Close() { s.transport.CloseIdleConnections() }

// URI implements [Reader].
func (s *S3) URI(key string) string { return "s3://" + s.bucket + "/" + key }

// Stat implements [Reader].
func (s *S3) Stat(ctx context.Context, key string) (Object, error) {
	info, err := s.client.StatObject(ctx, s.bucket, key, minio.StatObjectOptions{})
	if status := statusOf(err); status == http.StatusBadRequest || status == http.StatusForbidden {
		// The reply to HEAD has no body, so only GET tells an expired token from a wrong region, or a
		// wrong clock from wrong keys.
		var body io.ReadCloser
		if body, info, _, err = s.client.GetObject(ctx, s.bucket, key, minio.GetObjectOptions{}); err == nil {
			body.Close()
		}
	}
	if err != nil {
		return Object{}, s.explain(ctx, key, err)
	}
	return Object{Key: key, Size: info.Size, ETag: info.ETag, Version: info.VersionID, Written: info.LastModified.Unix()}, nil
}

// List implements [Reader].
func (s *S3) List(ctx context.Context, prefix string) ([]Object, error) {
	var objects []Object
	for info := range s.client.ListObjectsIter(ctx, s.bucket, minio.ListObjectsOptions{Prefix: prefix, Recursive: true}) {
		if info.Err != nil {
			return nil, s.explain(ctx, prefix, info.Err)
		}
		if !strings.HasSuffix(info.Key, "/") { // consoles mark folders with such keys
			objects = append(objects, Object{Key: info.Key, Size: info.Size, ETag: info.ETag, Written: info.LastModified.Unix()})
		}
	}
	if err := ctx.Err(); err != nil { // a cancelled listing ends as if it were complete
		return nil, s.explain(ctx, prefix, err)
	}
	slices.SortFunc(objects, func(a, b Object) int { return strings.Compare(a.Key, b.Key) })
	return objects, nil
}

// Open implements [Reader]. It asks for a version only after an overwrite, since that takes a
// further permission.
func (s *S3) Open(ctx context.Context, object Object) (io.ReadCloser, error) {
	body, err := s.get(ctx, object, "")
	if errors.Is(err, ErrChanged) && object.Version != "" {
		if old, oldErr := s.get(ctx, object, object.Version); !badinput.Is(oldErr) {
			return old, oldErr
		}
	}
	return body, err
}

func (s *S3) get(ctx context.Context, object Object, version string) (io.ReadCloser, error) {
	body, info, _, err := s.client.GetObject(ctx, s.bucket, object.Key, minio.GetObjectOptions{VersionID: version})
	explain := func(err error) error { return s.explain(ctx, object.Key, err) }
	pinned := object.ETag != ""
	switch {
	case err != nil:
		err = explain(err)
	case info.ETag == "" && info.Size == 0: // how SeaweedFS answers for a folder
		body.Close()
		err = fmt.Errorf("%s: %w", s.URI(object.Key), ErrNotFound)
	case !pinned || object.ETag == info.ETag: // comparing here, unlike If-Match, works on every server
		return download{body, explain}, nil
	default:
		body.Close()
	}
	if err == nil || pinned && errors.Is(err, ErrNotFound) {
		err = fmt.Errorf("%s: %w", s.URI(object.Key), ErrChanged)
	}
	return nil, err
}

type download struct {
	io.ReadCloser
	explain func(error) error
}

func (d download) Read(p []byte) (int, error) {
	n, err := d.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = d.explain(err)
	}
	return n, err
}

// Put implements [Store].
func (s *S3) Put(ctx context.Context, key string, data []byte, condition Condition) error {
	return putIf(ctx, s, key, data, condition, func() error {
		err := s.put(ctx, key, data, condition)
		switch status := statusOf(err); {
		case status == http.StatusNotImplemented && condition != Always:
			err = s.put(ctx, key, data, Always)
		case status == http.StatusPreconditionFailed && condition.etag != "":
			return s.putWithBareETag(ctx, key, data, condition)
		}
		return s.explain(ctx, key, err)
	})
}

// putWithBareETag follows a refusal of If-Match. Some versions of Ceph RGW, and DigitalOcean Spaces,
// compare the header with the ETag quotes and all. The write stays conditional, so it still loses a race.
func (s *S3) putWithBareETag(ctx context.Context, key string, data []byte, condition Condition) error {
	if err := s.stillMeets(ctx, key, condition); err != nil {
		return err
	}
	err := s.put(withBareETag(ctx), key, data, condition)
	if statusOf(err) != http.StatusPreconditionFailed {
		return s.explain(ctx, key, err)
	}
	return cmp.Or(s.stillMeets(ctx, key, condition), error(serverError{fmt.Errorf("%s: %w", s.URI(key), errNoIfMatch)}))
}

func (s *S3) stillMeets(ctx context.Context, key string, condition Condition) error {
	current, err := s.Stat(ctx, key)
	if err == nil && current.ETag != condition.etag {
		return ErrConflict
	}
	return err
}

func (s *S3) put(ctx context.Context, key string, data []byte, condition Condition) error {
	options := minio.PutObjectOptions{
		ContentType:          mime.TypeByExtension(path.Ext(key)),
		ServerSideEncryption: s.encryption,
		DisableContentSha256: true, // we give the digest, which spares the chunked signature that some servers lack
	}
	if condition.absent {
		options.SetMatchETagExcept("*")
	} else if condition.etag != "" {
		options.SetMatchETag(condition.etag)
	}
	weak, strong := md5.Sum(data), sha256.Sum256(data) // buckets with object lock demand the MD5
	_, err := s.client.PutObject(ctx, s.bucket, key, bytes.NewReader(data), int64(len(data)),
		base64.StdEncoding.EncodeToString(weak[:]), hex.EncodeToString(strong[:]), options)
	return err
}

// Delete implements [Store].
func (s *S3) Delete(ctx context.Context, key string) error {
	err := s.explain(ctx, key, s.client.RemoveObject(ctx, s.bucket, key, minio.RemoveObjectOptions{}))
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}
