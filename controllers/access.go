package controllers

import (
	"context"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/internal/resource"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

// tokenSeconds is the shortest life that the API server gives a token.
const tokenSeconds int64 = 600

type bucket interface {
	storage.Store
	Close()
}

type opener func(storage.Connection, storage.Credentials) (bucket, error)

func openS3(connection storage.Connection, credentials storage.Credentials) (bucket, error) {
	opened, err := storage.NewS3(connection, credentials)
	if err != nil {
		return nil, err
	}
	return opened, nil
}

// access returns the way to a resource's bucket, with the resource's own credentials. The operator
// has none to lend.
func (r *reconciler) access(ctx context.Context, selection *v1alpha1.DropoutSelection) (storage.Connection, storage.Credentials, error) {
	declared := selection.Spec.Storage
	connection := resource.Connection(selection)
	connection.AllowLinkLocal = r.AllowLinkLocal
	var credentials storage.Credentials
	var err error
	switch {
	case !r.allows(declared.Endpoint):
		err = stalled(v1alpha1.ReasonEndpointNotAllowed, "storage.endpoint must be one of %s, as set at install", strings.Join(r.AllowedEndpoints, ", "))
	case declared.SecretRef != nil:
		credentials, err = r.keys(ctx, client.ObjectKey{Namespace: selection.Namespace, Name: declared.SecretRef.Name})
	default:
		connection.WebIdentity, credentials, err = r.webIdentity(ctx, client.ObjectKey{Namespace: selection.Namespace, Name: declared.ServiceAccountName})
	}
	return connection, credentials, err
}

func (r *reconciler) keys(ctx context.Context, name client.ObjectKey) (storage.Credentials, error) {
	var secret corev1.Secret
	if err := r.live.Get(ctx, name, &secret); client.IgnoreNotFound(err) != nil {
		return storage.Credentials{}, apiFault("reading the Secret", err)
	}
	keys := storage.Keys(func(key string) string { return string(secret.Data[key]) })
	if keys.AccessKeyID == "" || keys.SecretAccessKey == "" {
		return keys, stalled(v1alpha1.ReasonNoCredentials, "the Secret %s must exist in this namespace and hold %s and %s",
			name.Name, storage.AccessKeyIDName, storage.SecretAccessKeyName)
	}
	return keys, nil
}

func (r *reconciler) webIdentity(ctx context.Context, name client.ObjectKey) (*storage.WebIdentity, storage.Credentials, error) {
	var none storage.Credentials
	if r.STSEndpoint == "" {
		return nil, none, stalled(v1alpha1.ReasonNoCredentials, "web identity is off: use storage.secretRef, or install the operator with an STS endpoint")
	}
	var account corev1.ServiceAccount
	if err := r.live.Get(ctx, name, &account); err != nil && !apierrors.IsNotFound(err) {
		return nil, none, apiFault("reading the ServiceAccount", err)
	}
	if account.Labels[v1alpha1.WebIdentityLabel] != "true" {
		return nil, none, stalled(v1alpha1.ReasonNoCredentials, "the ServiceAccount %s must exist in this namespace and be labelled %s=true",
			name.Name, v1alpha1.WebIdentityLabel)
	}
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{
		Audiences: []string{r.STSAudience}, ExpirationSeconds: new(tokenSeconds),
	}}
	if err := r.cached.SubResource("token").Create(ctx, &account, request); err != nil {
		return nil, none, apiFault("requesting a token", err)
	}
	identity := &storage.WebIdentity{STSEndpoint: r.STSEndpoint, RoleARN: account.Annotations[v1alpha1.RoleAnnotation], TokenFile: tokenFile}
	return identity, storage.Credentials{Token: func() (string, error) { return request.Status.Token, nil }}, nil
}
