package v1alpha1

// The conditions. Reconciling and Stalled are present only while true.
const (
	// ConditionReady is true when the operator has nothing to do. That includes waiting for a term,
	// a snapshot or an approval, which may take months and must not block a deployment.
	ConditionReady       = "Ready"
	ConditionReconciling = "Reconciling"
	ConditionStalled     = "Stalled"
	// ConditionUpToDate is true when the published list is the current term's and the current spec's.
	ConditionUpToDate = "UpToDate"
)

// The reasons for being ready.
const (
	ReasonPublished          = "Published"
	ReasonPinned             = "Pinned"
	ReasonPinOutdated        = "PinOutdated"
	ReasonWaitingForTerm     = "WaitingForTerm"
	ReasonWaitingForSnapshot = "WaitingForSnapshot"
	ReasonHeld               = "Held"
	ReasonSuspended          = "Suspended"
)

// The reasons for being at work.
const (
	ReasonQueued             = "Queued"
	ReasonPending            = "Pending"
	ReasonRunning            = "Running"
	ReasonStorageUnavailable = "StorageUnavailable"
	ReasonAPIError           = "APIError"
)

// The reasons for which an attempt at a run is held up or fails.
const (
	ReasonBadInput         = "BadInput"
	ReasonOOMKilled        = "OOMKilled"
	ReasonImagePullBackOff = "ImagePullBackOff"
	ReasonUnschedulable    = "Unschedulable"
	ReasonQuotaExceeded    = "QuotaExceeded"
	ReasonDeadlineExceeded = "DeadlineExceeded"
	ReasonJobRejected      = "JobRejected"
	ReasonJobFailed        = "JobFailed"
)

// The reasons for which nothing can go on until something is corrected.
const (
	ReasonInvalidSpec        = "InvalidSpec"
	ReasonEndpointNotAllowed = "EndpointNotAllowed"
	ReasonNoCredentials      = "NoCredentials"
	ReasonAccessDenied       = "AccessDenied"
	ReasonBucketNotFound     = "BucketNotFound"
	ReasonPrefixOwned        = "PrefixOwned"
	ReasonPinNotFound        = "PinNotFound"
	ReasonSnapshotNotFound   = "SnapshotNotFound"
	ReasonStorageError       = "StorageError"
)
