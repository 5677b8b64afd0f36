package controllers

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/resource"
)

// expectHealth asks Flux's library, and the example's script on Argo CD's interpreter.
func (w *world) expectHealth(want kstatus.Status) {
	w.Helper()
	object := new(unstructured.Unstructured)
	object.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(v1alpha1.Kind))
	must(w, admin.Get(w.Context(), client.ObjectKeyFromObject(w.selection), object))
	flux, err := kstatus.Compute(object)
	must(w, err)
	wantArgo := map[kstatus.Status]string{current: "Healthy", inProgress: "Progressing", broken: "Degraded"}[want]
	if argo := argoHealth(w, object.Object); flux.Status != want || argo != wantArgo {
		w.Fatalf("Flux reads %s and Argo CD %s, want %s and %s: %s", flux.Status, argo, want, wantArgo, flux.Message)
	}
}

func argoHealth(tb testing.TB, object map[string]any) string {
	text, err := os.ReadFile("../examples/gitops/argocd/health.yaml")
	must(tb, err)
	var settings corev1.ConfigMap
	must(tb, yaml.UnmarshalStrict(text, &settings))
	interpreter := lua.NewState()
	defer interpreter.Close()
	interpreter.SetGlobal("obj", toLua(interpreter, object))
	must(tb, interpreter.DoString(settings.Data["resource.customizations.health."+v1alpha1.GroupVersion.Group+"_"+v1alpha1.Kind]))
	return interpreter.GetField(interpreter.Get(-1), "status").String()
}

func toLua(interpreter *lua.LState, value any) lua.LValue {
	table := interpreter.NewTable()
	switch value := value.(type) {
	case string:
		return lua.LString(value)
	case int64:
		return lua.LNumber(value)
	case []any:
		for _, item := range value {
			table.Append(toLua(interpreter, item))
		}
	case map[string]any:
		for key, item := range value {
			table.RawSetString(key, toLua(interpreter, item))
		}
	}
	return table
}

func TestGitOps(t *testing.T) {
	scenarios(t, map[string]func(*world){
		"a resource is not healthy before the operator has seen it, or seen its edit": func(w *world) {
			w.apply()
			w.expectHealth(inProgress)
			w.run()
			w.apply(seed(1))
			w.expectHealth(inProgress)
		},
		"Argo CD waits for a rerun to be seen": func(w *world) {
			w.apply()
			w.run()
			w.apply(rerun("again"))
			object, err := runtime.DefaultUnstructuredConverter.ToUnstructured(w.selection)
			must(w, err)
			if health := argoHealth(w, object); health != "Progressing" {
				w.Errorf("Argo CD reads %s", health)
			}
			w.run()
			w.apply(rerun(strings.Repeat("longer than status shows ", 20)))
			w.run()
		},
		"server-side apply finds no drift": func(w *world) {
			declared := w.selection.DeepCopy()
			declared.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(v1alpha1.Kind))
			text, err := yaml.Marshal(declared)
			must(w, err)
			// Each of these would change its spelling if the operator wrote the spec back.
			manifest := string(text) + "  selection: {capacity: '600', seed: 0}\n  job: {deadline: 90m, resources: {limits: {memory: 1024Mi}}}\n"
			mustExecute(w, manifest, "kubectl", "apply", "--server-side", "-f", "-")
			w.run()
			before := w.selection.DeepCopy()
			mustExecute(w, manifest, "kubectl", "apply", "--server-side", "-f", "-")
			w.reconcile()
			if w.selection.ResourceVersion != before.ResourceVersion || w.selection.Generation != 1 || len(w.selection.Finalizers) > 0 {
				w.Errorf("version %s became %s, at generation %d, with finalizers %v",
					before.ResourceVersion, w.selection.ResourceVersion, w.selection.Generation, w.selection.Finalizers)
			}
			row := strings.Fields(mustExecute(w, "", "kubectl", "get", "dsel", "--no-headers", "-n", w.selection.Namespace))
			if got, want := strings.Join(row[:len(row)-1], " "), "students True Published forest+smote 0.432 75-86% 3"; got != want {
				w.Errorf("kubectl get shows %q, want %q", got, want)
			}
		},
		"tracking labels are not copied to Jobs": func(w *world) {
			w.apply(func(s *v1alpha1.DropoutSelection) {
				s.Labels = map[string]string{"app.kubernetes.io/instance": "argo"}
				s.Annotations = map[string]string{"argocd.argoproj.io/tracking-id": "argo"}
			})
			w.reconcile()
			if text, _ := yaml.Marshal(w.activeJob()); strings.Contains(string(text), ": argo") {
				w.Errorf("the Job carries the resource's metadata:\n%s", text)
			}
		},
	})
}

