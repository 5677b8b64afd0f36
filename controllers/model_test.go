package controllers

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/dropout-operator/dropout-operator/api/v1alpha1"
	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/summary"
	"github.com/dropout-operator/dropout-operator/internal/calendar"
	"github.com/dropout-operator/dropout-operator/internal/dispatch"
	"github.com/dropout-operator/dropout-operator/internal/ledger"
	"github.com/dropout-operator/dropout-operator/internal/resource"
	"github.com/dropout-operator/dropout-operator/internal/run"
	"github.com/dropout-operator/dropout-operator/internal/snapshot"
	"github.com/dropout-operator/dropout-operator/internal/storage"
)

// memory is a bucket fast enough for thousands of histories.
type memory map[string][]byte

func (m memory) Stat(_ context.Context, key string) (storage.Object, error) {
	data, exists := m[key]
	if !exists {
		return storage.Object{}, storage.ErrNotFound
	}
	return storage.Object{Key: key, Size: int64(len(data)), ETag: fmt.Sprint(crc32.ChecksumIEEE(data))}, nil
}

func (m memory) List(_ context.Context, prefix string) (objects []storage.Object, _ error) {
	for _, key := range slices.Sorted(maps.Keys(m)) {
		if strings.HasPrefix(key, prefix) {
			objects = append(objects, storage.Object{Key: key})
		}
	}
	return objects, nil
}

func (m memory) Open(_ context.Context, object storage.Object) (io.ReadCloser, error) {
	data, exists := m[object.Key]
	if !exists {
		return nil, storage.ErrNotFound
	}
	return io.NopCloser(bytes.NewReader(data)), nil
}

func (m memory) Put(ctx context.Context, key string, data []byte, condition storage.Condition) error {
	object, absent := m.Stat(ctx, key)
	if condition != storage.Always && (absent == nil && condition != storage.IfUnchanged(object) || absent != nil && condition != storage.IfAbsent) {
		return storage.ErrConflict
	}
	m[key] = data
	return nil
}

func (m memory) Delete(_ context.Context, key string) error { delete(m, key); return nil }
func (memory) URI(key string) string                        { return key }
func (memory) Close()                                       {}

// campus is one random history. Its true terms are the half-years from March 2027, numbered from 0,
// and it knows which of them each run is about, whatever the run's term is called.
type campus struct {
	*testing.T
	dice      *rand.Rand
	story     []string
	bucket    memory
	now       time.Time
	selection *v1alpha1.DropoutSelection
	// dated says that the records name their terms. Otherwise each term has an export of its own.
	dated    bool
	exported int
	job      *dispatch.Order

	runs     []ledger.ID
	trueTerm map[ledger.ID]int
	furthest int
	log      []byte
}

func halfYear(n, day int) time.Time {
	return time.Date(2027, time.Month(3+6*n), day, 6, 0, 0, 0, time.UTC)
}

func halfYearOf(t time.Time) int { return (12*(t.Year()-2027) + int(t.Month()) - 3) / 6 }

func newCampus(t *testing.T, seed uint64) *campus {
	c := &campus{T: t, dice: rand.New(rand.NewPCG(seed, 0)), bucket: memory{}, now: halfYear(1, 40), trueTerm: map[ledger.ID]int{}}
	c.story, c.dated, c.selection = []string{fmt.Sprint("seed ", seed)}, c.chance(2), new(v1alpha1.DropoutSelection)
	c.selection.Name, c.selection.Spec.Publish.Prefix = "students", "p"
	c.selection.Spec.Storage.SecretRef = &v1alpha1.LocalReference{Name: "s3"}
	c.selection.Spec.Cohort = spec.Cohort{Path: "export", Outcome: spec.Outcome{Column: "status", Dropout: []string{"left"}}}
	c.selection.Spec.Publish.KeepRuns, c.selection.Spec.Snapshot.RerunOnChange = c.dice.Int32N(3), c.chance(4)
	c.selection.Spec.Schedule = &v1alpha1.Schedule{Cron: "0 6 2 3,9 *"}
	if !c.chance(3) {
		c.selection.Spec.Schedule = new(v1alpha1.Schedule)
		for n := range 6 {
			c.addTerm(n)
		}
	}
	c.export(1)
	return c
}

func (c *campus) chance(oneIn int) bool { return c.dice.IntN(oneIn) == 0 }

func (c *campus) addTerm(n int) {
	schedule := c.selection.Spec.Schedule
	schedule.Terms = append(schedule.Terms, v1alpha1.Term{Name: fmt.Sprint(n, "-term"), At: halfYear(n, 2).Format(time.DateOnly)})
}

func (c *campus) export(n int) {
	c.exported, c.bucket["export"] = n, fmt.Append(nil, n, " ", c.dice.Int())
}

func (c *campus) anyRun() v1alpha1.RunID {
	if len(c.runs) == 0 {
		return ""
	}
	return v1alpha1.RunID(c.runs[len(c.runs)-1-c.dice.IntN(1+c.dice.IntN(len(c.runs)))])
}

