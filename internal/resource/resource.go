// Package resource lets the command line and the operator read a DropoutSelection alike. It loads
// one from a file as the API server would, and restates it in the terms of storage and ledger.
package resource

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/calendar"
)

// maxFileSize is the API server's limit on a request.
const maxFileSize = 3 << 20

// Load returns the one DropoutSelection in a YAML or JSON file, which may hold other objects too.
// It refuses what kubectl apply would, and every fault of the file is bad input.
func Load(path string) (*v1alpha1.DropoutSelection, error) {
	selection, err := load(path)
	if err != nil {
		return nil, badinput.Errorf("%s: %w", path, err)
	}
	return selection, nil
}

func load(path string) (*v1alpha1.DropoutSelection, error) {
	objects, err := readSelections(path)
	switch {
	case err != nil:
		return nil, err
	case len(objects) == 0:
		return nil, errors.New(`holds no object of kind DropoutSelection: "dropout init" proposes one`)
	case len(objects) > 1:
		return nil, errors.New("holds several DropoutSelections: give each a file of its own")
	}
	if err := admit(objects[0]); err != nil {
		return nil, err
	}
	admitted, err := json.Marshal(objects[0])
	if err != nil {
		return nil, err
	}
	selection := new(v1alpha1.DropoutSelection)
	return selection, json.Unmarshal(admitted, selection)
}

func readSelections(path string) ([]map[string]any, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	limited := &io.LimitedReader{R: file, N: maxFileSize + 1}
	text := transform.NewReader(limited, unicode.BOMOverride(transform.Nop))
	documents := utilyaml.NewYAMLReader(bufio.NewReader(text))

	var selections []map[string]any
	for {
		document, err := documents.Read()
		switch {
		case limited.N == 0:
			return nil, errors.New("is over 3 MiB, too large for a manifest")
		case errors.Is(err, io.EOF):
			return selections, nil
		case err != nil:
			return nil, err
		}
		var parsed any
		if err := utilyaml.UnmarshalStrict(document, &parsed); err != nil {
			return nil, err
		}
		if object, ok := parsed.(map[string]any); ok && object["kind"] == v1alpha1.Kind {
			selections = append(selections, object)
		}
	}
}

// TermAt returns the term that the operator would run at now, or "" without a schedule. Before the
// first named term it returns that one, so that a manifest can be tried ahead of time.
func TermAt(selection *v1alpha1.DropoutSelection, now time.Time) (string, error) {
	terms, err := calendar.New(selection.Spec.Schedule)
	if err != nil {
		return "", err
	}
	term, begun := terms.Current(now)
	if !begun {
		term, _ = terms.Next(now)
	}
	return term.Name, nil
}
