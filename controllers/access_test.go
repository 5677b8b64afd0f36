package controllers

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
)

func endpoint(address string) edit {
	return func(s *v1alpha1.DropoutSelection) { s.Spec.Storage.Endpoint = address }
}

func TestAllowList(t *testing.T) {
	options := Options{AllowedEndpoints: []string{"s3.example.edu", "*.store.example.edu", "http://minio.example:9000"}}
	for address, want := range map[string]bool{
		"https://S3.example.edu:443/":     true,
		"eu.store.example.edu":            true,
		"http://minio.example:9000":       true,
		"http://s3.example.edu":           false,
		"s3.example.edu:8443":             false,
		"s3.example.edu.example.com":      false,
		"otherstore.example.edu":          false,
		"s3.example.edu@example.com":      false,
		"example.com/a.store.example.edu": false,
	} {
		if got := options.allows(address); got != want {
			t.Errorf("allows(%q) = %t", address, got)
		}
	}
}

func TestAccess(t *testing.T) {
	scenarios(t, map[string]func(*world){
		"spec, credentials and bucket are checked on apply, long before the first term": func(w *world) {
			w.selection.Spec.Schedule = &v1alpha1.Schedule{Terms: []v1alpha1.Term{{Name: "far", At: "2040-01-01"}}}
			w.secret("wrong", "not-the-key")
			good := w.selection.Spec
			for _, c := range []struct {
				reason, phrase string
				change         func(*v1alpha1.DropoutSelectionSpec)
			}{
				{v1alpha1.ReasonInvalidSpec, "capacity", func(s *v1alpha1.DropoutSelectionSpec) { s.Selection.Capacity = "200%" }},
				{v1alpha1.ReasonNoCredentials, "absent", func(s *v1alpha1.DropoutSelectionSpec) { s.Storage.SecretRef.Name = "absent" }},
				{v1alpha1.ReasonAccessDenied, "access denied", func(s *v1alpha1.DropoutSelectionSpec) { s.Storage.SecretRef.Name = "wrong" }},
				{v1alpha1.ReasonBucketNotFound, "storage.bucket", func(s *v1alpha1.DropoutSelectionSpec) { s.Storage.Bucket = "absent" }},
			} {
				w.apply(func(s *v1alpha1.DropoutSelection) { s.Spec = *good.DeepCopy(); c.change(&s.Spec) })
				w.expect(broken, c.reason, c.phrase)
			}
			w.apply(func(s *v1alpha1.DropoutSelection) { s.Spec = good })
			w.expect(current, v1alpha1.ReasonWaitingForTerm)
		},
		"an endpoint off the list is never contacted": func(w *world) {
			server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { w.Error("it was contacted") }))
			defer server.Close()
			w.AllowedEndpoints = []string{w.minio.Endpoint}
			w.apply(endpoint(server.URL))
			w.expect(broken, v1alpha1.ReasonEndpointNotAllowed)
		},
		"a server's reply stays out of status": func(w *world) {
			server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, _ *http.Request) {
				http.Error(reply, "<Error><Code>private</Code><Message>private</Message></Error>", http.StatusTeapot)
			}))
			defer server.Close()
			w.apply(endpoint(server.URL), func(s *v1alpha1.DropoutSelection) { s.Spec.Storage.Region = "" })
			w.expect(broken, v1alpha1.ReasonStorageError, "418")
			if message := w.condition(v1alpha1.ConditionReady).Message; strings.Contains(message, "private") {
				w.Error(message)
			}
		},
		"a private CA": func(w *world) {
			target, _ := url.Parse(w.minio.Endpoint)
			server := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(target))
			server.Config.ErrorLog = log.New(io.Discard, "", 0) // The first handshakes are meant to fail.
			server.StartTLS()
			defer server.Close()
			w.apply(endpoint(strings.TrimPrefix(server.URL, "https://")))
			w.expect(broken, v1alpha1.ReasonStorageError, "certificate")
			authority := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
			w.apply(func(s *v1alpha1.DropoutSelection) { s.Spec.Storage.CABundle = authority })
			w.expect(inProgress, v1alpha1.ReasonPending)
			if got := w.orderOf(w.activeJob()).Connection; got.CA != authority || got.AllowLinkLocal {
				w.Errorf("the Job connects with %+v", got)
			}
		},
		"web identity needs the install and the ServiceAccount to opt in": func(w *world) {
			account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{
				Namespace: w.selection.Namespace, Name: "reader", Annotations: map[string]string{v1alpha1.RoleAnnotation: "the-role"},
			}}
			must(w, admin.Create(w.Context(), account))
			w.apply(func(s *v1alpha1.DropoutSelection) {
				s.Spec.Storage.SecretRef, s.Spec.Storage.ServiceAccountName = nil, account.Name
			})
			w.expect(broken, v1alpha1.ReasonNoCredentials, "web identity is off")

			var traded atomic.Pointer[url.Values]
			sts := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
				_ = request.ParseForm()
				traded.Store(&request.Form)
				fmt.Fprintf(reply, stsReply, w.minio.Credentials.AccessKeyID, w.minio.Credentials.SecretAccessKey)
			}))
			defer sts.Close()
			w.STSEndpoint, w.STSAudience = sts.URL, "storage"
			w.expect(broken, v1alpha1.ReasonNoCredentials, v1alpha1.WebIdentityLabel)

			account.Labels = map[string]string{v1alpha1.WebIdentityLabel: "true"}
			must(w, admin.Update(w.Context(), account))
			w.expect(inProgress, v1alpha1.ReasonPending)
			review := &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: traded.Load().Get("WebIdentityToken"), Audiences: []string{"storage"}}}
			must(w, admin.Create(w.Context(), review))
			if user, role := review.Status.User.Username, traded.Load().Get("RoleArn"); !strings.HasSuffix(user, ":reader") || role != "the-role" {
				w.Errorf("the operator asked for role %q as %q", role, user)
			}
			pod := w.pod(w.activeJob(), runningPod()).Spec
			if pod.ServiceAccountName != "reader" || pod.Volumes[1].Projected.Sources[0].ServiceAccountToken.Audience != "storage" {
				w.Errorf("the pod is %+v", pod)
			}
		},
	})
}

const stsReply = `<AssumeRoleWithWebIdentityResponse xmlns="https://sts.amazonaws.com/doc/2011-06-15/">
<AssumeRoleWithWebIdentityResult><Credentials>
<AccessKeyId>%s</AccessKeyId><SecretAccessKey>%s</SecretAccessKey><Expiration>2100-01-01T00:00:00Z</Expiration>
</Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>`
