package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/dropout-operator/dropout-operator/engine/spec"
)

// formatFlags settle what a file's content leaves open.
func formatFlags(flags *pflag.FlagSet, f *spec.Format) {
	flags.StringVar(&f.Encoding, "encoding", "", "the text encoding, such as CP949 (cohort.encoding)")
	flags.StringVar(&f.Sheet, "sheet", "", "the sheet of a workbook (cohort.sheet)")
	flags.StringVar(&f.Decimal, "decimal", "", "the decimal mark: point or comma (cohort.decimal)")
	flags.StringVar(&f.DateOrder, "date-order", "", "day-first or month-first (cohort.dateOrder)")
	flags.StringSliceVar(&f.Missing, "missing", nil, "`words` that stand for an empty cell, such as unknown (cohort.missing)")
	flags.BoolVar(&f.SkipUnnamed, "skip-unnamed", false, "leave out the columns that the header does not name (cohort.skipUnnamed)")
}

func relaxFlag(flags *pflag.FlagSet, relax *[]spec.Check) {
	flags.Func("relax", "`checks` that should only report, and neither repair, hold nor stop the run", func(names string) error {
		for name := range strings.SplitSeq(names, ",") {
			*relax = append(*relax, spec.Check(name))
		}
		return nil
	})
}

// cohortFlags describe a cohort that has no manifest.
func cohortFlags(c *spec.Cohort, checks *spec.Checks) *pflag.FlagSet {
	flags := pflag.NewFlagSet("cohort", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.StringVar(&c.Outcome.Column, "label", "", "the `column` that says whether a student left (cohort.outcome.column)")
	flags.StringSliceVar(&c.Outcome.Dropout, "dropout", nil, "the `statuses` of students who left")
	flags.StringSliceVar(&c.Outcome.Stayed, "stayed", nil, "the `statuses` of students who graduated or went on; not needed if only one status remains")
	flags.StringSliceVar(&c.Outcome.Unresolved, "unresolved", nil, "the `statuses` of students who are still enrolled")
	flags.StringSliceVar(&c.Outcome.Excused, "excused", nil, "the `statuses` of students who are gone without dropping out, such as by transfer")
	flags.StringSliceVar(&c.Outcome.Away, "away", nil, "the `statuses` of students on approved leave")
	flags.StringSliceVar(&c.ID, "id", nil, "the `columns` that identify a student")
	flags.StringSliceVar(&c.RowKey, "row-key", nil, "the `columns` that tell a student's rows in one term apart, such as a course code")
	flags.StringVar(&c.Term, "term", "", "the `column` of terms")
	flags.StringVar(&c.GroupBy, "group-by", "", "a `column`, such as a school's grade, whose values each get their own model and list")
	flags.StringSliceVar(&c.Include, "include", nil, "the only `columns` to learn from")
	flags.StringSliceVar(&c.Exclude, "exclude", nil, "`columns` not to learn from")
	flags.StringSliceVar(&c.Categorical, "categorical", nil, "`columns` of numbers that are codes")
	flags.StringSliceVar(&c.Protected, "protected", nil, "`columns`, such as sex, by which the report audits the list; they are not learned from")
	flags.StringSliceVar(&c.Carry, "carry", nil, "`columns` to copy into the list")
	flags.StringVar(&c.Roster, "roster", "", "a `file` of the students to score")
	flags.StringVar(&c.Test, "test", "", "a `file` of past students to test the model on, in place of a random fifth")
	flags.StringSliceVar(&checks.AllowColumns, "allow-columns", nil, "`columns` to learn from although they seem to give the outcome away")
	relaxFlag(flags, &checks.Relax)
	formatFlags(flags, &c.Format)
	return flags
}

// selectionFlags replace parts of a selection.
type selectionFlags struct {
	given spec.Selection
	flags *pflag.FlagSet
}

func (f *selectionFlags) register(cmd *cobra.Command) {
	s, flags := &f.given, cmd.Flags()
	f.flags = flags
	flags.StringVar((*string)(&s.Preset), "preset", "", "how to select the model: recommended (the default), or university-study or school-study, which follow two published papers")
	flags.StringSliceVar(&s.Learners, "learners", nil, "the `learners` to try in place of the preset's, such as forest,lasso")
	flags.StringSliceVar(&s.Samplers, "samplers", nil, "the `samplers` to try in place of the preset's, such as none,smote")
	flags.StringVar((*string)(&s.Coverage), "coverage", "", "the `share` of coming dropouts to reach, such as 80%")
	flags.StringVar((*string)(&s.Confidence), "confidence", "", "lengthen the list until it reaches the coverage with this `probability`, such as 90%")
	flags.StringVar((*string)(&s.Capacity), "capacity", "", "the longest list, as a `count` or a share such as 10%")
	flags.Int64Var(&s.Seed, "seed", 0, "the number from which every random choice follows")
	flags.Int32Var(&s.Repeats, "repeats", 0, "rerun the procedure with this many seeds and report the spread")
	flags.BoolVar(&s.CompareLists, "compare-lists", false, "also report how far each other candidate's list overlaps the chosen one")
	presets := []string{string(spec.Recommended), string(spec.UniversityStudy), string(spec.SchoolStudy)}
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("preset", cobra.FixedCompletions(presets, cobra.ShellCompDirectiveNoFileComp)))
}

// over returns s with the flags that were given.
func (f *selectionFlags) over(s spec.Selection) spec.Selection {
	given := f.given
	replace := map[string]func(){
		"preset":        func() { s.Preset = given.Preset },
		"learners":      func() { s.Learners = given.Learners },
		"samplers":      func() { s.Samplers = given.Samplers },
		"coverage":      func() { s.Coverage = given.Coverage },
		"confidence":    func() { s.Confidence = given.Confidence },
		"capacity":      func() { s.Capacity = given.Capacity },
		"seed":          func() { s.Seed = given.Seed },
		"repeats":       func() { s.Repeats = given.Repeats },
		"compare-lists": func() { s.CompareLists = given.CompareLists },
	}
	for name, apply := range replace {
		if f.flags.Changed(name) {
			apply()
		}
	}
	return s
}
