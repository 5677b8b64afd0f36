// Command reference writes the resource's reference page from the generated CRD, so that the page
// and kubectl explain agree. It runs in config/, under go generate.
package main

import (
	"bytes"
	_ "embed"
	"log"
	"maps"
	"os"
	"slices"
	"strings"
	"text/template"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/dropout-operator/dropout-operator/config/crd"
)

type schema = apiextensionsv1.JSONSchemaProps

//go:embed page.md.tmpl
var layout string

// borrowed are Kubernetes' own types, whose fields its documentation explains.
var borrowed = []string{"affinity", "tolerations", "conditions"}

type page struct {
	Description, Example string
	Sections             []section
}

type section struct {
	Path, Description string
	Fields            []field
}

type field struct{ Path, Type, Description string }

func main() {
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(path string) error {
	var definition apiextensionsv1.CustomResourceDefinition
	if err := yaml.Unmarshal(crd.YAML, &definition); err != nil {
		return err
	}
	example, err := os.ReadFile("samples/undergraduates.yaml")
	if err != nil {
		return err
	}
	root := definition.Spec.Versions[0].Schema.OpenAPIV3Schema
	content := page{Description: prose(*root), Example: string(example)}
	for _, top := range []string{"spec", "status"} {
		content.Sections = append(content.Sections, sections(top, root.Properties[top])...)
	}
	var text bytes.Buffer
	if err := template.Must(template.New("page").Parse(layout)).Execute(&text, content); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o644)
}

// sections gives each object under parent a section, after one for parent's other fields.
func sections(path string, parent schema) []section {
	all := []section{{Path: path, Description: prose(parent)}}
	for _, name := range fieldNames(parent) {
		if child := parent.Properties[name]; len(child.Properties) > 0 {
			all = append(all, section{path + "." + name, prose(child), fields("", child)})
			all[0].Fields = append(all[0].Fields, field{name, typeOf(parent, name), "See [below](#" + path + strings.ToLower(name) + ")."})
		} else {
			all[0].Fields = append(all[0].Fields, rows("", parent, name)...)
		}
	}
	return all
}

func fields(prefix string, parent schema) (all []field) {
	for _, name := range fieldNames(parent) {
		all = append(all, rows(prefix, parent, name)...)
	}
	return all
}

// rows describes a field and all that it holds.
func rows(prefix string, parent schema, name string) []field {
	child, path := parent.Properties[name], prefix+name
	own := []field{{path, typeOf(parent, name), prose(child)}}
	switch {
	case slices.Contains(borrowed, name):
		return own
	case child.Items != nil:
		return append(own, fields(path+"[].", *child.Items.Schema)...)
	case child.AdditionalProperties != nil:
		return append(own, fields(path+".*.", *child.AdditionalProperties.Schema)...)
	}
	return append(own, fields(path+".", child)...)
}

// fieldNames puts the required fields first.
func fieldNames(parent schema) []string {
	optional := slices.DeleteFunc(slices.Sorted(maps.Keys(parent.Properties)), func(name string) bool { return slices.Contains(parent.Required, name) })
	return slices.Concat(parent.Required, optional)
}

func typeOf(parent schema, name string) string {
	if slices.Contains(parent.Required, name) {
		return typeName(parent.Properties[name]) + ", required"
	}
	return typeName(parent.Properties[name])
}

func typeName(s schema) string {
	switch {
	case len(s.Enum) > 0:
		var values []string
		for _, value := range s.Enum {
			values = append(values, strings.ReplaceAll(string(value.Raw), `"`, "`"))
		}
		return strings.Join(values, " / ")
	case s.XIntOrString:
		return "integer or string"
	case s.Items != nil:
		return "list of " + typeName(*s.Items.Schema)
	case s.AdditionalProperties != nil:
		return "map of " + typeName(*s.AdditionalProperties.Schema)
	}
	return s.Type
}

func prose(s schema) string {
	return strings.NewReplacer("\n", " ", "|", `\|`, "<", `\<`).Replace(s.Description)
}
