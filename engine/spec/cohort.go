package spec

// Cohort says where the exported files are and what they mean. With term and history, path holds each
// student's records of each term. With term alone, each of those rows has its own outcome. With
// neither, the cohort is flat: it has one row for each student.
type Cohort struct {
	// Path is the snapshot's key in the bucket: a CSV, TSV, Parquet or xlsx file, or a prefix of
	// part files ending in "/". "{term}" stands for the schedule's current term.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	Path string `json:"path"`

	// ID names the columns that identify a student. Without it, the list carries row numbers.
	// +optional
	ID []string `json:"id,omitempty"`

	// RowKey names the columns that tell one student's rows in a term apart, such as a course code.
	// +optional
	RowKey []string `json:"rowKey,omitempty"`

	// Outcome says who dropped out.
	Outcome Outcome `json:"outcome"`

	// Term names the column that holds each row's term, or its year when calendar.seasonColumn is set.
	// +optional
	Term string `json:"term,omitempty"`

	// Calendar gives the terms' order, the optional seasons and the first days, where the terms'
	// names do not tell them.
	// +optional
	Calendar *Calendar `json:"calendar,omitempty"`

	// History says that path holds term records, so that the model learns from each student's past
	// terms. It may be empty, or name a table of students.
	// +optional
	History *History `json:"history,omitempty"`

	// Tables names further files to learn from, such as course grades, submissions or logins.
	// +kubebuilder:validation:MaxItems=32
	// +listType=map
	// +listMapKey=name
	// +optional
	Tables []Table `json:"tables,omitempty"`

	// RegistrationDate names the column of path that holds the day on which each row was registered.
	// A list for a day leaves out those who registered later, in training too.
	// +optional
	RegistrationDate string `json:"registrationDate,omitempty"`

	// Roster is a file of the students to score. In a history, only its ids are read. Without it, the
	// students who are still enrolled in the latest term, or who have no outcome yet, are scored.
	// +optional
	Roster string `json:"roster,omitempty"`

	// Test is a file of past students on whom a flat cohort's model is tested. Without it, a random
	// fifth of the students is set aside for that.
	// +optional
	Test string `json:"test,omitempty"`

	// GroupBy names a column, such as the grade, whose values each get a model and a list.
	// +optional
	GroupBy string `json:"groupBy,omitempty"`

	// Include names the only columns to learn from. It is safer than exclude, because a column
	// added to a later export stays out.
	// +optional
	Include []string `json:"include,omitempty"`

	// Exclude names columns not to learn from.
	// +optional
	Exclude []string `json:"exclude,omitempty"`

	// Categorical names columns of numbers that are codes, not amounts.
	// +optional
	Categorical []string `json:"categorical,omitempty"`

	// Protected names traits, such as sex. The report shows how well the list serves each of their
	// groups, and they are not learned from.
	// +optional
	Protected []string `json:"protected,omitempty"`

	// LearnFromProtected lets the model use the protected columns too.
	// +optional
	LearnFromProtected bool `json:"learnFromProtected,omitempty"`

	// Carry names columns, such as a name or an e-mail address, to copy into the list. They are
	// not learned from.
	// +optional
	Carry []string `json:"carry,omitempty"`

	// Aliases maps a column's name in the file to the name that this spec and earlier runs use.
	// +optional
	Aliases map[string]string `json:"aliases,omitempty"`

	// TrainFrom is the earliest term to learn from.
	// +optional
	TrainFrom string `json:"trainFrom,omitempty"`

	// ExcludeTerms names terms not to learn from, such as those with incomplete records.
	// +optional
	ExcludeTerms []string `json:"excludeTerms,omitempty"`

	// Checks overrules checks that repair, hold or stop a run.
	// +optional
	Checks *Checks `json:"checks,omitempty"`

	// Gaps are the questions that "dropout init" left open. A cohort with a gap is refused: answer
	// the question in the field that it names, then delete the gap.
	// +kubebuilder:validation:MaxItems=32
	// +optional
	Gaps []Gap `json:"gaps,omitempty"`

	Office `json:",inline"`
	Format `json:",inline"`
}

// Gap is an open question about a cohort.
//
// +kubebuilder:validation:XValidation:rule="false",messageExpression="'cohort.' + self.field + ' is still open: answer its question in cohort.gaps, then delete the gap'"
type Gap struct {
	// Field is where the answer goes, such as outcome.column.
	// +kubebuilder:validation:MaxLength=64
	Field string `json:"field"`

	// Question says what is open, and which answers the files allow.
	// +optional
	Question string `json:"question,omitempty"`
}

// Format settles what a file's content leaves open.
type Format struct {
	// Encoding names a text encoding, such as Windows-1252 or CP949. UTF-8 and UTF-16 need none.
	// +optional
	Encoding string `json:"encoding,omitempty"`

	// Sheet names the sheet of an xlsx workbook.
	// +optional
	Sheet string `json:"sheet,omitempty"`

	// Decimal is the decimal mark, for files in which 1,234 could be read both ways.
	// +kubebuilder:validation:Enum=point;comma
	// +optional
	Decimal string `json:"decimal,omitempty"`

	// DateOrder is the order in dates, for files in which 03/04/2024 could be read both ways.
	// +kubebuilder:validation:Enum=day-first;month-first
	// +optional
	DateOrder string `json:"dateOrder,omitempty"`

	// Missing lists words and numbers, such as unknown or -99, that stand for an empty cell in any
	// column. NA, NULL and the like always do.
	// +optional
	Missing []string `json:"missing,omitempty"`

	// SkipUnnamed leaves out the columns whose header cell is empty. Without it, a value in such a
	// column is an error.
	// +optional
	SkipUnnamed bool `json:"skipUnnamed,omitempty"`
}

