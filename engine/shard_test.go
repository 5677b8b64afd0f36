package engine_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/dropout-operator/dropout-operator/engine"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/internal/synthetic"
)

// fitLog counts the fits that are looked for among the checkpoints.
type fitLog struct {
	*checkpoints
	found, missed atomic.Int32
}

func (l *fitLog) Load(ctx context.Context, key string) ([]byte, bool, error) {
	data, found, err := l.checkpoints.Load(ctx, key)
	if found && strings.Contains(key, "-split") {
		l.found.Add(1)
	} else if strings.Contains(key, "-split") {
		l.missed.Add(1)
	}
	return data, found, err
}

func TestManyShardsMakeEveryFitAndGiveTheSameBytes(t *testing.T) {
	files, described := synthetic.University(900, 3)
	grids := map[string]spec.Grid{
		"gbdt-leafwise": {"trees": {5, 20}, "leaves": {4, 8}}, "gbdt-symmetric": {"trees": {10}, "depth": {3}}, "forest": {"trees": {10}, "maxDepth": {3, 6}},
		"lasso": {"step": {8, 12}}, "svm": {}, "naive-bayes": {"bandwidth": {1}, "laplace": {1}}, "mlp": {"width": {8}},
	}
	for _, learners := range [][]string{{"gbdt-leafwise", "lasso", "forest"}, {"gbdt-symmetric"}, {"svm"}, {"naive-bayes"}, {"mlp"}} {
		request := engine.Request{Cohort: described, Selection: spec.Selection{Learners: learners, Grids: grids}, Source: inMemory(files)}
		whole := run(t, request)

		kept := &fitLog{checkpoints: &checkpoints{tasks: map[string][]byte{}}}
		request.Checkpoints = kept
		study, err := engine.Prepare(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		const shards = 8
		for index := range shards + 1 { // the first is tried again
			if err := study.RunShard(t.Context(), index%shards, shards); err != nil {
				t.Fatal(err)
			}
		}
		if kept.saves != len(kept.tasks) || kept.saves < study.Tasks()+2 {
			t.Errorf("%s: %d fits were made, %d of them different, for %d folds", learners, kept.saves, len(kept.tasks), study.Tasks())
		}
		kept.found.Store(0)
		kept.missed.Store(0)
		sameFiles(t, run(t, request), whole)
		if kept.missed.Load() > 0 || int(kept.found.Load()) < study.Tasks()+2 {
			t.Errorf("%s: the last Job found %d fits, and missed %d", learners, kept.found.Load(), kept.missed.Load())
		}
	}
}
