package ledger

import (
	"context"

	"github.com/dropout-operator/dropout-operator/internal/engine/ranked"
)

// Top returns at most limit lines from the top of a run's list. Groups share the limit equally.
func (l *Ledger) Top(ctx context.Context, run *Manifest, limit int) ([]ranked.Line, error) {
	list, err := l.ReadFile(ctx, run, ListFile)
	if err != nil {
		return nil, err
	}
	lines, err := ranked.Read(list, len(run.Groups) > 0)
	if err != nil {
		return nil, l.damaged(l.runKey(run.ID, ListFile))
	}
	var top []ranked.Line
	share, seen := max(1, limit/max(1, len(run.Groups))), map[string]int{}
	for _, line := range lines {
		seen[line.Group]++
		if seen[line.Group] <= share && len(top) < limit {
			top = append(top, line)
		}
	}
	return top, nil
}
