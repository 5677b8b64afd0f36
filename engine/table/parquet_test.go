package table

import (
	"math"
	"testing"

	"github.com/dropout-operator/dropout-operator/internal/engine/tabletest"
)

func TestAPlainPageHoldsWhatADictionaryDoes(t *testing.T) {
	s := tabletest.Sample{
		{"zero", "gap", "long", "odd"},
		{math.Copysign(0, -1), int64(-3), int64(1), 1.5},
		{0.5, nil, int64(1234567890123456789), math.NaN()},
	}
	plain := read(t, file(s.Parquet(true)), Options{})
	equal(t, tabletest.Must(plain.Column("zero")).Text(0), "0")
	for i, want := range content(read(t, file(s.Parquet(false)), Options{})) {
		equal(t, content(plain)[i], want)
	}
}
