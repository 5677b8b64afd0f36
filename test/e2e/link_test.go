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
// halfway for as long as a test needs, and can be cut.
type link struct {
	endpoint string

	mu        sync.Mutex
	cut       bool
	downloads int            // of snapshots
	tasks     map[string]int // how often each task's checkpoint was written
	allowed   int            // tasks, after which pods wait; negative for all
	waiting   map[string]bool
	resumed   chan struct{}
}

func newLink(t *testing.T) *link {
	l := &link{tasks: map[string]int{}, allowed: -1, waiting: map[string]bool{}, resumed: make(chan struct{})}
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
		pod, _, _ := net.SplitHostPort(r.RemoteAddr)
		l.waiting[pod] = true
		l.mu.Unlock()
		select {
		case <-l.resumed:
		case <-r.Context().Done():
		}
		l.mu.Lock()
		delete(l.waiting, pod)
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
	l.pauseAfter(-1)
	close(l.resumed)
}

func (l *link) isWaiting(podIP string) bool {
	return locked(l, func() bool { return l.waiting[podIP] })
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
