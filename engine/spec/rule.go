package spec

// Direction is the end of a column that a rule lists first.
// +kubebuilder:validation:Enum=lowest;highest
type Direction string

// The directions.
const (
	Lowest  Direction = "lowest"
	Highest Direction = "highest"
)

// OfficeRule is a list that an office could make from one column. Give exactly one of direction,
// below and above.
// +kubebuilder:validation:XValidation:rule="[has(self.direction), has(self.below), has(self.above)].filter(given, given).size() == 1",message="give exactly one of direction, below and above"
type OfficeRule struct {
	// Column holds numbers, or yes and no. In a history, the student's latest known value counts.
	// +kubebuilder:validation:MinLength=1
	Column string `json:"column"`

	// Direction lists the students with the lowest or the highest values, as many as the model lists.
	// +optional
	Direction Direction `json:"direction,omitempty"`

	// Below lists the students whose value is under this one, such as 2.0.
	// +optional
	Below *float64 `json:"below,omitempty"`

	// Above lists the students whose value is over this one.
	// +optional
	Above *float64 `json:"above,omitempty"`
}

func (r OfficeRule) rules() []rule {
	directed := r.Direction != ""
	return []rule{
		{r.Column == "", "selection.compareWith.column is empty: name the column of the office's rule"},
		{directed && r.Direction != Lowest && r.Direction != Highest, "selection.compareWith.direction must be lowest or highest"},
		{directed == (r.Below != nil || r.Above != nil) || r.Below != nil && r.Above != nil,
			"selection.compareWith needs exactly one of direction, below and above, such as below: 2.0"},
	}
}