// Outcome is either a column of statuses or, in a history, an absence.
type Outcome struct {
	// Column holds the status.
	// +optional
	Column string `json:"column,omitempty"`

	// Date names the column that holds the day on which the student left. A list for a day leaves out
	// those who had gone by then, and foresees who leaves after it.
	// +optional
	Date string `json:"date,omitempty"`

	// Dropout lists the statuses that mean the student left. A history may omit it: the column then
	// only says who graduated, and the others have left once they are absent.
	// +optional
	Dropout []string `json:"dropout,omitempty"`

	// Stayed lists the statuses that mean the student graduated or went on. It may be omitted
	// when only one status is neither dropout nor unresolved.
	// +optional
	Stayed []string `json:"stayed,omitempty"`

	// Unresolved lists the statuses of students who are still enrolled. An empty cell is one too.
	// +optional
	Unresolved []string `json:"unresolved,omitempty"`

	// Excused lists the statuses of students who are gone without having dropped out, such as those who
	// died or transferred. They are never listed, and never learned from as leavers.
	// +optional
	Excused []string `json:"excused,omitempty"`

	// Away lists the statuses of students on approved leave, such as military service. They are not
	// listed, and the absence that follows does not count as leaving.
	// +optional
	Away []string `json:"away,omitempty"`

	// AbsentTerms is how many regular terms a student of a history must miss, with no degree, to count
	// as having left. A term is learned from only once that many more have begun. The default is 2.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=12
	// +optional
	AbsentTerms int32 `json:"absentTerms,omitempty"`

	// DegreeTerm names the column of a history that holds the term of the student's degree, if any.
	// +optional
	DegreeTerm string `json:"degreeTerm,omitempty"`

	// NoGraduates says that nobody in a history has graduated yet, so that it needs no degreeTerm.
	// Everyone who stops coming then counts as having left.
	// +optional
	NoGraduates bool `json:"noGraduates,omitempty"`
}

// Calendar orders terms. A season is what remains of a term without its year: "1" in 2024-1,
// "J" in 2013J, "Fall" in Fall 2024.
type Calendar struct {
	// SeasonColumn holds the season, when a term is spread over two columns.
	// +optional
	SeasonColumn string `json:"seasonColumn,omitempty"`

	// Seasons lists the seasons in their order within one numbered year.
	// +optional
	Seasons []string `json:"seasons,omitempty"`

	// Minor lists the seasons, such as summers, in which absence means nothing. If neither minor nor
	// order is set, a season is minor when it never had half as many students as the largest term.
	// +optional
	Minor []string `json:"minor,omitempty"`

	// Order lists every term, oldest first, for terms whose names hold no year.
	// +optional
	Order []string `json:"order,omitempty"`

	// Starts maps terms to their first days, such as {2027-1: 2027-03-02}. A term that it leaves out
	// begins on the same date as its season did in the nearest year that it has.
	// +kubebuilder:validation:MaxProperties=1000
	// +optional
	Starts map[string]Date `json:"starts,omitempty"`
}

// History describes a cohort of term records.
type History struct {
	// Students is a file with one row per student, joined on the id columns.
	// +optional
	Students string `json:"students,omitempty"`

	// ID names the student table's id columns, in the order of cohort.id, if it calls them otherwise.
	// +optional
	ID []string `json:"id,omitempty"`

	// Window is for how many of a student's latest terms the model sees each value, such as the GPA.
	// Averages and trends cover all terms. The default is 8.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=24
	// +optional
	Window int32 `json:"window,omitempty"`

	// KnownAtStart names the term columns known at registration, for snapshots taken when a term
	// starts. The latest term's other columns are hidden, in training too.
	// +optional
	KnownAtStart []string `json:"knownAtStart,omitempty"`
}

// Checks relaxes the data checks.
type Checks struct {
	// Relax names checks that only report: they neither repair, hold nor stop the run.
	// +optional
	Relax []Check `json:"relax,omitempty"`

	// AllowColumns names columns to learn from although they seem to give the outcome away, or to be
	// filled in afterwards.
	// +optional
	AllowColumns []string `json:"allowColumns,omitempty"`
}

// Check names a check on the data or on the result.
// +kubebuilder:validation:Enum=leak;shifted-columns;rewritten-columns;newest-term;unused-status;long-absences;blank-columns;outside-training;outcome-break;roster-size;changed-columns;no-signal;too-good;listed-share
type Check string

// The checks.
const (
	CheckLeak             Check = "leak"
	CheckShiftedColumns   Check = "shifted-columns"
	CheckRewrittenColumns Check = "rewritten-columns"
	CheckNewestTerm       Check = "newest-term"
	CheckUnusedStatus     Check = "unused-status"
	CheckLongAbsences     Check = "long-absences"
	CheckBlankColumns     Check = "blank-columns"
	CheckOutsideTraining  Check = "outside-training"
	CheckOutcomeBreak     Check = "outcome-break"
	CheckRosterSize       Check = "roster-size"
	CheckChangedColumns   Check = "changed-columns"
	CheckNoSignal         Check = "no-signal"
	CheckTooGood          Check = "too-good"
	CheckListedShare      Check = "listed-share"
)

var allChecks = []Check{
	CheckLeak, CheckShiftedColumns, CheckRewrittenColumns, CheckNewestTerm, CheckUnusedStatus, CheckLongAbsences,
	CheckBlankColumns, CheckOutsideTraining, CheckOutcomeBreak, CheckRosterSize,
	CheckChangedColumns, CheckNoSignal, CheckTooGood, CheckListedShare,
}
