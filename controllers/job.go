package controllers

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"path"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/dispatch"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

const (
	// selectionAnnotation holds the resource's whole name, which a label may not.
	selectionAnnotation = "dropout-operator.io/selection"
	runAnnotation       = "dropout-operator.io/run"
	refreshAnnotation   = "dropout-operator.io/refresh"
	settingsAnnotation  = "dropout-operator.io/settings"
	queueLabel          = "kueue.x-k8s.io/queue-name"

	containerName = "dropout"
	tokenFile     = "/var/run/secrets/dropout-operator.io/token"

	defaultDeadline = 12 * time.Hour
	// podRetries is how often a Job replaces a failed pod before the attempt fails.
	podRetries int32 = 2
	// maxJobName leaves room for the index in a shard's host name.
	maxJobName = validation.DNS1123LabelMaxLength - len("-255")

	exitBadInput = 2
)

// jobsFor returns the Jobs that make a run, in order: the shards', if any, then the one that writes it.
func jobsFor(selection *v1alpha1.DropoutSelection, order dispatch.Order, options Options) ([]*batchv1.Job, error) {
	work := order
	work.Policy = ledger.Policy{} // It cures no failure, and must not cost a Job its place in a queue.
	settings := shortDigest(work, selection.Spec.Storage, selection.Spec.Job, options.Image, options.STSAudience, proxyVariables(options))
	final, err := newJob(selection, order, options, settings)
	if err != nil || selection.Spec.Job.Shards <= 1 {
		return []*batchv1.Job{final}, err
	}
	order.Shards = int(selection.Spec.Job.Shards)
	shards, err := newJob(selection, order, options, settings)
	return []*batchv1.Job{shards, final}, err
}

func newJob(selection *v1alpha1.DropoutSelection, order dispatch.Order, options Options, settings string) (*batchv1.Job, error) {
	encoded, err := order.Encode()
	if err != nil {
		return nil, err
	}
	// Nothing is copied from the resource's own metadata, or Argo CD would prune the Job as its own.
	asked := selection.Spec.Job
	shared := metav1.ObjectMeta{
		Labels: labels.Merge(asked.Labels, labelsOf(selection)),
		Annotations: labels.Merge(asked.Annotations, map[string]string{
			selectionAnnotation: selection.Name, runAnnotation: string(order.ID), settingsAnnotation: settings,
			needsAnnotation: shortDigest(asked),
		}),
	}
	if refresh := order.Spec.Refresh; !refresh.IsZero() {
		shared.Annotations[refreshAnnotation] = refresh.Format(time.RFC3339)
	}
	j := &batchv1.Job{ObjectMeta: *shared.DeepCopy(), Spec: batchv1.JobSpec{
		Suspend: new(asked.Labels[queueLabel] != ""),
		// The Job controller starts this clock anew when a Job is resumed.
		ActiveDeadlineSeconds: new(int64(orDefault(asked.Deadline, defaultDeadline).Seconds())),
		PodFailurePolicy: &batchv1.PodFailurePolicy{Rules: []batchv1.PodFailurePolicyRule{{
			Action:          batchv1.PodFailurePolicyActionIgnore,
			OnPodConditions: []batchv1.PodFailurePolicyOnPodConditionsPattern{{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue}},
		}, {
			Action: batchv1.PodFailurePolicyActionFailJob,
			OnExitCodes: &batchv1.PodFailurePolicyOnExitCodesRequirement{
				ContainerName: new(containerName), Operator: batchv1.PodFailurePolicyOnExitCodesOpIn, Values: []int32{exitBadInput},
			},
		}}},
		Template: corev1.PodTemplateSpec{ObjectMeta: shared, Spec: podSpec(selection, encoded, options)},
	}}
	j.Namespace = selection.Namespace
	j.OwnerReferences = []metav1.OwnerReference{{
		APIVersion: v1alpha1.GroupVersion.String(), Kind: v1alpha1.Kind, Name: selection.Name, UID: selection.UID, Controller: new(true),
	}}

	// The name is the lock: however stale the cache, a run gets one Job.
	suffix := "-" + shortDigest(selection.UID, order.ID)
	if order.Shards == 0 {
		j.Spec.BackoffLimit = new(podRetries)
		for _, key := range partialAdmission {
			delete(j.Annotations, key)
		}
	} else {
		suffix += "-shards"
		j.Spec.CompletionMode = new(batchv1.IndexedCompletion)
		j.Spec.Completions, j.Spec.Parallelism = new(asked.Shards), new(asked.Shards)
		j.Spec.BackoffLimitPerIndex, j.Spec.MaxFailedIndexes = new(podRetries), new(int32(0))
	}
	j.Name = withSuffix(strings.ReplaceAll(selection.Name, ".", "-"), suffix, maxJobName)
	return j, nil
}

