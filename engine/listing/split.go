package listing

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/dropout-operator/dropout-operator/engine/table"
)

// Share is the listed students of one value of cohort.splitBy, such as an adviser's.
type Share struct {
	// Value is spelled as the export has it. It is empty for the students who have none.
	Value string
	// Folder is the share's [FolderOf].
	Folder   string
	Students []*Student
}

// Split divides the list by cohort.splitBy, in the order of the folders. Every value on the roster
// has a share, even one with nobody listed. Without cohort.splitBy there are none.
func (r *Ranking) Split() []Share {
	by := r.Cohort.SplitBy()
	if by == nil {
		return nil
	}
	shares, folders := map[string]*Share{}, map[string]string{}
	for i := range r.Students {
		s := &r.Students[i]
		value := by.At(s.Row)
		if folders[value] == "" {
			folders[value] = FolderOf(value)
		}
		share := shares[folders[value]]
		if share == nil {
			share = &Share{Value: value, Folder: folders[value]}
			shares[share.Folder] = share
		}
		share.Value = min(share.Value, value)
		if s.Listed {
			share.Students = append(share.Students, s)
		}
	}
	var sorted []Share
	for _, folder := range slices.Sorted(maps.Keys(shares)) {
		sorted = append(sorted, *shares[folder])
	}
	return sorted
}

// Unassigned is the folder of the students who have no value.
const Unassigned = "_unassigned"

var (
	plainFolder = regexp.MustCompile(`^[a-z0-9]+([._@-][a-z0-9]+)*$`)
	// device matches the names that Windows keeps for itself.
	device     = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
	accents    = regexp.MustCompile(`\pM`)
	notInWords = regexp.MustCompile(`[^a-z0-9]+`)
)

// FolderOf names a value's folder, whatever other values there are, so that a grant stays right from
// term to term. Letter case and spacing do not count. A plain value, such as a user name or an e-mail
// address, is its own folder. Any other gets its plain letters, two dashes, which no plain value
// has, and a digest.
func FolderOf(value string) string {
	const longest = 64
	value = table.Fold(value)
	switch {
	case value == "":
		return Unassigned
	case plainFolder.MatchString(value) && !device.MatchString(value) && len(value) <= longest:
		return value
	}
	words := notInWords.ReplaceAllString(accents.ReplaceAllString(norm.NFD.String(value), ""), "-")
	words = strings.Trim(words[:min(len(words), longest/2)], "-")
	if words == "" {
		words = "list"
	}
	digest := sha256.Sum256([]byte(value))
	return fmt.Sprintf("%s--%x", words, digest[:8])
}
