package sample

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/learntest"
)

func resample(t testing.TB, name string, train *dataset.Dataset, seed uint64) (*dataset.Dataset, string) {
	t.Helper()
	got, notes, err := All[slices.IndexFunc(All, func(s Sampler) bool { return s.Name == name })].Resample(t.Context(), train, seed)
	if err != nil {
		t.Fatal(err)
	}
	return got, strings.Join(notes, "; ")
}

// cluster is rows close together on a line, and far from every other cluster.
type cluster struct{ stayed, left int }

// clusters puts cluster c between 100c and 100c+1.
func clusters(all ...cluster) *dataset.Dataset {
	d := &dataset.Dataset{}
	var values []float32
	for c, sizes := range all {
		for i := range sizes.stayed + sizes.left {
			values = append(values, float32(100*c)+float32(i)/float32(sizes.stayed+sizes.left))
			d.Left = append(d.Left, i >= sizes.stayed)
		}
	}
	d.Matrix = &dataset.Matrix{Rows: len(values), Columns: []dataset.Column{{Values: values}}}
	return d
}

// startsByCluster counts the new rows that start from each cluster. A row's weight marks its cluster.
func startsByCluster(t *testing.T, sampler string, all ...cluster) []int {
	train := clusters(all...)
	for _, value := range train.Columns[0].Values {
		train.Weights = append(train.Weights, float32(1+int(value)/100))
	}
	got, _ := resample(t, sampler, train, 1)
	counts := make([]int, len(all))
	for _, weight := range got.Weights[train.Rows:] {
		counts[int(math.Round(float64(weight/got.Weights[0])))-1]++
	}
	return counts
}

func TestBorderlineStartsFromRowsInDangerOnly(t *testing.T) {
	// With 11 rows in a cluster, a dropout's 10 neighbours are the others in it.
	got := startsByCluster(t, "borderline-smote", cluster{0, 11}, cluster{4, 7}, cluster{5, 6}, cluster{9, 2}, cluster{10, 1}, cluster{79, 0})
	if want := []int{0, 0, 60, 20, 0, 0}; !slices.Equal(got, want) {
		t.Errorf("new rows by cluster: %v, want %v", got, want)
	}
}

func TestADASYNFollowsTheMajorityNeighbours(t *testing.T) {
	got := startsByCluster(t, "adasyn", cluster{0, 6}, cluster{2, 4}, cluster{5, 1}, cluster{134, 0})
	if want := []int{0, 80, 50, 0}; !slices.Equal(got, want) {
		t.Errorf("new rows by cluster: %v, want %v", got, want)
	}
}

func TestQuotasAddUpEvenWhenEachRoundsToZero(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shares, n := append(rapid.SliceOf(rapid.IntRange(0, 5)).Draw(t, "shares"), 1), rapid.IntRange(0, 20).Draw(t, "n")
		total, given := 0, 0
		for _, share := range shares {
			total += share
		}
		for i, quota := range apportion(n, shares, newRandom(1, 0)) {
			if given += quota; math.Abs(float64(quota)-float64(n*shares[i])/float64(total)) >= 1 {
				t.Fatalf("share %d of %d got %d", shares[i], total, quota)
			}
		}
		if given != n {
			t.Fatalf("the quotas add up to %d", given)
		}
	})
}

func TestDeparturesAreNoted(t *testing.T) {
	apart := []cluster{{30, 0}, {0, 12}}
	for _, c := range []struct {
		sampler  string
		clusters []cluster
		want     string
	}{
		{"adasyn", apart, "no minority row has a majority neighbour: used plain SMOTE"},
		{"borderline-smote", apart, "no minority row is on the border: used plain SMOTE"},
		{"borderline-smote", []cluster{{5, 3}}, "by 7 neighbours instead of 10"},
		{"smote", []cluster{{30, 3}}, "with 2 neighbours instead of 5"},
		{"smote-under", []cluster{{30, 1}}, "with 0 neighbours instead of 5"},
		{"rose", []cluster{{30, 1}}, "without noise"},
	} {
		if _, notes := resample(t, c.sampler, clusters(c.clusters...), 1); !strings.Contains(notes, c.want) {
			t.Errorf("%s on %v notes %q, want %q", c.sampler, c.clusters, notes, c.want)
		}
	}
}

