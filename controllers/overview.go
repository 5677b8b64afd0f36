package controllers

import (
	"maps"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

// overview holds each resource's status as of its last reconcile, for the metrics and the queue.
// The cache has only the resources' metadata: listing them whole would load every list's entries.
type overview struct {
	mutex    sync.Mutex
	statuses map[types.NamespacedName]*v1alpha1.DropoutSelectionStatus
}

func (o *overview) note(name types.NamespacedName, status v1alpha1.DropoutSelectionStatus) {
	status.History = nil
	if status.Current != nil {
		status.Current = new(*status.Current)
		status.Current.List.Entries = nil
	}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.statuses == nil {
		o.statuses = map[types.NamespacedName]*v1alpha1.DropoutSelectionStatus{}
	}
	o.statuses[name] = &status
}

func (o *overview) forget(name types.NamespacedName) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	delete(o.statuses, name)
}

func (o *overview) all() map[types.NamespacedName]*v1alpha1.DropoutSelectionStatus {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return maps.Clone(o.statuses)
}
