// Package faulty wraps a store so that tests can break any one of its calls.
package faulty

import (
	"context"
	"errors"
	"io"
	"sync/atomic"

	"github.com/dropout-operator/dropout-operator/internal/storage"
)

// Fault is a way for a call to go wrong.
type Fault string

// The faults.
const (
	// Refused fails the call before it takes effect.
	Refused Fault = "refused"
	// ReplyLost fails the call after it has taken effect.
	ReplyLost Fault = "reply lost"
	// Killed fails the call and every later one, as when the process dies.
	Killed Fault = "killed"
)

// Faults lists them all.
var Faults = []Fault{Refused, ReplyLost, Killed}

// ErrInjected is the error of a broken call.
var ErrInjected = errors.New("injected fault")

// Store breaks call number At, counting from 1.
type Store struct {
	storage.Store
	Fault Fault
	At    int64
	// Before, when set, runs just before that call, which then goes wrong only if Fault is set.
	Before func()

	calls atomic.Int64
}

// Struck reports whether there were enough calls to reach the chosen one.
func (s *Store) Struck() bool { return s.calls.Load() >= s.At }

func (s *Store) call(do func() error) error {
	number := s.calls.Add(1)
	if number == s.At && s.Before != nil {
		s.Before()
	}
	switch {
	case number == s.At && s.Fault == ReplyLost:
		_ = do()
		return ErrInjected
	case number == s.At && s.Fault == Refused, number >= s.At && s.Fault == Killed:
		return ErrInjected
	}
	return do()
}

// Stat implements [storage.Reader].
func (s *Store) Stat(ctx context.Context, key string) (object storage.Object, err error) {
	err = s.call(func() (err error) { object, err = s.Store.Stat(ctx, key); return })
	return object, err
}

// List implements [storage.Reader].
func (s *Store) List(ctx context.Context, prefix string) (objects []storage.Object, err error) {
	err = s.call(func() (err error) { objects, err = s.Store.List(ctx, prefix); return })
	return objects, err
}

// Open implements [storage.Reader].
func (s *Store) Open(ctx context.Context, object storage.Object) (body io.ReadCloser, err error) {
	err = s.call(func() (err error) { body, err = s.Store.Open(ctx, object); return })
	if err != nil && body != nil {
		body.Close()
	}
	return body, err
}

// Put implements [storage.Store].
func (s *Store) Put(ctx context.Context, key string, data []byte, condition storage.Condition) error {
	return s.call(func() error { return s.Store.Put(ctx, key, data, condition) })
}

// Delete implements [storage.Store].
func (s *Store) Delete(ctx context.Context, key string) error {
	return s.call(func() error { return s.Store.Delete(ctx, key) })
}

// Remnants implements [storage.Store].
func (s *Store) Remnants(ctx context.Context, prefix string) (objects []storage.Object, err error) {
	err = s.call(func() (err error) { objects, err = s.Store.Remnants(ctx, prefix); return })
	return objects, err
}

// DeleteRemnant implements [storage.Store].
func (s *Store) DeleteRemnant(ctx context.Context, remnant storage.Object) error {
	return s.call(func() error { return s.Store.DeleteRemnant(ctx, remnant) })
}
