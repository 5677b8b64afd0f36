package controllers

import (
	"context"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// +kubebuilder:rbac:groups="",resources=limitranges,verbs=list

var builtInRequests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("500m"), corev1.ResourceMemory: resource.MustParse("512Mi")}

// requestResources gives a Job that names no resources the built-in requests. It leaves out one that
// a LimitRange might refuse, so that the namespace's own default applies.
func (r *reconciler) requestResources(ctx context.Context, j *batchv1.Job) error {
	asked := &j.Spec.Template.Spec.Containers[0].Resources
	if len(asked.Requests)+len(asked.Limits) > 0 {
		return nil
	}
	var ranges corev1.LimitRangeList
	if err := r.live.List(ctx, &ranges, client.InNamespace(j.Namespace)); err != nil {
		return apiFault("reading the LimitRanges", err)
	}
	var rules []corev1.LimitRangeItem
	for _, limitRange := range ranges.Items {
		rules = append(rules, limitRange.Spec.Limits...)
	}
	asked.Requests = corev1.ResourceList{}
	for name, amount := range builtInRequests {
		if !slices.ContainsFunc(rules, func(rule corev1.LimitRangeItem) bool { return mayRefuse(rule, name, amount) }) {
			asked.Requests[name] = amount
		}
	}
	return nil
}

// mayRefuse need not look at a container's maximum, which is its default limit unless a lower one is set.
func mayRefuse(rule corev1.LimitRangeItem, name corev1.ResourceName, request resource.Quantity) bool {
	limit, limited := rule.Default[name]
	_, hasRatio := rule.MaxLimitRequestRatio[name]
	return limited && request.Cmp(limit) > 0 || request.Cmp(rule.Min[name]) < 0 || hasRatio
}
