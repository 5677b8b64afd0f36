package engine

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"time"

	"github.com/dropout-operator/dropout-operator/engine/listing"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// lists returns the files that advisers work from: the whole list and, with cohort.splitBy, each
// one's share of it and an index of their folders.
func (r *Result) lists() (map[string][]byte, error) {
	files, layOut := map[string][]byte{}, r.Ranking.Workbook()
	add := func(folder, holds string, students []*listing.Student) (err error) {
		workbook := layOut(students)
		workbook.About = r.about(holds)
		files[path.Join(folder, "list.csv")] = r.Ranking.ListSheetOf(students).CSV()
		files[path.Join(folder, "list.xlsx")], err = workbook.XLSX()
		return err
	}
	if err := add("", "The whole list.", r.Ranking.Listed()); err != nil {
		return nil, err
	}
	index := table.Sheet{Header: []string{"value", "folder", "students"}, Numeric: []bool{false, false, true}}
	for _, share := range r.Ranking.Split() {
		column := r.Model.Layout.SplitBy
		label, folder := r.Model.Layout.Labels.Of(column), path.Join("lists", share.Folder)
		holds := fmt.Sprintf("The listed students whose %s is %s: %d in all.", cmp.Or(label.Name, column), cmp.Or(label.Say(share.Value), "not given"), len(share.Students))
		if err := add(folder, holds, share.Students); err != nil {
			return nil, err
		}
		index.Rows = append(index.Rows, []string{share.Value, folder, strconv.Itoa(len(share.Students))})
	}
	if len(index.Rows) > 0 {
		files["lists.csv"] = index.CSV()
	}
	return files, nil
}

// about is the workbook's sheet that says what the list is and is not.
func (r *Result) about(holds string) []table.Note {
	var notes []table.Note
	add := func(heading, text string) {
		if text != "" {
			notes = append(notes, table.Note{Heading: heading, Text: text})
		}
	}
	add("In this workbook", holds)
	add("Term", r.Summary.Cohort.RosterTerm)
	if r.Run != "" {
		add("Made on", r.Created.Format(time.DateOnly))
		add("Run", r.Run)
	}
	add("Records up to", r.Summary.Cohort.When())
	add("The whole list", r.Summary.Decision())
	if changes := r.Summary.Changes; changes != nil {
		add("What has changed", changes.String())
	}
	add("What it is", "An order in which to offer help. A model compared each student's records with those of earlier students who left, and listed those who resemble them most.")
	add("What it is not", "It is no verdict on a student, and no ground for any decision about admission, grades, money or discipline. "+
		"Many listed students will stay, and some who are not listed will leave. The model knows nothing of health, family or plans, so trust what you know of a student over it.")
	add("Priority", "Begin with \"1 first\". Each of the three bands holds about as many of the students who are expected to leave, so the first is the shortest.")
	add("Risk of leaving", "\"About 30%\" means that of 100 students with such records, about 30 left. It does not say which of them.")
	add("Reasons", "What in the records raised the risk most and sets the student apart. \"Typical\" is the usual value among students who stayed. "+
		"A reason is a subject to ask about, not a cause, and a record can be wrong.")
	add("What to say", "Offer help, and do not announce a prediction: \"I saw that this term was harder than the last. Would you like to talk?\" "+
		"If a student asks why you called, say that a model which reads study records suggested it, and give the reasons.")
	add("Keep it safe", "This workbook is personal data. Do not forward it, and delete your copy when the next list arrives.")
	return notes
}

// withheldFinding counts the students whom cohort.withhold names.
func withheldFinding(w *records.Withheld) []summary.Finding {
	if w == nil {
		return nil
	}
	message := fmt.Sprintf("Students withheld from contact: %d. Withheld from processing, and so neither scored nor learned from: %d.", len(w.FromContact), len(w.FromProcessing))
	if w.Unmatched > 0 {
		message += fmt.Sprintf(" Ids in cohort.withhold that match no student: %d; check how they are spelled.", w.Unmatched)
	}
	return []summary.Finding{{Check: "withhold", Message: message}}
}
