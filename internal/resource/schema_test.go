package resource

import (
	"strings"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
)

// API servers up to at least 1.34 admit any integer as an int32, which then does not decode.
func TestEveryInt32InTheSpecIsBounded(t *testing.T) {
	def, err := compiled()
	if err != nil {
		t.Fatal(err)
	}
	var walk func(path string, s *schema.Structural)
	walk = func(path string, s *schema.Structural) {
		hasRule := strings.HasPrefix(path, "spec.job.affinity.") && strings.HasSuffix(path, ".weight")
		if v := s.ValueValidation; v != nil && v.Format == "int32" && (v.Minimum == nil || v.Maximum == nil) && !hasRule {
			t.Errorf("%s needs a minimum and a maximum", path)
		}
		for name, child := range s.Properties {
			walk(path+"."+name, &child)
		}
		if s.Items != nil {
			walk(path, s.Items)
		}
		if s.AdditionalProperties != nil {
			walk(path, s.AdditionalProperties.Structural)
		}
	}
	walk("spec", new(def.structure.Properties["spec"]))
}
