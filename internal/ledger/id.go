package ledger

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/dropout-operator/dropout-operator/engine/spec"
)

// noTerm is the term of a run that no schedule or flag gives one.
const noTerm = "adhoc"

// Spec is all that a user says which can change a run's result.
type Spec struct {
	Cohort    spec.Cohort    `json:"cohort"`
	Selection spec.Selection `json:"selection,omitzero"`
	// Rerun is any text. Changing it asks for a new run of the same spec.
	Rerun string `json:"rerun,omitempty"`
	// AsOf hides everything recorded after this term ended.
	AsOf string `json:"asOf,omitempty"`
	// On is the day for which the list was asked for.
	On spec.Date `json:"on,omitempty"`
	// Refresh is the time of schedule.refresh that asked for the run, in UTC, unless it is the term's first.
	Refresh time.Time `json:"refresh,omitzero"`
}

// ID names a run: <term>-<specHash>-<inputHash>.
type ID string

var (
	notInID = regexp.MustCompile(`[^\pL\pN._-]`)
	idForm  = regexp.MustCompile(`^[\pL\pN._-]+-[0-9a-f]{10}-[0-9a-f]{10}$`)
)

// Series returns "<term>-<specHash>-", with which the ids of a spec's runs in a term start.
func Series(term string, s Spec) string {
	return notInID.ReplaceAllString(cmp.Or(term, noTerm), "_") + "-" + shortHash(canonical(s)) + "-"
}

// NewID names the run of a spec on these inputs. An input counts by its ETag, so uploading the
// same file again names the same run, except under SSE-KMS or in parts of another size.
func NewID(term string, s Spec, inputs []Input) ID {
	var versions []byte
	for _, input := range inputs {
		versions = fmt.Appendf(versions, "%q %d %q\n", input.Key, input.Size, input.ETag)
	}
	return ID(Series(term, s) + shortHash(versions))
}

// In reports whether the run belongs to a series, or is the one that a whole id names.
func (id ID) In(series string) bool { return series != "" && strings.HasPrefix(string(id), series) }

func (id ID) valid() bool { return idForm.MatchString(string(id)) }

// canonical sorts the keys, so that no id depends on the order of the fields in Go's types.
func canonical(s Spec) []byte {
	data, _ := json.Marshal(s) // a spec comes from JSON, so it holds nothing that JSON cannot
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var tree any
	_ = decoder.Decode(&tree)
	data, _ = json.Marshal(tree)
	return data
}

func shortHash(data []byte) string { return digest(data)[:10] }

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