// commit writes a run as the engine would, on the export of the given true term.
func (c *campus) commit(order dispatch.Order, exported int, trial bool) {
	made := ledger.Manifest{ID: order.ID, Term: order.Term, Created: c.now, Spec: order.Spec, Inputs: order.Inputs, Trial: trial}
	made.Selection = new(summary.Selection)
	if c.chance(4) {
		made.Findings = []summary.Finding{{Check: "drift", Holds: true}}
	}
	if c.dated {
		made.Cohort.RosterTerm = rosterTerm(exported)
	} else if date, err := time.Parse(time.DateOnly, order.Term); err == nil {
		exported = halfYearOf(date)
	} else {
		_, _ = fmt.Sscanf(order.Term, "%d-", &exported)
	}
	_, err := ledger.New(c.bucket, "p").Commit(c.Context(), made, map[string][]byte{ledger.ListFile: nil})
	must(c, err)
	c.runs, c.trueTerm[made.ID] = append(c.runs, made.ID), exported
}

func rosterTerm(n int) string { return fmt.Sprintf("%d-%d", 2027+n/2, 1+n%2) }

// finishJob makes no check of the snapshot, as the Job of an older image might not.
func (c *campus) finishJob() {
	if c.job != nil {
		c.commit(*c.job, c.exported, false)
	}
}

// commandLine finds its run written already, so that nothing is trained.
func (c *campus) commandLine() {
	request := run.Request{
		Source: c.bucket, Ledger: ledger.New(c.bucket, "p"), Spec: resource.Spec(c.selection), Policy: resource.Policy(c.selection),
		KeepRuns: int(c.selection.Spec.Publish.KeepRuns), Trial: c.chance(4),
	}
	delete(c.bucket, "p/latest.json") // which frees the prefix
	delete(c.bucket, "p/claim")
	request.Schedule, _ = calendar.New(c.selection.Spec.Schedule)
	request.Term, _ = resource.TermAt(c.selection, c.now)
	request.Spec.Rerun = cmp.Or(request.Spec.Rerun, "command line")
	exported := c.exported
	if c.dated && c.chance(2) {
		exported = c.dice.IntN(exported + 1)
		request.Spec.AsOf = rosterTerm(exported)
	}
	inputs, err := snapshot.Resolve(c.Context(), c.bucket, request.Spec.Cohort, "")
	must(c, err)
	order := dispatch.Order{ID: ledger.NewID(request.Term, request.Spec, inputs), Term: request.Term, Spec: request.Spec, Inputs: inputs}
	c.commit(order, exported, request.Trial)
	if _, err := run.Local(c.Context(), request); err != nil && !badinput.Is(err) {
		c.fail("the command line: %v", err)
	}
}

func (c *campus) editSchedule() {
	schedule := c.selection.Spec.Schedule
	if schedule.Cron != "" {
		schedule.Cron = fmt.Sprintf("0 6 %d 3,9 *", 1+c.dice.IntN(28))
		return
	}
	i := min(max(0, halfYearOf(c.now)-1+c.dice.IntN(3)), len(schedule.Terms)-1)
	term := &schedule.Terms[i]
	switch n := int(term.Name[0] - '0'); c.dice.IntN(4) {
	case 0:
		term.Name += "x"
	case 1:
		if len(schedule.Terms) > 1 {
			schedule.Terms = slices.Delete(schedule.Terms, i, i+1)
		}
	default:
		term.At = halfYear(n, c.dice.IntN(170)-60).Format(time.DateOnly)
	}
}

// events are what can happen, each with whether it is an edit of the spec.
func (c *campus) events() []incident {
	s := c.selection
	return []incident{
		{"time passes", false, func() { c.now = c.now.AddDate(0, 0, c.dice.IntN(200)); c.export(halfYearOf(c.now)) }},
		{"any export", false, func() { c.export(c.dice.IntN(halfYearOf(c.now) + 1)) }},
		{"schedule edit", true, c.editSchedule},
		{"schedule edit", true, c.editSchedule},
		{"spec edit", true, func() { s.Spec.Selection.Seed = c.dice.Int64N(3) }},
		{"approval", true, func() { s.Spec.Publish.Approved = append(s.Spec.Publish.Approved, c.anyRun()) }},
		{"pin", true, func() { s.Spec.Publish.Pin = c.anyRun() }},
		{"revert", true, func() { s.Spec.Publish.Pin, s.Spec.Publish.Approved, s.Annotations = "", nil, nil }},
		{"rerun", false, func() { rerun(fmt.Sprint(c.dice.IntN(3)))(s) }},
		{"rename", true, func() {
			s.Spec.Publish.FormerOwner, s.Name, s.Status = s.Name, s.Name+"x", v1alpha1.DropoutSelectionStatus{}
		}},
		{"restore", false, func() { s.Status, s.Annotations, c.job = v1alpha1.DropoutSelectionStatus{}, nil, nil }},
		{"command line", false, c.commandLine},
	}
}

type incident struct {
	name   string
	edits  bool
	happen func()
}