func TestEachNewRowLiesBetweenTwoMinorityRows(t *testing.T) {
	train := learntest.Correlated(200, 3, 0.1, 1)
	minority := classesOf(train).minority
	between := func(got *dataset.Dataset, i int, a, b int32) bool {
		first := train.Columns[0].Values
		gap := (got.Columns[0].Values[i] - first[a]) / (first[b] - first[a])
		for j, column := range train.Columns {
			if math.Abs(float64(column.Values[a]+gap*(column.Values[b]-column.Values[a])-got.Columns[j].Values[i])) > 1e-3 {
				return false
			}
		}
		return gap >= 0 && gap <= 1
	}
	for _, sampler := range []string{"smote", "borderline-smote", "adasyn", "smote-under"} {
		got, _ := resample(t, sampler, train, 1)
		for i, left := range got.Left {
			if left && !slices.ContainsFunc(minority, func(a int32) bool {
				return slices.ContainsFunc(minority, func(b int32) bool { return between(got, i, a, b) })
			}) {
				t.Fatalf("%s: row %d lies between no two minority rows", sampler, i)
			}
		}
	}
}

func TestDiscreteNumbersAreInterpolatedOnlyWithoutCategories(t *testing.T) {
	for _, levels := range []int{0, 2} {
		train := learntest.Correlated(1000, 30, 0.2, 1)
		counts, continuous := train.Columns[0].Values, train.Columns[1].Values
		for i := range counts {
			counts[i] = float32(i % 7)
		}
		train.Columns[2] = dataset.Column{Values: make([]float32, train.Rows), Levels: levels}
		got, _ := resample(t, "smote", train, 1)
		invented := func(j int, known []float32) bool {
			return slices.ContainsFunc(got.Columns[j].Values, func(v float32) bool { return !slices.Contains(known, v) })
		}
		if invented(0, counts) != (levels == 0) || !invented(1, continuous) {
			t.Errorf("with %d levels: new counts %v, new continuous values %v", levels, invented(0, counts), invented(1, continuous))
		}
	}
}

func TestEitherInterpolatesOnAverage(t *testing.T) {
	move, mean := either(newRandom(1, 0)), 0.0
	for range 10_000 {
		mean += float64(move(10, 20, 0.3)) / 10_000
	}
	if math.Abs(mean-13) > 0.2 {
		t.Errorf("the mean is %v, want 13", mean)
	}
}

func TestUndersampleRepeatsNoRow(t *testing.T) {
	got, _ := resample(t, "undersample", clusters(cluster{60, 50}), 1)
	if distinct := slices.Compact(slices.Sorted(slices.Values(got.Columns[0].Values))); len(distinct) != 100 {
		t.Errorf("%d distinct rows, want 100", len(distinct))
	}
}

func TestRoseAgreesWithROSE(t *testing.T) {
	const samples = 2000
	train := learntest.ReadDataset(t, "testdata/train.csv")
	pooled := map[bool][][]float64{false: make([][]float64, len(train.Columns)), true: make([][]float64, len(train.Columns))}
	for seed := range uint64(samples) {
		got, _ := resample(t, "rose", train, seed)
		for i, left := range got.Left {
			for j, column := range got.Columns {
				pooled[left][j] = append(pooled[left][j], float64(column.Values[i]))
			}
		}
	}
	if share := float64(len(pooled[true][0])) / float64(samples*train.Rows); math.Abs(share-0.5) > 0.005 {
		t.Errorf("%.3f of the rows are dropouts, want half", share)
	}
	_, cells := learntest.ReadNumbers(t, "testdata/rose.csv")
	for _, cell := range cells {
		j, left, wantMean, wantVariance := int(cell[0]), cell[1] == 1, cell[2], cell[3]
		mean, variance := stat.MeanVariance(pooled[left][j], nil)
		if math.Abs(mean-wantMean) > 0.015*math.Sqrt(wantVariance) || math.Abs(variance/wantVariance-1) > 0.02 {
			t.Errorf("column %d, left %v: mean %v and variance %v, want %v and %v", j, left, mean, variance, wantMean, wantVariance)
		}
	}
}
