package controllers

import (
	"context"
	"errors"
	"net/http"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

// +kubebuilder:rbac:groups=dropout-operator.io,resources=dropoutselections,verbs=get;list;watch
// +kubebuilder:rbac:groups=dropout-operator.io,resources=dropoutselections/status,verbs=patch
// +kubebuilder:rbac:groups=batch,resources=jobs,verbs=get;list;watch;create;delete
// +kubebuilder:rbac:groups="",resources=pods,verbs=list;watch
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get
// +kubebuilder:rbac:groups="",resources=events,verbs=list
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// +kubebuilder:rbac:roleName=dropout-operator-web-identity,groups="",resources=serviceaccounts,verbs=get
// +kubebuilder:rbac:roleName=dropout-operator-web-identity,groups="",resources=serviceaccounts/token,verbs=create

// +kubebuilder:rbac:roleName=dropout-operator-leader,namespace=dropout-system,groups=coordination.k8s.io,resources=leases,verbs=get;create;update
// +kubebuilder:rbac:roleName=dropout-operator-leader,namespace=dropout-system,groups="",resources=events,verbs=create;patch

const operatorName = "dropout-operator"

// Run serves DropoutSelections until the context ends.
func Run(ctx context.Context, config *rest.Config, options Options) error {
	if err := options.Validate(); err != nil {
		return err
	}
	mgr, err := manager.New(config, manager.Options{
		Scheme:                        newScheme(),
		Cache:                         cacheOptions(options.Namespaces),
		Metrics:                       metricsserver.Options{BindAddress: options.MetricsAddress},
		HealthProbeBindAddress:        options.ProbeAddress,
		LeaderElection:                options.LeaderElection,
		LeaderElectionID:              options.LeaseName,
		LeaderElectionReleaseOnCancel: true,
	})
	if err != nil {
		return err
	}
	r := &reconciler{
		Options: options, cached: mgr.GetClient(), live: mgr.GetAPIReader(),
		events: mgr.GetEventRecorder(operatorName), clock: clock.RealClock{}, open: openS3,
	}
	if err := errors.Join(
		r.watch(mgr),
		mgr.Add(collector{&r.overview}),
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("resources", func(probe *http.Request) error {
			// It fails without the CRD or the right to read it, on a replica that does not lead too.
			watched := new(metav1.PartialObjectMetadata)
			watched.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(v1alpha1.Kind))
			_, err := mgr.GetCache().GetInformer(probe.Context(), watched)
			return err
		}),
	); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

func (r *reconciler) watch(mgr manager.Manager) error {
	edited := predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, predicate.AnnotationChangedPredicate{})
	return builder.ControllerManagedBy(mgr).
		For(&v1alpha1.DropoutSelection{}, builder.OnlyMetadata, builder.WithPredicates(edited)).
		Owns(&batchv1.Job{}).
		Watches(&batchv1.Job{}, r.offerSlots()).
		Watches(&corev1.Pod{}, r.offerSlots()).
		Watches(&corev1.Pod{}, handler.EnqueueRequestsFromMapFunc(selectionOfPod)).
		WatchesRawSource(source.Func(r.courier.start)).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: workers,
			NewQueue:                newPacedQueue,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](time.Second, r.PollInterval),
			SkipNameValidation:      new(true), // Run may be called again after it returns.
		}).
		Complete(r)
}

func selectionOfPod(_ context.Context, pod client.Object) []reconcile.Request {
	name := pod.GetAnnotations()[selectionAnnotation]
	if name == "" {
		return nil
	}
	return []reconcile.Request{{NamespacedName: client.ObjectKey{Namespace: pod.GetNamespace(), Name: name}}}
}

func newScheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	types := runtime.NewSchemeBuilder(corev1.AddToScheme, batchv1.AddToScheme, authenticationv1.AddToScheme, v1alpha1.AddToScheme)
	utilruntime.Must(types.AddToScheme(scheme))
	return scheme
}

// cacheOptions keep the operator's memory independent of what else the cluster holds.
func cacheOptions(namespaces []string) cache.Options {
	ours := cache.ByObject{Label: labels.SelectorFromSet(labels.Set{v1alpha1.ManagedByLabel: v1alpha1.ManagedBy})}
	options := cache.Options{
		ByObject:         map[client.Object]cache.ByObject{&batchv1.Job{}: ours, &corev1.Pod{}: ours},
		DefaultTransform: slim,
	}
	if len(namespaces) > 0 {
		options.DefaultNamespaces = map[string]cache.Config{}
	}
	for _, namespace := range namespaces {
		options.DefaultNamespaces[namespace] = cache.Config{}
	}
	return options
}

// slim drops the large parts of an object that nothing reads from the cache.
func slim(object any) (any, error) {
	switch object := object.(type) {
	case *batchv1.Job:
		object.Spec.Template = corev1.PodTemplateSpec{}
	case *corev1.Pod:
		object.Spec = corev1.PodSpec{}
	}
	return cache.TransformStripManagedFields()(object)
}
