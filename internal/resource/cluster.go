package resource

import (
	"maps"
	"reflect"
	"slices"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

// ClusterOnly names the fields that a manifest sets and that mean nothing without a cluster. The
// credentials are not among them, since every manifest has some.
func ClusterOnly(selection *v1alpha1.DropoutSelection) []string {
	s := selection.Spec
	set := map[string]any{
		"job": s.Job, "notify": s.Notify, "suspend": s.Suspend,
		"publish.formerOwner": s.Publish.FormerOwner, "publish.statusIDs": s.Publish.StatusIDs,
	}
	maps.DeleteFunc(set, func(_ string, value any) bool { return reflect.ValueOf(value).IsZero() })
	return slices.Sorted(maps.Keys(set))
}
