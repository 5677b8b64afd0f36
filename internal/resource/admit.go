package resource

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/yaml"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/config/crd"
)

// definition is the CRD's schema in the three forms that the API server's checks take.
type definition struct {
	structure *schema.Structural
	values    validation.SchemaValidator
	rules     *cel.Validator
}

var compiled = sync.OnceValues(func() (*definition, error) {
	var generated apiextensionsv1.CustomResourceDefinition
	if err := yaml.Unmarshal(crd.YAML, &generated); err != nil {
		return nil, err
	}
	var props apiextensions.JSONSchemaProps
	err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(
		generated.Spec.Versions[0].Schema.OpenAPIV3Schema, &props, nil)
	if err != nil {
		return nil, err
	}
	structure, err := schema.NewStructural(&props)
	if err != nil {
		return nil, err
	}
	values, _, err := validation.NewSchemaValidator(&props)
	return &definition{structure, values, cel.NewValidator(structure, true, celconfig.PerCallLimit)}, err
})

// admit takes the API server's steps for a new object under strict field validation, with its code.
func admit(object map[string]any) error {
	def, err := compiled()
	if err != nil {
		return err
	}
	if object["apiVersion"] != v1alpha1.GroupVersion.String() {
		return fmt.Errorf("apiVersion must be %s", v1alpha1.GroupVersion)
	}
	meta, _, unknown, err := objectmeta.GetObjectMetaWithOptions(object, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err != nil {
		return fmt.Errorf("metadata: %w", err)
	}
	unknown = append(unknown, pruning.PruneWithOptions(object, def.structure, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})...)
	if len(unknown) > 0 {
		return fmt.Errorf("unknown field %s: check its spelling and indentation", strings.Join(unknown, ", "))
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(object, def.structure)
	delete(object, "status")

	meta = cmp.Or(meta, &metav1.ObjectMeta{})
	meta.Namespace = cmp.Or(meta.Namespace, metav1.NamespaceDefault)
	faults := slices.Concat(
		metavalidation.ValidateObjectMeta(meta, true, metavalidation.NameIsDNSSubdomain, field.NewPath("metadata")),
		validation.ValidateCustomResource(nil, object, def.values),
		listtype.ValidateListSetsAndMaps(nil, def.structure, object),
	)
	if len(faults) == 0 {
		faults, _ = def.rules.Validate(context.Background(), nil, def.structure, object, nil, celconfig.RuntimeCELCostBudget)
	}
	return describe(faults)
}

// describe joins faults in a fixed order, with the cure for the commonest slip in YAML.
func describe(faults field.ErrorList) error {
	if len(faults) == 0 {
		return nil
	}
	messages := make([]string, len(faults))
	for i, fault := range faults {
		messages[i] = fault.Error()
		if strings.Contains(fault.Detail, "must be of type string") {
			messages[i] += ` (put the value in quotes, as in "1", "Yes" or "80%")`
		}
	}
	slices.Sort(messages)
	return errors.New(strings.Join(messages, "; "))
}
