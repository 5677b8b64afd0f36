package controllers

import (
	"os"
	"path/filepath"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/resource"
)

func TestResourcesOfEarlierVersionsOpenAndNameTheSameRun(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob("testdata/v*.yaml")
	if len(paths) == 0 {
		t.Fatal("no resource is stored")
	}
	for _, path := range paths {
		_, err := resource.Load(path)
		must(t, err)
		text, err := os.ReadFile(path)
		must(t, err)
		stored := new(unstructured.Unstructured)
		must(t, yaml.Unmarshal(text, stored))
		status := stored.Object["status"]

		stored.SetNamespace(newNamespace(t))
		strict := client.WithFieldValidation(admin, "Strict")
		must(t, strict.Create(t.Context(), stored))
		stored.Object["status"] = status
		must(t, strict.Status().Update(t.Context(), stored))

		var selection v1alpha1.DropoutSelection
		must(t, admin.Get(t.Context(), client.ObjectKeyFromObject(stored), &selection))
		published := selection.Status.Current
		if series := ledger.Series(published.Term, resource.Spec(&selection)); !ledger.ID(published.Run).In(series) {
			t.Errorf("%s: an upgrade would replace run %s with one of %s", path, published.Run, series)
		}
	}
}
