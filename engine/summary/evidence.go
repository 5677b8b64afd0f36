package summary

// Evidence is what a reader needs to judge a selection.
type Evidence struct {
	// CoverageGap is the widest difference in coverage between two groups of one protected column.
	CoverageGap float64 `json:"coverageGap,omitempty"`
}
