package spec_test

import (
	"encoding/json"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine/spec"
)

func TestCapacityIsACountOrAShare(t *testing.T) {
	for written, want := range map[string]int{`600`: 600, `9000`: 1000, `"29%"`: 290, `"0.15%"`: 1, `"100%"`: 1000, `""`: 1000} {
		var capacity spec.Capacity
		if err := json.Unmarshal([]byte(written), &capacity); err != nil {
			t.Fatal(err)
		}
		again, err := json.Marshal(capacity)
		if got := capacity.Of(1000); got != want || string(again) != written || err != nil {
			t.Errorf("%s holds %d of 1000 and is written as %s (%v), want %d", written, got, again, err, want)
		}
	}
}

func TestMalformedAmountsAreRefused(t *testing.T) {
	for _, s := range []spec.Selection{
		{Coverage: "80"}, {Coverage: "0%"}, {Coverage: "101%"}, {Coverage: "NaN%"},
		{Capacity: "0"}, {Capacity: "0.1"}, {Capacity: "many"}, {Confidence: "100%"},
		{Quotas: &spec.Quotas{Column: "Campus", Values: map[string]spec.Quota{"North": {Capacity: "-1"}}}},
	} {
		if s.Validate() == nil {
			t.Errorf("%+v was accepted", s)
		}
	}
}
