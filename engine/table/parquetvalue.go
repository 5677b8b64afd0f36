package table

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
)

// adder adds one value that is not null to a column.
type adder func(*parquet.Value) error

// lacksText reports whether a type has no form in a CSV file. It takes the footer's own entry, because
// the library hands out a half float as two plain bytes.
func lacksText(element format.SchemaElement) bool {
	switch element.LogicalType.Value.(type) {
	case *format.Float16Type, *format.BsonType, *format.GeometryType, *format.GeographyType:
		return true
	}
	legacy := element.ConvertedType
	return legacy.Valid && (legacy.V == deprecated.Interval || legacy.V == deprecated.Bson)
}

// converter returns the adder that gives c what a CSV export of the column would.
func converter(t parquet.Type, c *cells) adder {
	var logical format.LogicalTypeValue
	if annotation := t.LogicalType(); annotation != nil {
		logical = annotation.Value
	}
	switch l := logical.(type) {
	case *format.DecimalType:
		return func(v *parquet.Value) error { return c.addDecimal(unscaled(v), int(l.Scale)) }
	case *format.DateType:
		return func(v *parquet.Value) error { return c.addTime(integer(v) * secondsPerDay) }
	case *format.TimestampType:
		perSecond := int64(time.Second / l.Unit.Value.Duration())
		return func(v *parquet.Value) error { return c.addTime(floorDiv(v.Int64(), perSecond)) }
	case *format.TimeType:
		return func(v *parquet.Value) error {
			return c.addText(time.Time{}.Add(time.Duration(integer(v)) * l.Unit.Value.Duration()).Format(time.TimeOnly))
		}
	case *format.UUIDType:
		return func(v *parquet.Value) error {
			b := v.ByteArray()
			return c.addText(fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:]))
		}
	case *format.IntType:
		if !l.IsSigned && t.Kind() == parquet.Int32 {
			return func(v *parquet.Value) error { return c.addInteger(int64(v.Uint32())) }
		} else if !l.IsSigned {
			return func(v *parquet.Value) error { return c.addText(strconv.FormatUint(v.Uint64(), 10)) }
		}
	}
	return physicalConverter(t.Kind(), c)
}

func physicalConverter(kind parquet.Kind, c *cells) adder {
	switch kind {
	case parquet.Boolean:
		return func(v *parquet.Value) error { return c.addText(strconv.FormatBool(v.Boolean())) }
	case parquet.Int32, parquet.Int64:
		return func(v *parquet.Value) error { return c.addInteger(integer(v)) }
	case parquet.Int96: // nanoseconds of the day, then the Julian day
		const julianEpoch = 2440588
		return func(v *parquet.Value) error {
			i := v.Int96()
			return c.addTime((int64(i[2])-julianEpoch)*secondsPerDay + i.Int64()/int64(time.Second))
		}
	case parquet.Float:
		return func(v *parquet.Value) error { return c.addNumber(widen(v.Float())) }
	case parquet.Double:
		return func(v *parquet.Value) error { return c.addNumber(v.Double()) }
	}
	return func(v *parquet.Value) error { return c.addText(string(v.ByteArray())) }
}

func integer(v *parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func floorDiv(a, b int64) int64 {
	if a%b < 0 {
		return a/b - 1
	}
	return a / b
}

// widen returns the number that a float32 prints as: 1.1, not 1.100000023841858.
func widen(f float32) float64 {
	if wide := float64(f); wide == math.Trunc(wide) && math.Abs(wide) < 1<<24 {
		return wide
	}
	var buffer [32]byte
	wide, _ := strconv.ParseFloat(string(strconv.AppendFloat(buffer[:0], float64(f), 'g', -1, 32)), 64)
	return wide
}

// unscaled returns a decimal's digits, without its point.
func unscaled(v *parquet.Value) string {
	if kind := v.Kind(); kind == parquet.Int32 || kind == parquet.Int64 {
		return strconv.FormatInt(integer(v), 10)
	}
	b := v.ByteArray()
	n := new(big.Int).SetBytes(b)
	if len(b) > 0 && b[0] >= 0x80 { // two's complement
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
	}
	return n.String()
}

func (c *cells) addDecimal(unscaled string, scale int) error {
	// Warehouses keep long ids as decimals, so a whole one keeps every digit.
	if zeros := len(unscaled) - len(strings.TrimRight(unscaled, "0")); scale >= 0 && zeros >= scale {
		return c.addText(cmp.Or(unscaled[:len(unscaled)-scale], "0"))
	}
	value, _ := strconv.ParseFloat(unscaled+"e"+strconv.Itoa(-scale), 64)
	return c.addNumber(value)
}

func (c *cells) addInteger(n int64) error {
	if limit := int64(math.Pow10(exactDigits)); n <= -limit || n >= limit {
		return c.addText(strconv.FormatInt(n, 10))
	}
	return c.addNumber(float64(n))
}

func (c *cells) addTime(seconds int64) error {
	if c.pack != nil {
		return c.addDay(floorDiv(seconds, secondsPerDay))
	}
	return c.addText(formatSeconds(seconds))
}
