package resource

import (
	"strings"
	"testing"
)

func TestParseJobRefusesWhatAResourceWould(t *testing.T) {
	job, err := ParseJob("{shards: 2, resources: {limits: {memory: 4Gi}}}")
	if err != nil || job.Shards != 2 || job.Resources.Limits.Memory.String() != "4Gi" {
		t.Errorf("got %+v, %v", job, err)
	}
	for text, want := range map[string]string{
		"{nodeSelecter: {pool: batch}}": "nodeSelecter",
		"{shards: 1000}":                "shards",
		"{deadline: -1h}":               "deadline",
		"{shards: 1, shards: 2}":        "shards",
		"[]":                            "object",
	} {
		if _, err := ParseJob(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want an error that names %s", text, err, want)
		}
	}
}