// podSpec meets the restricted Pod Security Standard, and gets no token for the API server.
func podSpec(selection *v1alpha1.DropoutSelection, order string, options Options) corev1.PodSpec {
	asked := selection.Spec.Job
	pod := corev1.PodSpec{
		RestartPolicy:                corev1.RestartPolicyNever,
		AutomountServiceAccountToken: new(false),
		EnableServiceLinks:           new(false),
		NodeSelector:                 asked.NodeSelector,
		Tolerations:                  asked.Tolerations,
		Affinity:                     asked.Affinity,
		PriorityClassName:            asked.PriorityClassName,
		SecurityContext: &corev1.PodSecurityContext{
			RunAsNonRoot:   new(true),
			SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
		Volumes: []corev1.Volume{{Name: "tmp", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}},
		Containers: []corev1.Container{{
			Name:         containerName,
			Image:        options.Image,
			Args:         []string{"job"},
			Env:          append([]corev1.EnvVar{{Name: dispatch.OrderVariable, Value: order}}, proxyVariables(options)...),
			Resources:    requirements(asked.Resources),
			VolumeMounts: []corev1.VolumeMount{{Name: "tmp", MountPath: "/tmp"}},
			SecurityContext: &corev1.SecurityContext{
				AllowPrivilegeEscalation: new(false),
				ReadOnlyRootFilesystem:   new(true),
				Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
			},
		}},
	}
	for _, secret := range asked.ImagePullSecrets {
		pod.ImagePullSecrets = append(pod.ImagePullSecrets, corev1.LocalObjectReference(secret))
	}
	giveCredentials(&pod, selection.Spec.Storage, options.STSAudience)
	return pod
}

func giveCredentials(pod *corev1.PodSpec, declared v1alpha1.Storage, audience string) {
	ours := &pod.Containers[0]
	if declared.SecretRef != nil {
		for _, key := range []string{storage.AccessKeyIDName, storage.SecretAccessKeyName, storage.SessionTokenName} {
			ours.Env = append(ours.Env, corev1.EnvVar{Name: key, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
				LocalObjectReference: corev1.LocalObjectReference(*declared.SecretRef), Key: key, Optional: new(key == storage.SessionTokenName),
			}}})
		}
		return
	}
	pod.ServiceAccountName = declared.ServiceAccountName
	token := corev1.VolumeProjection{ServiceAccountToken: &corev1.ServiceAccountTokenProjection{Audience: audience, Path: path.Base(tokenFile)}}
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: "token", VolumeSource: corev1.VolumeSource{
		Projected: &corev1.ProjectedVolumeSource{Sources: []corev1.VolumeProjection{token}},
	}})
	ours.VolumeMounts = append(ours.VolumeMounts, corev1.VolumeMount{Name: "token", MountPath: path.Dir(tokenFile), ReadOnly: true})
}

func requirements(asked v1alpha1.Resources) corev1.ResourceRequirements {
	return corev1.ResourceRequirements{Requests: resourceList(asked.Requests), Limits: resourceList(asked.Limits)}
}

func resourceList(amounts v1alpha1.Amounts) corev1.ResourceList {
	list := corev1.ResourceList{}
	for name, amount := range map[corev1.ResourceName]*resource.Quantity{
		corev1.ResourceCPU: amounts.CPU, corev1.ResourceMemory: amounts.Memory, corev1.ResourceEphemeralStorage: amounts.EphemeralStorage,
	} {
		if amount != nil {
			list[name] = *amount
		}
	}
	return list
}

func labelsOf(selection *v1alpha1.DropoutSelection) map[string]string {
	name := selection.Name
	if len(name) > validation.LabelValueMaxLength {
		name = withSuffix(name, "-"+shortDigest(name), validation.LabelValueMaxLength)
	}
	return map[string]string{v1alpha1.ManagedByLabel: v1alpha1.ManagedBy, v1alpha1.SelectionLabel: name}
}

func withSuffix(name, suffix string, limit int) string {
	return name[:min(len(name), limit-len(suffix))] + suffix
}

func shortDigest(values ...any) string {
	encoded, _ := json.Marshal(values) // They are API types, which came from JSON.
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:5])
}
