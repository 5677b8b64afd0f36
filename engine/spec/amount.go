package spec

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
)

// Percent is a share above 0 and up to 100, such as "80%".
// +kubebuilder:validation:Pattern=`^(100(\.0+)?|[1-9][0-9]?(\.[0-9]+)?|0\.[0-9]*[1-9][0-9]*) ?%$`
// +kubebuilder:validation:MaxLength=16
type Percent string

// Share returns the percentage as a fraction of 1, or 0 when it is unset or malformed.
func (p Percent) Share() float64 {
	digits, ok := strings.CutSuffix(string(p), "%")
	value, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if !ok || err != nil || !(value > 0 && value <= 100) {
		return 0
	}
	return value / 100
}

// Capacity is a number of students, such as 600, or a share of the roster, such as "10%".
// +kubebuilder:validation:XIntOrString
// +kubebuilder:validation:Type=""
type Capacity string

// Of returns how many of a roster's students fit. An unset capacity holds them all.
func (c Capacity) Of(roster int) int {
	if count := c.count(); count > 0 {
		return min(count, roster)
	}
	if share := Percent(c).Share(); share > 0 {
		return int(math.Floor(share*float64(roster) + 1e-9))
	}
	return roster
}

func (c Capacity) count() int {
	count, _ := strconv.Atoi(string(c))
	return count
}

// MarshalJSON writes a count as a number and a share as a string.
func (c Capacity) MarshalJSON() ([]byte, error) {
	if count := c.count(); count > 0 {
		return json.Marshal(count)
	}
	return json.Marshal(string(c))
}

// UnmarshalJSON reads a number or a string.
func (c *Capacity) UnmarshalJSON(data []byte) error {
	var count json.Number
	if json.Unmarshal(data, &count) == nil {
		*c = Capacity(count)
		return nil
	}
	return json.Unmarshal(data, (*string)(c))
}
