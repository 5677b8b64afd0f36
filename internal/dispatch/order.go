// Package dispatch is what the operator and its Jobs say to each other: an order, and why it failed.
package dispatch

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/snapshot"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

// OrderVariable is the environment variable in which `dropout job` finds its encoded order.
const OrderVariable = "DROPOUT_ORDER"

// maxOrder stays under Linux's limit of 128 KiB on one environment variable.
const maxOrder = 120 << 10

// Order is what the operator asks of a Job. It holds no secret: keys come in the environment.
type Order struct {
	Connection storage.Connection `json:"connection"`
	Prefix     string             `json:"prefix"`
	ID         ledger.ID          `json:"run"`
	Term       string             `json:"term,omitempty"`
	Spec       ledger.Spec        `json:"spec"`
	Inputs     []ledger.Input     `json:"inputs"`
	// FormerNames and Frequent are as in [snapshot.Offer].
	FormerNames []string `json:"formerNames,omitempty"`
	Frequent    bool     `json:"frequent,omitempty"`
	// Policy only lets the report say what will hold the run.
	Policy ledger.Policy `json:"policy,omitzero"`
	// Shards, when set, asks each pod of an Indexed Job for its share of the tasks. Without it the
	// Job does whatever tasks remain, and writes the run.
	Shards int `json:"shards,omitempty"`
}

// Offer returns the snapshot as the order knows it.
func (o Order) Offer() snapshot.Offer {
	return snapshot.Offer{Term: o.Term, FormerNames: o.FormerNames, Spec: o.Spec, Frequent: o.Frequent, Inputs: o.Inputs}
}

// Encode returns the order as gzipped JSON in base64, in which Kubernetes finds no $(NAME) to expand.
func (o Order) Encode() (string, error) {
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	if err := errors.Join(json.NewEncoder(compressor).Encode(o), compressor.Close()); err != nil {
		return "", err
	}
	encoded := base64.StdEncoding.EncodeToString(packed.Bytes())
	if len(encoded) > maxOrder {
		return "", badinput.Errorf("the spec and the names of the snapshot's %d files are too long to hand to a Job; export fewer, larger parts", len(o.Inputs))
	}
	return encoded, nil
}

// DecodeOrder undoes [Order.Encode].
func DecodeOrder(encoded string) (Order, error) {
	var order Order
	unpacked, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	if err == nil {
		decoder := json.NewDecoder(unpacked)
		decoder.DisallowUnknownFields() // an older image must not ignore part of a spec
		err = decoder.Decode(&order)
	}
	if err != nil {
		return Order{}, badinput.Errorf("%s holds no order that this version can read: %w", OrderVariable, err)
	}
	return order, nil
}
