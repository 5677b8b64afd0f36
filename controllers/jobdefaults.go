package controllers

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

// proxySecret, in a resource's namespace, holds the proxy variables that contain a password.
const proxySecret = "dropout-proxy"

// withDefaults fills in what a resource leaves out. Maps are merged by key. Every other field is
// taken whole, so that a default limit never meets a larger request.
func withDefaults(asked, defaults v1alpha1.Job) v1alpha1.Job {
	job := v1alpha1.Job{
		Shards:            cmp.Or(asked.Shards, defaults.Shards),
		Resources:         cmp.Or(asked.Resources, defaults.Resources),
		Deadline:          cmp.Or(asked.Deadline, defaults.Deadline),
		PendingDeadline:   cmp.Or(asked.PendingDeadline, defaults.PendingDeadline),
		Labels:            labels.Merge(defaults.Labels, asked.Labels),
		Annotations:       labels.Merge(defaults.Annotations, asked.Annotations),
		NodeSelector:      labels.Merge(defaults.NodeSelector, asked.NodeSelector),
		Tolerations:       listOr(asked.Tolerations, defaults.Tolerations),
		Affinity:          cmp.Or(asked.Affinity, defaults.Affinity),
		PriorityClassName: cmp.Or(asked.PriorityClassName, defaults.PriorityClassName),
		ImagePullSecrets:  listOr(asked.ImagePullSecrets, defaults.ImagePullSecrets),
	}
	return *job.DeepCopy() // A client decodes its reply into the Job that it creates.
}

func listOr[T any](list, fallback []T) []T {
	if list == nil {
		return fallback
	}
	return list
}

// proxyVariables passes the operator's proxy on to a Job. An address with a password is not
// written into the Job, which many may read.
func proxyVariables(options Options) []corev1.EnvVar {
	var variables []corev1.EnvVar
	add := func(name, value string) {
		switch {
		case strings.Contains(value, "@"):
			variables = append(variables, corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
				LocalObjectReference: corev1.LocalObjectReference{Name: proxySecret}, Key: name,
			}}})
		case value != "":
			variables = append(variables, corev1.EnvVar{Name: name, Value: value})
		}
	}
	add("HTTP_PROXY", options.JobProxy.HTTPProxy)
	add("HTTPS_PROXY", options.JobProxy.HTTPSProxy)
	add("NO_PROXY", options.JobProxy.NoProxy)
	return variables
}
