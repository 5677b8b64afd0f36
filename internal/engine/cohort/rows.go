package cohort

// rowsWhere returns the numbers below n for which keep holds.
func rowsWhere(n int, keep func(row int) bool) []int32 {
	var rows []int32
	for row := range n {
		if keep(row) {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// filter returns the rows for which keep holds. It asks about them in order.
func filter(rows []int32, keep func(row int32) bool) []int32 {
	var kept []int32
	for _, row := range rows {
		if keep(row) {
			kept = append(kept, row)
		}
	}
	return kept
}

// pick returns the values at the given rows, where -1 is a missing value.
func pick[T any](values []T, rows []int32, missing T) []T {
	picked := make([]T, len(rows))
	for i, row := range rows {
		if picked[i] = missing; row >= 0 {
			picked[i] = values[row]
		}
	}
	return picked
}

// sample returns evenly spread rows, enough for any check.
func sample(rows []int32) []int32 {
	const most = 20_000
	if len(rows) <= most {
		return rows
	}
	sampled := make([]int32, most)
	for i := range sampled {
		sampled[i] = rows[i*len(rows)/most]
	}
	return sampled
}