func TestTheCommandLineAndTheAPIServerAcceptTheSameManifests(t *testing.T) {
	t.Parallel()
	namespace := newNamespace(t)
	const base = `apiVersion: dropout-operator.io/v1alpha1
kind: DropoutSelection
metadata: {name: students}
spec:
  storage: {endpoint: "http://127.0.0.1:1", bucket: registrar, secretRef: {name: s3}}
  cohort: {path: cohort.csv, outcome: {column: status, dropout: [left]}}
`
	with := func(section string) string { return base + "  " + section + "\n" }
	change := func(from, to string) string { return strings.Replace(base, from, to, 1) }
	affinity := func(weight int64) string {
		return fmt.Sprintf("job: {affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: %d, preference: {}}]}}}", weight)
	}
	for manifest, valid := range map[string]bool{
		base: true,
		with("selection: {capacity: 600, coverage: 80%}"):                            true,
		with("selection: {capacity: 10%, grids: {mlp: {a: [1, 0.5]}}}"):              true,
		with("selection: {capacity: null}"):                                          true,
		with("schedule: {terms: [{name: 2027-1, at: 2027-03-02}]}"):                  true,
		with("job: {resources: {limits: {cpu: 2, memory: 1.5Gi}}}"):                  true,
		with("selection: {compareWith: {column: GPA, below: 2.0}}"):                  true,
		with("selection: {compareWith: {column: GPA}}"):                              false,
		with("selection: {compareWith: {column: GPA, below: 2, direction: lowest}}"): false,
		with("selection: {capacity: 1.5}"):                                           false,
		with("selection: {coverage: 0.8}"):                                           false,
		with("selection: {preset: fastest}"):                                         false,
		with("selection: {sede: 1}"):                                                 false,
		with("selection: {seed: 1e30}"):                                              false,
		with("schedule: {}"):                                                         false,
		with("schedule: {terms: [{name: a/b, at: 2027-03-02}]}"):                     false,
		with("publish: {prefix: ../other}"):                                          false,
		with("publish: {keepRuns: 3000000000}"):                                      false,
		with(affinity(1)):                                                            true,
		with(affinity(3000000000)):                                                   false,
		with("job: {affinity: {}}"):                                                  true,
		with("job: {deadline: 2d}"):                                                  false,
		with("job: {image: mine}"):                                                   false,
		with("job: {resources: {limits: {memory: '1e1.5'}}}"):                        false,
		change("cohort.csv", "'{term}.csv'"):                                         false,
		change("{name: s3}", "{name: s3, namespace: other}"):                         false,
		change("{name: s3}", "{name: s3}, serviceAccountName: a"):                    false,
		change("127.0.0.1:1", "user:password@127.0.0.1:1"):                           false,
		change("{name: students}", "{}"):                                             false,
		change("{name: students}", "{name: students, labels: {a: 'no spaces ok'}}"):  false,
	} {
		path := filepath.Join(t.TempDir(), "selection.yaml")
		must(t, os.WriteFile(path, []byte(manifest), 0o600))
		_, local := resource.Load(path)

		object := new(unstructured.Unstructured)
		must(t, yaml.Unmarshal([]byte(manifest), object))
		object.SetNamespace(namespace)
		server := admin.Create(t.Context(), object, client.DryRunAll, client.FieldValidation("Strict"))
		if (local == nil) != valid || (server == nil) != valid {
			t.Errorf("want valid=%t for\n%sthe command line: %v\nthe API server: %v", valid, manifest, local, server)
		}
	}
}
