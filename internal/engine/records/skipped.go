package records

import (
	"context"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/table"
)

// Skipped reads, as text, the columns of a table that the request did not need. It is nil if there
// are none, or if they cannot be read: that may be why the spec leaves them out.
func (q Request) Skipped(ctx context.Context, r *Records, t *Table) (*Sheet, error) {
	var names []string
	for _, c := range t.Columns {
		if c.Kind == table.Skipped {
			names = append(names, c.Name)
		}
	}
	if names == nil {
		return nil, nil
	}
	q.withheld = r.Withheld
	if t.Field == Students {
		q = q.withID(q.Schema.StudentsID)
	}
	s, err := q.readOnly(ctx, t.path, names, table.Options{Verbatim: names, Keep: t.keep})
	if badinput.Is(err) {
		return nil, nil
	}
	return s, err
}
