package spec

// Office is what the counselling office adds to a cohort: how it divides and reads the list, whom
// it must leave out, and whom it has contacted.
type Office struct {
	// SplitBy names a column, such as the adviser or the college, whose values each get their own
	// part of the one list, in a folder of its own. Like a carried column, it is not learned from.
	// +optional
	SplitBy string `json:"splitBy,omitempty"`

	// Labels gives columns and their codes the words that advisers see in reasons and in the workbook.
	// +optional
	Labels map[string]Label `json:"labels,omitempty"`

	// Withhold is a file of the ids of students who must not be listed. Its optional column
	// "withhold" says from what: "contact" (the default) gives the student's place to the next one,
	// and "processing" also keeps the student's records out of training and scoring.
	// +optional
	Withhold string `json:"withhold,omitempty"`

	// Contacts is the office's log of whom it contacted: a file with the id columns, the column
	// "term" for the term of the list and, optionally, "reached" with yes or no. It adds to the
	// track record, and is not learned from.
	// +optional
	Contacts string `json:"contacts,omitempty"`
}

// Label is how a column is spoken of.
type Label struct {
	// Name replaces the column's name, as in "term GPA" for gpa_term.
	// +kubebuilder:validation:MaxLength=120
	// +optional
	Name string `json:"name,omitempty"`

	// Values replaces codes, as in "Civil Engineering" for 140801.
	// +optional
	Values map[string]string `json:"values,omitempty"`
}
