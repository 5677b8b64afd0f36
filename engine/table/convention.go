package table

import (
	"math"
	"slices"
)

// The values of the settings cohort.decimal and cohort.dateOrder.
const (
	decimalPoint = "point"
	decimalComma = "comma"
	dayFirst     = "day-first"
	monthFirst   = "month-first"
)

// conventions say how to read 1.234, 1,234 and 03/04/2024 in a column whose other cells do not
// tell. An empty one is unsettled.
type conventions struct {
	ofPoint, ofComma, dateOrder string
	// stored numbers stand among the cells, with points whatever their workbook's author types.
	stored bool
}

// settle takes each convention from its setting, or else from the columns that show one, if they agree.
func (b *builder) settle(drafts []*draft) conventions {
	marks, orders := map[string]bool{}, map[string]bool{}
	for _, d := range drafts {
		switch d.kind {
		case Number:
			marks[decimalPoint] = marks[decimalPoint] || d.count[point] > 0
			marks[decimalComma] = marks[decimalComma] || d.count[comma] > 0
		case Date:
			day, month := d.ordersShown()
			orders[dayFirst], orders[monthFirst] = orders[dayFirst] || day, orders[monthFirst] || month
		}
	}
	c := conventions{stored: b.workbook}
	if !c.stored {
		c.ofComma = either(marks[decimalPoint], marks[decimalComma], decimalPoint, decimalComma)
	}
	c.ofPoint = c.ofComma
	if !marks[decimalComma] && !b.commaIsFree {
		c.ofPoint = decimalPoint
	}
	if b.options.Decimal != "" {
		c.ofPoint, c.ofComma = b.options.Decimal, b.options.Decimal
	}
	c.dateOrder = b.options.DateOrder
	if c.dateOrder == "" {
		c.dateOrder = either(orders[dayFirst], orders[monthFirst], dayFirst, monthFirst)
	}
	return c
}

// either returns the one choice that is shown, or "".
func either(showsA, showsB bool, a, b string) string {
	switch {
	case showsA == showsB:
		return ""
	case showsA:
		return a
	}
	return b
}

// groupForms reports, by form, whether its mark sets thousands apart in this column.
func (d *draft) groupForms(c conventions) (groups [formCount]bool, err error) {
	if d.kind == Number && d.count[point] > 0 && d.count[comma] > 0 {
		rarer := comma
		if d.count[point] < d.count[comma] {
			rarer = point
		}
		return groups, d.errorAt(d.firstOf(rarer), "the column mixes decimal points and decimal commas; write this cell like the others")
	}
	if own := either(d.count[point] > 0, d.count[comma] > 0, decimalPoint, decimalComma); own != "" {
		c.ofComma = own
		if own == decimalPoint || !c.stored {
			c.ofPoint = own
		}
	}
	const ambiguous = "a number written like %s can be a fraction or thousands; set cohort.decimal (--decimal) to point or comma"
	if d.count[commaOrGroup] > 0 && c.ofComma == "" {
		return groups, d.errorAt(d.firstOf(commaOrGroup), ambiguous, "1,234")
	}
	if d.count[pointOrGroup] > 0 && c.ofPoint == "" {
		return groups, d.errorAt(d.firstOf(pointOrGroup), ambiguous, "1.234")
	}
	groups[pointOrGroup], groups[commaOrGroup] = c.ofPoint == decimalComma, c.ofComma == decimalPoint
	return groups, nil
}

func (d *draft) firstOf(f form) int {
	if row := slices.Index(d.forms, f); row >= 0 {
		return row
	}
	return d.firstWord(func(i int) bool { return d.meanings[i].form == f })
}

// ordersShown reports whether some date can only be day first, and whether some can only be month first.
func (d *draft) ordersShown() (day, month bool) {
	for _, m := range d.meanings {
		if m.date.valid() {
			day, month = day || math.IsNaN(m.date.monthFirst), month || math.IsNaN(m.date.dayFirst)
		}
	}
	return day, month
}

// dateOrder returns the order in which to read this column.
func (d *draft) dateOrder(c conventions) (string, error) {
	day, month := d.ordersShown()
	if day && month {
		row := max(
			d.firstWord(func(i int) bool { return d.meanings[i].date.valid() && math.IsNaN(d.meanings[i].date.dayFirst) }),
			d.firstWord(func(i int) bool { return d.meanings[i].date.valid() && math.IsNaN(d.meanings[i].date.monthFirst) }))
		return "", d.errorAt(row, "the column mixes day-first and month-first dates; write them all as year-month-day")
	}
	if own := either(day, month, dayFirst, monthFirst); own != "" {
		return own, nil
	}
	row := d.firstWord(func(i int) bool {
		date := d.meanings[i].date
		return date.valid() && date.dayFirst != date.monthFirst
	})
	if row >= 0 && c.dateOrder == "" {
		return "", d.errorAt(row, "a date written like 03/04/2024 can be in March or April; set cohort.dateOrder (--date-order) to day-first or month-first")
	}
	return c.dateOrder, nil
}
