// Package storage keeps objects in an S3 bucket or a local folder, under one contract.
//
// An error is either bad input, which [badinput.Is] reports, or a passing fault. None holds
// anything that a server sent, so all are safe to show.
package storage

import (
	"context"
	"errors"
	"io"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

// Reader finds and reads objects.
type Reader interface {
	// Stat returns the object as it is now, pinned.
	Stat(ctx context.Context, key string) (Object, error)
	// List returns every object whose key starts with prefix, which is empty or ends in "/", in
	// the order of their keys. They are pinned only where that costs nothing.
	List(ctx context.Context, prefix string) ([]Object, error)
	// Open reads an object. A pinned one yields the content that it was pinned to or, at once or
	// in place of io.EOF, [ErrChanged].
	Open(ctx context.Context, object Object) (io.ReadCloser, error)
	// URI says where a key is, for people.
	URI(key string) string
}

// Store is a bucket, or a folder that stands in for one.
type Store interface {
	Reader
	// Put writes an object whole or not at all. When the condition fails it returns [ErrConflict],
	// unless the object holds data already, so a Put whose reply was lost can be repeated.
	Put(ctx context.Context, key string, data []byte, condition Condition) error
	// Delete removes an object, if it exists.
	Delete(ctx context.Context, key string) error
	// Remnants returns the content under a prefix that List does not show: a bucket's old versions,
	// and a folder's half-written files.
	Remnants(ctx context.Context, prefix string) ([]Object, error)
	// DeleteRemnant removes one of them for good, if it exists.
	DeleteRemnant(ctx context.Context, remnant Object) error
}

// Object names an object and, when ETag is set, is pinned to one content of it.
type Object struct {
	Key  string `json:"key"`
	Size int64  `json:"size"`
	// ETag changes with the content. It is no checksum.
	ETag string `json:"etag,omitempty"`
	// Version keeps the content within reach after an overwrite, in a versioned bucket.
	Version string `json:"version,omitempty"`
	// Written is when it was written, in seconds since 1970. A folder does not say, since copying changes that.
	Written int64 `json:"-"`
}

// Condition is what a Put expects to replace.
type Condition struct {
	absent bool
	etag   string
}

// The conditions that name no object.
var (
	Always   = Condition{}
	IfAbsent = Condition{absent: true}
)

// IfUnchanged expects the pinned object.
func IfUnchanged(object Object) Condition { return Condition{etag: object.ETag} }

// Bad input.
var (
	ErrNotFound = badinput.Errorf("no such file")
	ErrNoBucket = badinput.Errorf("no such bucket")
	ErrDenied   = badinput.Errorf("access denied")
)

// Passing faults.
var (
	ErrChanged  = errors.New("the object has changed since it was chosen")
	ErrConflict = errors.New("another writer came first")
)

// ReadAll reads an object of at most limit bytes.
func ReadAll(ctx context.Context, from Reader, object Object, limit int64) ([]byte, error) {
	body, err := from.Open(ctx, object)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	data, err := io.ReadAll(io.LimitReader(body, limit+1))
	if err != nil {
		return nil, err
	}
	if int64(len(data)) > limit {
		return nil, badinput.Errorf("%s is larger than the limit of %d bytes", from.URI(object.Key), limit)
	}
	return data, nil
}
