//go:build e2e

package e2e

import (
	"bytes"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"strings"
	"sync"
	"testing"
)

// link is the way from one scenario's pods to S3. It counts the work that they do, stops them
// halfway for as long as a test needs, and can be cut. It does not tell pods apart, since a cluster
// may hide them all behind one address.
type link struct {
	endpoint string

	mu        sync.Mutex
	cut       bool
	downloads int            // of snapshots
	tasks     map[string]int // how often each task's checkpoint was written
	allowed   int            // tasks, after which pods wait; negative for all
	waiting   int            // requests
	resumed   chan struct{}
}

func newLink(t *testing.T) *link {
	l := &link{tasks: map[string]int{}, allowed: -1, resumed: make(chan struct{})}
	proxy := httputil.NewSingleHostReverseProxy(s3)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The server notices that a waiting pod has died only once its request has been read.
		body, err := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if err != nil || !l.admit(r) {
			panic(http.ErrAbortHandler)
		}
		proxy.ServeHTTP(w, r)
	}))
	server.Listener.Close()
	server.Listener = must(net.Listen("tcp", s3.Hostname()+":0"))
	server.Start()
	t.Cleanup(func() { l.setCut(true); server.CloseClientConnections(); server.Close() })
	l.endpoint = server.URL
	return l
}

func (l *link) admit(r *http.Request) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	task := r.Method == http.MethodPut && strings.Contains(r.URL.Path, "/tasks/")
	if task && l.allowed >= 0 && len(l.tasks) >= l.allowed {
		resumed := l.resumed
		l.waiting++
		l.mu.Unlock()
		select {
		case <-resumed:
		case <-r.Context().Done():
		}
		l.mu.Lock()
		l.waiting--
	}
	switch {
	case l.cut || r.Context().Err() != nil:
		return false
	case task:
		l.tasks[r.URL.Path]++
	case r.Method == http.MethodGet && strings.Contains(r.URL.Path, "/snapshots/"):
		l.downloads++
	}
	return true
}

func locked[T any](l *link, do func() T) T {
	l.mu.Lock()
	defer l.mu.Unlock()
	return do()
}

func (l *link) setCut(cut bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cut = cut
}

func (l *link) pauseAfter(tasks int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.allowed = tasks
}

func (l *link) resume() {
	l.mu.Lock()
	defer l.mu.Unlock()
	close(l.resumed)
	l.allowed, l.resumed = -1, make(chan struct{})
}

func (l *link) isWaiting() bool {
	return locked(l, func() bool { return l.waiting > 0 })
}

// work is what the pods have done so far.
type work struct{ Downloads, Tasks, RepeatedTasks int }

func (l *link) work() work {
	return locked(l, func() work {
		w := work{Downloads: l.downloads, Tasks: len(l.tasks)}
		for _, writes := range l.tasks {
			w.RepeatedTasks += writes - 1
		}
		return w
	})
}
