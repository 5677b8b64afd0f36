package guess

import (
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

// Groups are the rows that agree in some columns. A row that agrees with no other is left out.
type Groups [][]int32

// GroupBy groups a file's rows by some of its columns. Without any there are no groups.
func GroupBy(columns ...*Column) Groups {
	if len(columns) == 0 {
		return nil
	}
	return Groups{dataset.AllRows(len(columns[0].Codes))}.Split(columns...)
}

// Split divides the groups by further columns.
func (g Groups) Split(columns ...*Column) Groups {
	for _, c := range columns {
		var parts Groups
		byCode := make([][]int32, len(c.Levels)+1)
		for _, rows := range g {
			for _, row := range rows {
				byCode[c.Codes[row]+1] = append(byCode[c.Codes[row]+1], row)
			}
			for _, row := range rows {
				part := byCode[c.Codes[row]+1]
				byCode[c.Codes[row]+1] = part[:0]
				if len(part) > 1 {
					parts = append(parts, slices.Clone(part))
				}
			}
		}
		g = parts
	}
	return g
}

// Repeats counts the rows that follow the first of their group.
func (g Groups) Repeats() (rows int) {
	for _, group := range g {
		rows += len(group) - 1
	}
	return rows
}

// varying counts the groups in which a column has more than one value.
func (g Groups) varying(c *Column) int {
	return len(where(g, func(rows []int32) bool {
		first := slices.IndexFunc(rows, func(row int32) bool { return c.Codes[row] >= 0 })
		return slices.ContainsFunc(rows, func(row int32) bool { return c.Codes[row] >= 0 && c.Codes[row] != c.Codes[rows[first]] })
	}))
}

// keyedBy reports whether columns tell the groups' rows apart far better than chance would. A mark
// or a fee also separates a few rows, but leaves as many alike as any two rows would be.
func (g Groups) keyedBy(columns ...*Column) bool {
	pairs := func(g Groups) (sum float64) {
		for _, rows := range g {
			sum += float64(len(rows) * (len(rows) - 1) / 2)
		}
		return sum
	}
	pooled := Groups{slices.Concat(g...)}
	byChance := pairs(g) * pairs(pooled.Split(columns...)) / pairs(pooled)
	return byChance >= 8 && pairs(g.Split(columns...)) <= byChance/20
}
