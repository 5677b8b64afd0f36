// Package model is model.json: preprocessing, fitted learners and thresholds together, which is all
// that scoring a roster takes.
package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/engine/cohort"
)

// FormatVersion is the version of the format that this release writes.
const FormatVersion = 1

// MaxBytes is the size of the largest model file that is read.
const MaxBytes = 4 << 30

// File is a published model.
type File struct {
	FormatVersion int `json:"formatVersion"`
	// Seed breaks ties between equal scores.
	Seed   int64         `json:"seed"`
	Layout cohort.Layout `json:"layout"`
	// Roster is the number of students that Capacity and Quotas were applied to.
	Roster   int           `json:"roster,omitempty"`
	Capacity spec.Capacity `json:"capacity,omitempty"`
	Quotas   *spec.Quotas  `json:"quotas,omitempty"`
	// Confidence is the chance with which each coverage is to be reached, or 0.
	Confidence float64 `json:"confidence,omitempty"`
	// Withholds is true when the run had a file of students not to list, which scoring then needs too.
	Withholds bool `json:"withholds,omitempty"`
	// Fill is true when no coverage was asked for, so that a capacity is to be used in full.
	Fill   bool       `json:"fill,omitempty"`
	Groups Predictors `json:"groups"`
}

// Predictors holds a predictor per group. The one under "" serves every other student.
type Predictors map[string]*Predictor

// Serving returns the name of a group's predictor.
func (p Predictors) Serving(group string) string {
	if p[group] == nil {
		return ""
	}
	return group
}

// For returns a group's predictor.
func (p Predictors) For(group string) (*Predictor, error) {
	if predictor := p[p.Serving(group)]; predictor != nil {
		return predictor, nil
	}
	return nil, badinput.Errorf("the roster has a group that the model was not trained for: it knows %q", slices.Sorted(maps.Keys(p)))
}

// Encode returns the bytes of model.json.
func (f *File) Encode() ([]byte, error) { return json.Marshal(f) }

// Decode reads the bytes of model.json.
func Decode(data []byte) (*File, error) {
	var f File
	err := json.Unmarshal(data, &f)
	if f.FormatVersion > FormatVersion {
		return nil, badinput.Errorf("the model has format version %d and this release reads up to %d: upgrade dropout", f.FormatVersion, FormatVersion)
	}
	if err == nil {
		err = f.check()
	}
	if err != nil {
		return nil, badinput.Errorf("not a whole model file (%w): use a run's model.json as it was written", err)
	}
	return &f, nil
}

func (f *File) check() error {
	if f.FormatVersion < 1 || len(f.Groups) == 0 {
		return errors.New("it has no formatVersion or no groups")
	}
	for group, p := range f.Groups {
		if p == nil {
			return fmt.Errorf("group %q is empty", group)
		}
	}
	return nil
}
