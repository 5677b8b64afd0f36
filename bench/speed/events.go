package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	files "github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/feature"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
	"github.com/dropout-operator/dropout-operator/internal/engine/parallel"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
	"github.com/dropout-operator/dropout-operator/internal/run"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

const (
	eventStudents, eventTermDays, eventDay = 100_000, 105, 70
	eventsOn                               = "2024-11-10"
)

var (
	eventTerms  = []string{"2023-1", "2023-2", "2024-1", "2024-2"}
	eventStarts = []string{"2023-03-02", "2023-09-01", "2024-03-02", "2024-09-01"}
)

// events times ever more events of 100,000 students, in CPU seconds: our features beside the same
// aggregates in Polars, and then a whole run.
func events() table {
	t := table{name: "events", header: "| Events | Reading | Features | Polars, reading | Polars, aggregates | Whole run | Its memory |"}
	for _, count := range []int{1_000_000, 10_000_000, 100_000_000} {
		t.cases = append(t.cases, comparison{strconv.Itoa(count), func(ctx context.Context, scratch string) error {
			cohort, err := writeEvents(scratch, count)
			if err != nil {
				return err
			}
			ours, err := timeFeatures(ctx, scratch, cohort)
			if err != nil {
				return err
			}
			debug.FreeOSMemory()
			var theirs aggregation
			args := append([]string{"bench/peer/events.py", filepath.Join(scratch, "events.parquet"), strconv.Itoa(eventDay)}, eventStarts...)
			if _, err := measure(ctx, &theirs, *python, args...); err != nil {
				return err
			}
			for name, want := range theirs.Sums {
				if got := ours.Sums["events."+name]; math.Abs(got-want) > 1e-5*math.Abs(want) {
					return fmt.Errorf("%s sums to %v, and in Polars to %v", name, got, want)
				}
			}
			before := cpuSeconds(syscall.RUSAGE_CHILDREN)
			spent, err := measure(ctx, new(summary.Run), "env", containerOf4GiB, *dropout, "run", "-f", filepath.Join(scratch, "selection.json"),
				"--source", scratch, "--out", scratch, "--on", eventsOn, "--json")
			if err == nil {
				fmt.Printf("| %d | %.2f s | %.2f s | %.2f s | %.2f s | %.0f s | %.0f MiB |\n", count, ours.Reading, ours.Features, theirs.Reading, theirs.Features,
					cpuSeconds(syscall.RUSAGE_CHILDREN)-before, spent.mebibytes)
			}
			return err
		}})
	}
	return t
}

// aggregation is CPU seconds, and the sum of each feature by which to tell that both sides did the same.
type aggregation struct {
	Reading, Features float64
	Sums              map[string]float64
}

func cpuSeconds(who int) float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(who, &usage) // it fails only for a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

// timeFeatures counts as features all that is not the reading of a file: the join too.
func timeFeatures(ctx context.Context, folder string, c spec.Cohort) (a aggregation, err error) {
	ctx = parallel.WithThreads(ctx, 0)
	copied, err := run.FetchNow(ctx, storage.Folder(folder), c, "")
	if err != nil {
		return a, err
	}
	defer copied.Close()
	parts, _ := copied.Open(ctx, c.Tables[0].Path)
	began := cpuSeconds(syscall.RUSAGE_SELF)
	if _, err := files.ReadLong(ctx, parts, files.Options{Verbatim: c.ID}); err != nil {
		return a, err
	}
	a.Reading = cpuSeconds(syscall.RUSAGE_SELF) - began
	debug.FreeOSMemory()

	began = cpuSeconds(syscall.RUSAGE_SELF)
	r, err := records.Request{Source: copied.Open, Schema: records.NewSchema(c, ""), Uses: records.SpecUses(c, ""), Path: c.Path, Tables: c.Tables, On: new(spec.Date(eventsOn))}.Read(ctx)
	if err != nil {
		return a, err
	}
	schema, err := r.Fit()
	if err != nil {
		return a, err
	}
	terms, _ := schema.Regular(r.Terms)
	labels, err := label.Rules{Outcome: c.Outcome, Learnable: slices.Repeat([]bool{true}, len(eventTerms))}.Apply(r, terms)
	if err != nil {
		return a, err
	}
	layout, _ := feature.Fit(r, labels, feature.Options{})
	frame, err := layout.Apply(ctx, r, labels)
	a.Features, a.Sums = cpuSeconds(syscall.RUSAGE_SELF)-began-a.Reading, map[string]float64{}
	for j, f := range frame.Features {
		for _, value := range slices.DeleteFunc(frame.Values[j], dataset.Missing) {
			a.Sums[f.Name] += float64(value)
		}
	}
	return a, err
}

type event struct {
	Student int64   `parquet:"student_id,dict"`
	Date    int32   `parquet:"date,date,dict"`
	Action  string  `parquet:"action,dict"`
	Minutes float64 `parquet:"minutes,dict"`
}

// writeEvents writes a log in the order of its days, in which the students with the highest numbers are
// the least active and the likeliest to leave.
func writeEvents(folder string, count int) (spec.Cohort, error) {
	c := spec.Cohort{
		Path: "cohort.csv", ID: []string{"student_id"}, Term: "term", Calendar: &spec.Calendar{Starts: map[string]spec.Date{}},
		Outcome: spec.Outcome{Column: "status", Dropout: []string{"left"}, Stayed: []string{"stayed"}},
		Tables:  []spec.Table{{Name: "events", Path: "events.parquet", Date: "date"}},
	}
	file, err := os.Create(filepath.Join(folder, "events.parquet"))
	if err != nil {
		return c, err
	}
	defer file.Close()
	random, roll := rand.New(rand.NewPCG(1, 0)), bytes.NewBufferString("student_id,term,grade,status\n")
	log := parquet.NewGenericWriter[event](file, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(1<<20))
	ofDay := make([]event, count/(len(eventTerms)*eventTermDays)+1)
	for i, term := range eventTerms {
		c.Calendar.Starts[term] = spec.Date(eventStarts[i])
		for student := range eventStudents {
			grade, status := random.Float64(), "stayed"
			if random.Float64() < 0.4*(1-grade)*float64(student)/eventStudents {
				status = "left"
			}
			fmt.Fprintf(roll, "%d,%s,%.2f,%s\n", student, term, 4*grade, status)
		}
		first, _ := c.Calendar.Starts[term].Days()
		for day := range int32(eventTermDays) {
			for j := range ofDay {
				student := int64(eventStudents * random.Float64() * (0.7 + 0.3*random.Float64()))
				ofDay[j] = event{student, first + day, []string{"forum", "quiz", "reading", "video"}[random.IntN(4)], math.Ceil(200*random.ExpFloat64()) / 10}
			}
			if _, err := log.Write(ofDay); err != nil {
				return c, err
			}
		}
	}
	manifest, _ := json.Marshal(map[string]any{
		"apiVersion": v1alpha1.GroupVersion.String(), "kind": v1alpha1.Kind, "metadata": map[string]string{"name": "events"},
		"spec": v1alpha1.DropoutSelectionSpec{Storage: v1alpha1.Storage{Endpoint: "https://s3.example.edu", Bucket: "registrar", ServiceAccountName: "registrar"}, Cohort: c},
	})
	return c, cmp.Or(log.Close(), os.WriteFile(filepath.Join(folder, c.Path), roll.Bytes(), 0o600), os.WriteFile(filepath.Join(folder, "selection.json"), manifest, 0o600))
}