// look is a reconcile without an API server.
func (c *campus) look() {
	c.now = c.now.Add(time.Second)
	f := newFacts(c.selection, c.now)
	f.bucket = c.bucket
	must(c, f.readCalendar())
	must(c, f.readBucket(c.Context(), storage.Connection{}, Options{}))
	p := decide(f, Options{})
	must(c, publish(c.Context(), f, &p))
	c.job = nil
	if p.start != nil {
		c.job = f.order
	} else {
		must(c, tidy(c.Context(), f, &p))
	}
	c.selection.Status = describe(f, p)
}

func (c *campus) fail(format string, args ...any) {
	c.Helper()
	c.Fatalf("%s\nafter: %s\nlog:\n%s", fmt.Sprintf(format, args...), strings.Join(c.story, ", "), c.bucket["p/publications.jsonl"])
}

// checkBucket reads the bucket as another program would, and returns the log's lines.
func (c *campus) checkBucket() (lines []ledger.Publication) {
	log := c.bucket["p/publications.jsonl"]
	if !bytes.HasPrefix(log, c.log) {
		c.fail("the log was rewritten")
	}
	for text := range bytes.Lines(log) {
		var line ledger.Publication
		must(c, json.Unmarshal(text, &line))
		lines = append(lines, line)
	}
	for _, line := range lines[bytes.Count(c.log, []byte("\n")):] {
		switch {
		case line.Reason == ledger.Pinned:
			if string(line.Run) != string(c.selection.Spec.Publish.Pin) {
				c.fail("%s is logged as pinned, and is not", line.Run)
			}
		case c.trueTerm[line.Run] < c.furthest:
			c.fail("the list moved back from true term %d to %s", c.furthest, line.Run)
		default:
			c.furthest = c.trueTerm[line.Run]
		}
	}
	c.log = log
	return lines
}

func (c *campus) checkStatus() {
	lines, status := c.checkBucket(), c.selection.Status
	var view, last struct{ Run ledger.ID }
	if len(lines) > 0 {
		last.Run = lines[len(lines)-1].Run
		must(c, json.Unmarshal(c.bucket["p/latest.json"], &view))
	}
	if view != last || currentRun(status) != string(last.Run) {
		c.fail("the log ends with %q, latest.json has %q and status %q", last.Run, view.Run, currentRun(status))
	}
	for _, record := range status.History {
		logged := slices.ContainsFunc(lines, func(line ledger.Publication) bool { return string(line.Run) == record.Run })
		due := record.Run != "" && (record.Run == string(last.Run) || ledger.Log(lines).Earned(ledger.ID(record.Run)))
		if published := record.Outcome == v1alpha1.OutcomePublished; published && !logged || due && !published {
			c.fail("the history has %+v", record)
		}
	}
}

// checkIdle compares a glance with a look at every run.
func (c *campus) checkIdle() {
	c.look()
	glanced, log := c.selection.Status.DeepCopy(), c.log
	c.selection.Status.ObservedGeneration = -1
	c.look()
	c.checkStatus()
	if diff := gocmp.Diff(glanced.Conditions, c.selection.Status.Conditions); diff != "" || !bytes.Equal(log, c.log) {
		c.fail("a full look finds more to do than a glance:\n%s", diff)
	}
}

// checkRecovery shows that no history strands the resource: a later term gets its list.
func (c *campus) checkRecovery() {
	const last = 40
	c.now, c.selection.Spec.Publish.Pin = halfYear(last, 29), ""
	if c.selection.Spec.Schedule.Cron == "" {
		c.addTerm(last)
	}
	c.export(last)
	c.selection.Generation++
	c.look()
	c.finishJob()
	approve(string(c.runs[len(c.runs)-1]))(c.selection)
	c.look()
	c.checkStatus()
	if !meta.IsStatusConditionTrue(c.selection.Status.Conditions, v1alpha1.ConditionUpToDate) || c.furthest != last {
		c.fail("stranded: %+v", c.selection.Status.Conditions)
	}
}

var histories = flag.Uint64("histories", 2000, "how many random histories to try")

func TestNoHistoryMovesTheListBack(t *testing.T) {
	t.Parallel()
	reasons := map[ledger.Reason]int{}
	for seed := range *histories {
		c := newCampus(t, seed)
		for range 12 {
			events := c.events()
			event := events[c.dice.IntN(len(events))]
			c.story = append(c.story, event.name)
			event.happen()
			if event.edits {
				c.selection.Generation++
			}
			c.checkBucket()
			c.look()
			if c.job != nil && !c.chance(4) {
				c.finishJob()
				c.look()
			}
			c.checkStatus()
			if c.job == nil && c.chance(6) {
				c.checkIdle()
			}
		}
		c.checkRecovery()
		for _, line := range c.checkBucket() {
			reasons[line.Reason]++
		}
	}
	if len(reasons) != 4 {
		t.Error("the histories do not reach every reason")
	}
	t.Log("publications:", reasons)
}

func (memory) Remnants(context.Context, string) ([]storage.Object, error) { return nil, nil }
func (memory) DeleteRemnant(context.Context, storage.Object) error        { return nil }
