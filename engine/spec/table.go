package spec

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"
)

// Table is a further file about the cohort's students, with any number of rows for each. It is
// joined by the id columns and, if it has them, by the term and row key columns.
type Table struct {
	// Name says what the rows are, such as logins. It begins the table's reasons in the list.
	// +kubebuilder:validation:Pattern=`^\p{L}[\p{L}\p{N} _-]*$`
	// +kubebuilder:validation:MaxLength=40
	Name string `json:"name"`

	// Path is the file's key in the bucket, written like cohort.path.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	Path string `json:"path"`

	// Date names the column that holds the day on which each row became known. It makes the rows
	// events, which count only up to the list's day.
	// +optional
	Date string `json:"date,omitempty"`

	// Class names the columns that classmates' rows share, such as the course or the assessment. A
	// number is then compared within its class, and otherwise within its term and row key.
	// +optional
	Class []string `json:"class,omitempty"`

	// Weight names a column that says how much each row counts, such as a course's credits. The other
	// numbers then get a weighted mean too.
	// +optional
	Weight string `json:"weight,omitempty"`

	// KnownAtStart names the columns of a table without dates that are known at registration. A list
	// for a day within a term sees the other columns of earlier terms only.
	// +optional
	KnownAtStart []string `json:"knownAtStart,omitempty"`

	// Include names the only columns of this table to learn from.
	// +optional
	Include []string `json:"include,omitempty"`

	// Exclude names columns of this table not to learn from.
	// +optional
	Exclude []string `json:"exclude,omitempty"`

	// Categorical names columns of this table whose numbers are codes, not amounts.
	// +optional
	Categorical []string `json:"categorical,omitempty"`
}

// Date is a day, such as 2027-03-02.
// +kubebuilder:validation:Format=date
type Date string

const secondsPerDay = 24 * 60 * 60

// DateOf returns the date that lies so many days after 1970-01-01.
func DateOf(days int32) Date {
	return Date(time.Unix(int64(days)*secondsPerDay, 0).UTC().Format(time.DateOnly))
}

// Days returns the days since 1970-01-01, and whether the date is well formed.
func (d Date) Days() (int32, bool) {
	t, err := time.Parse(time.DateOnly, string(d))
	return int32(t.Unix() / secondsPerDay), err == nil
}

// Dated reports whether the cohort has dates, so that its list is made for a day of the term.
func (c Cohort) Dated() bool {
	return c.Outcome.Date != "" || c.RegistrationDate != "" || slices.ContainsFunc(c.Tables, func(t Table) bool { return t.Date != "" })
}

const mostTables = 32

var tableName = regexp.MustCompile(`^\p{L}[\p{L}\p{N} _-]*$`)

// tableRules are the rules on tables and dates.
func (c Cohort) tableRules() []rule {
	var starts map[string]Date
	if c.Calendar != nil {
		starts = c.Calendar.Starts
	}
	rules := []rule{
		{len(c.Tables) > mostTables, fmt.Sprintf("cohort.tables names more than the limit of %d tables", mostTables)},
		{len(c.Tables) > 0 && len(c.ID) == 0, "cohort.tables needs cohort.id, by which the files are joined"},
		{c.Outcome.Date != "" && c.Outcome.Column == "", "cohort.outcome.date needs cohort.outcome.column, whose statuses it dates"},
		{c.Dated() && len(starts) == 0,
			"dates need cohort.term and cohort.calendar.starts, which gives each term's first day, such as {2027-1: 2027-03-02}"},
	}
	for _, term := range slices.Sorted(maps.Keys(starts)) {
		_, sound := starts[term].Days()
		rules = append(rules, rule{!sound, fmt.Sprintf("cohort.calendar.starts: %s begins on %q, which is no date: write it like 2027-03-02", term, starts[term])})
	}
	for i, t := range c.Tables {
		rules = append(rules,
			rule{!tableName.MatchString(t.Name), fmt.Sprintf("cohort.tables: the name %q must begin with a letter, and hold only letters, digits, spaces, - and _", t.Name)},
			rule{slices.ContainsFunc(c.Tables[:i], func(other Table) bool { return other.Name == t.Name }), fmt.Sprintf("cohort.tables: two tables are named %q: rename one", t.Name)},
			rule{t.Path == "", fmt.Sprintf("cohort.tables: %s has no path: name its file", t.Name)},
			rule{t.Date != "" && len(t.KnownAtStart) > 0, fmt.Sprintf("cohort.tables: %s has a date, which says when its rows are known: remove its knownAtStart", t.Name)},
		)
	}
	return rules
}
