package resource

import (
	"encoding/json"
	"fmt"

	"sigs.k8s.io/yaml"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

// aroundJob is the least manifest that is valid, with a place for its job.
const aroundJob = `{"apiVersion": %q, "kind": %q, "metadata": {"name": "defaults"}, "spec": {
  "storage": {"endpoint": "s3.example.edu", "bucket": "registrar", "secretRef": {"name": "s3"}},
  "cohort": {"path": "cohort.csv", "outcome": {"column": "status", "dropout": ["left"]}},
  "job": %s}}`

// ParseJob reads a spec.job from YAML or JSON, and refuses what the API server would in a resource.
func ParseJob(text string) (v1alpha1.Job, error) {
	var job json.RawMessage
	if err := yaml.UnmarshalStrict([]byte(text), &job); err != nil {
		return v1alpha1.Job{}, err
	}
	selection, err := parse(fmt.Appendf(nil, aroundJob, v1alpha1.GroupVersion, v1alpha1.Kind, job))
	if err != nil {
		return v1alpha1.Job{}, err
	}
	return selection.Spec.Job, nil
}
