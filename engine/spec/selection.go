package spec

// Preset names a whole procedure: candidates, validation and the rule of choice.
// +kubebuilder:validation:Enum=recommended;university-study;school-study
type Preset string

// The presets.
const (
	Recommended     Preset = "recommended"
	UniversityStudy Preset = "university-study"
	SchoolStudy     Preset = "school-study"
)

// Selection says how the model and the list are chosen.
type Selection struct {
	// Preset is the procedure for selecting a model. The default is recommended. The other two follow
	// published studies of a university and of a school network, and are there for comparison.
	// +optional
	Preset Preset `json:"preset,omitempty"`

	// Learners names the algorithms to try, in place of the preset's.
	// +kubebuilder:validation:items:Enum=tree;svm;mlp;forest;gbdt-depthwise;gbdt-symmetric;gbdt-leafwise;lasso;naive-bayes
	// +optional
	Learners []string `json:"learners,omitempty"`

	// Samplers names the ways to even out leavers and stayers before training, in place of the
	// preset's. Each is tried with each learner.
	// +kubebuilder:validation:items:Enum=none;smote;borderline-smote;adasyn;undersample;smote-under;rose
	// +optional
	Samplers []string `json:"samplers,omitempty"`

	// Grids lists the values to try for a learner's parameters, such as {mlp: {width: [32, 64]}}.
	// Every combination of the values is tried.
	// +optional
	Grids map[string]Grid `json:"grids,omitempty"`

	// Coverage is the share of coming dropouts that the list should hold, such as 80%. Without it
	// and a capacity, the preset chooses one from how the models did on past students.
	// +optional
	Coverage Percent `json:"coverage,omitempty"`

	// Confidence lengthens the list until it reaches the coverage with this probability. Without
	// it, a list reaches the coverage in about half of the terms and falls a little short in the rest.
	// +optional
	Confidence Percent `json:"confidence,omitempty"`

	// Capacity is the longest list that counsellors can take, as a count or a share of the roster.
	// If the coverage needs a longer list, the list is cut to this length.
	// +optional
	Capacity Capacity `json:"capacity,omitempty"`

	// Quotas applies coverage and capacity to each campus or programme, with one model for all.
	// +optional
	Quotas *Quotas `json:"quotas,omitempty"`

	// Lottery fills the last places of the list by a seeded draw among twice as many students near
	// the cut, so that later reports can say whether being listed helps. It is a count of places or
	// a share of the list, and never takes more than half of the list. The default is no draw.
	// +optional
	Lottery Capacity `json:"lottery,omitempty"`

	// CompareWith is the office's own rule, such as a GPA under 2.0. Report, backtest and track
	// record set it against an equally long list of the model's. Without it, they take the single
	// column that does best in validation. It never changes the list.
	// +optional
	CompareWith *OfficeRule `json:"compareWith,omitempty"`

	// Seed is the number from which every random choice follows, so the same seed gives the same list.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Seed int64 `json:"seed,omitempty"`

	// Repeats reruns the whole procedure with this many seeds and reports the spread. The
	// published model is still that of seed.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	// +optional
	Repeats int32 `json:"repeats,omitempty"`

	// CompareLists refits every candidate to report how far its list overlaps the chosen one.
	// +optional
	CompareLists bool `json:"compareLists,omitempty"`
}

// Grid lists the values to try for each parameter.
type Grid map[string][]float64

// Quotas limits the list within each value of a column.
type Quotas struct {
	// Column holds the campus or programme.
	// +kubebuilder:validation:MinLength=1
	Column string `json:"column"`

	// Each is the limit for every value that values does not name.
	// +optional
	Each Quota `json:"each,omitzero"`

	// Values holds the limits for single values of the column.
	// +optional
	Values map[string]Quota `json:"values,omitempty"`
}

// Quota is one campus's or programme's limit.
type Quota struct {
	// Coverage is the share of its coming dropouts that the list should hold.
	// +optional
	Coverage Percent `json:"coverage,omitempty"`

	// Capacity is the most students to list, as a count or a share of its roster.
	// +optional
	Capacity Capacity `json:"capacity,omitempty"`
}
