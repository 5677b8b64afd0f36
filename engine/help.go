package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/listing"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// contactLog says whether the office reached each student whom it tried: by the list's term, and then
// by key. A cohort without terms has the one term "".
type contactLog map[string]map[string]bool

// readContacts reads cohort.contacts, if it is set.
func (s *Study) readContacts(ctx context.Context) (contactLog, error) {
	c, asked := s.cohort, s.request.Cohort
	if asked.Contacts == "" {
		return nil, nil
	}
	file, err := records.ReadIDFile(ctx, s.request.Source, asked.Contacts, c.Layout.Schema, asked.Encoding, "term", asked.Term, "reached")
	if err != nil {
		return nil, fmt.Errorf("cohort.contacts: %w", err)
	}
	terms := file.Column("term")
	if file.Find("term") == nil {
		terms = file.Column(asked.Term)
	}
	if row := slices.Index(terms.Codes, -1); row >= 0 && asked.Term != "" {
		return nil, badinput.Errorf(`%s has no term: give each contact the term of its list, in a column named "term"`, file.Where(row))
	}
	reached, err := file.Choice("reached", "yes", "no")
	if err != nil {
		return nil, err
	}
	terms = terms.Respelled(c.Spelling)
	log, students, unmatched := contactLog{}, c.Directory(), 0
	for row, written := range file.Keys {
		term, keys := terms.At(int32(row)), students.Find(written)
		if len(keys) != 1 || term == "" && asked.Term != "" {
			unmatched++
			continue
		}
		if log[term] == nil {
			log[term] = map[string]bool{}
		}
		log[term][keys[0]] = log[term][keys[0]] || reached.At(int32(row)) != "0"
	}
	if unmatched > 0 {
		s.findings = append(s.findings, summary.Finding{Check: "contacts", Message: fmt.Sprintf(
			"%d of the %d rows of %s name a student or a regular term that the records do not have, and are not counted.", unmatched, file.Rows, asked.Contacts)})
	}
	return log, nil
}

// lottery pools the draws that this run has judged with those that the last run handed on, whose own
// runs may be gone. It is nil if there never was a draw.
func (s *Study) lottery(ranking *listing.Ranking, judged []summary.Draw) *summary.Lottery {
	if previous := s.previous(); previous != nil && previous.Summary.Lottery != nil {
		judged = append(judged, previous.Summary.Lottery.Draws...)
	}
	if len(judged) == 0 && s.request.Selection.Lottery == "" {
		return nil
	}
	return ranking.Pool(judged)
}
