package v1alpha1

// What a ServiceAccount carries for web identity.
const (
	// WebIdentityLabel, set to "true", lets the namespace's resources name the ServiceAccount.
	WebIdentityLabel = "dropout-operator.io/web-identity"
	// RoleAnnotation holds the ARN of the role to assume.
	RoleAnnotation = "dropout-operator.io/role-arn"
)

// Storage is a bucket on an S3-compatible server.
//
// +kubebuilder:validation:XValidation:rule="has(self.secretRef) != has(self.serviceAccountName)",message="set either secretRef or serviceAccountName"
type Storage struct {
	// Endpoint is the server's address, such as https://s3.example.edu. TLS is used unless it
	// begins with http://.
	// +kubebuilder:validation:Pattern=`^(https?://)?[^/@?#\s]+/?$`
	// +kubebuilder:validation:MaxLength=300
	Endpoint string `json:"endpoint"`

	// Bucket is the bucket's name.
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9][A-Za-z0-9._-]{1,61}[A-Za-z0-9]$`
	Bucket string `json:"bucket"`

	// Region is the bucket's region. Without it, it is taken from an AWS endpoint's name, or the
	// server is asked.
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_-]{1,64}$`
	// +optional
	Region string `json:"region,omitempty"`

	// PathStyle puts the bucket in the URL's path, even on servers known to take it in the host name.
	// +optional
	PathStyle bool `json:"pathStyle,omitempty"`

	// SecretRef names a Secret in this namespace with AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY
	// and, for temporary credentials, AWS_SESSION_TOKEN.
	// +optional
	SecretRef *LocalReference `json:"secretRef,omitempty"`

	// ServiceAccountName names a ServiceAccount in this namespace whose token is exchanged for
	// credentials. Web identity must be enabled at install, and the ServiceAccount labelled
	// dropout-operator.io/web-identity=true.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$`
	// +kubebuilder:validation:MaxLength=253
	// +optional
	ServiceAccountName string `json:"serviceAccountName,omitempty"`

	// CABundle holds the PEM certificates of a private authority that signed the server's.
	// +kubebuilder:validation:MaxLength=32768
	// +optional
	CABundle string `json:"caBundle,omitempty"`

	// Encryption asks the server to encrypt every object written.
	// +optional
	Encryption *Encryption `json:"encryption,omitempty"`
}

// LocalReference names an object in the resource's own namespace.
type LocalReference struct {
	// Name is the object's name.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$`
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
}

// Encryption is a kind of server-side encryption.
//
// +kubebuilder:validation:XValidation:rule="self.type == 'SSE-KMS' || !has(self.kmsKeyID)",message="kmsKeyID needs type SSE-KMS"
type Encryption struct {
	// Type is SSE-S3 for the server's own keys, or SSE-KMS.
	// +kubebuilder:validation:Enum=SSE-S3;SSE-KMS
	Type string `json:"type"`

	// KMSKeyID is the key for SSE-KMS. Without it, the server uses its default key.
	// +kubebuilder:validation:MaxLength=2048
	// +optional
	KMSKeyID string `json:"kmsKeyID,omitempty"`
}
