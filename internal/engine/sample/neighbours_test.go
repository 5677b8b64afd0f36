package sample

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/design"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/learntest"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/tree"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
	"github.com/dropout-operator/dropout-operator/internal/engine/vec"
)

func designOf(t testing.TB, train *dataset.Dataset) vec.Matrix {
	d, err := design.Of(t.Context(), train)
	if err != nil {
		t.Fatal(err)
	}
	return d.X
}

func TestExactSearchEqualsBruteForce(t *testing.T) {
	train := learntest.Planted(1000, 1)
	x, queries := designOf(t, train), dataset.AllRows(train.Rows)
	near, err := findNeighbours(t.Context(), train, queries, queries, witnesses)
	if err != nil {
		t.Fatal(err)
	}
	for query := 0; query < train.Rows; query += 9 {
		distances := make([]float64, train.Rows)
		for row := range distances {
			for j, value := range x.Row(row) {
				d := float64(value - x.Row(query)[j])
				distances[row] += d * d
			}
		}
		want := slices.SortedFunc(slices.Values(distances), cmp.Compare)[1:]
		for rank, row := range near.of(query) {
			if math.Abs(distances[row]-want[rank]) > 1e-3 {
				t.Fatalf("neighbour %d of row %d is at %v, want %v", rank, query, distances[row], want[rank])
			}
		}
	}
}

func TestSamplersShareOneSearch(t *testing.T) {
	train := learntest.Planted(200, 1)
	resample(t, "borderline-smote", train, 1)
	cancelled, cancel := context.WithCancel(t.Context()) // a second search would fail
	cancel()
	for _, find := range []func(context.Context, *dataset.Dataset, []int32) (neighbours, error){neighboursInMinority, neighboursInAll} {
		if _, err := find(cancelled, train, classesOf(train).minority); err != nil {
			t.Error(err)
		}
	}
}

func searchApproximately(t testing.TB, train *dataset.Dataset, leafRows, threads int) neighbours {
	s := newSearch(designOf(t, train), classesOf(train).minority, witnesses)
	if err := s.approximate(parallel.WithThreads(t.Context(), threads), dataset.AllRows(train.Rows), leafRows); err != nil {
		t.Fatal(err)
	}
	return s.neighbours
}

// recall returns the share of the true neighbours that were found, for the first minority rows.
func recall(t testing.TB, train *dataset.Dataset, found neighbours) float64 {
	minority := classesOf(train).minority
	s := newSearch(designOf(t, train), minority[:min(len(minority), 1000)], found.k)
	if err := s.exact(t.Context(), dataset.AllRows(train.Rows)); err != nil {
		t.Fatal(err)
	}
	hits := 0
	for i, row := range s.rows {
		if slices.Contains(found.of(i/s.k), row) {
			hits++
		}
	}
	return float64(hits) / float64(len(s.rows))
}

func TestApproximateSearchFindsMostNeighbours(t *testing.T) {
	train := learntest.Correlated(4000, 20, 0.1, 1)
	found := searchApproximately(t, train, 125, 1)
	if got := recall(t, train, found); got < 0.75 { // leaves drawn at random would give 0.22
		t.Errorf("recall is %.2f, want at least 0.75", got)
	}
	if !slices.Equal(found.rows, searchApproximately(t, train, 125, 4).rows) {
		t.Error("1 and 4 threads find different neighbours")
	}
}

func TestApproximateSearchCopesWithIdenticalRows(t *testing.T) {
	train := learntest.Correlated(500, 1, 0.1, 1)
	clear(train.Columns[0].Values)
	found := searchApproximately(t, train, 50, 1)
	for i, query := range classesOf(train).minority {
		others := slices.Compact(slices.Sorted(slices.Values(found.of(i))))
		if len(others) != witnesses || others[0] < 0 || slices.Contains(others, query) {
			t.Fatalf("row %d has neighbours %v", query, found.of(i))
		}
	}
}

func BenchmarkApproximateSearch(b *testing.B) {
	for _, rows := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			train := learntest.Correlated(rows, 92, 0.13, 1)
			designOf(b, train)
			var found neighbours
			for b.Loop() {
				found = searchApproximately(b, train, leafRows, 1)
			}
			b.ReportMetric(recall(b, train, found), "recall")
		})
	}
}

// BenchmarkApproximateEffect reports a boosted model's ROC AUC after each kind of search.
func BenchmarkApproximateEffect(b *testing.B) {
	train, holdout := learntest.Correlated(300_000, 92, 0.13, 1), learntest.Correlated(100_000, 92, 0.13, 2)
	minority := classesOf(train).minority
	exact := &dataset.Dataset{Matrix: train.Matrix, Left: train.Left}
	searchExactly := func(key any, candidates []int32, k int) {
		_, err := dataset.Derive(exact, key, func() (neighbours, error) {
			s := newSearch(designOf(b, train), minority, k)
			return s.neighbours, s.exact(b.Context(), candidates)
		})
		if err != nil {
			b.Fatal(err)
		}
	}
	searchExactly(minorityKey{}, minority, partners)
	searchExactly(allKey{}, dataset.AllRows(train.Rows), witnesses)
	for b.Loop() {
		for name, d := range map[string]*dataset.Dataset{"exact": exact, "approximate": train} {
			resampled, _ := resample(b, "adasyn", d, 1)
			scores := learntest.Fit(b, tree.Leafwise, nil, resampled)[0].Score(holdout.Matrix)
			b.ReportMetric(learntest.AUC(scores, holdout.Left), name+"-AUC")
		}
	}
}
