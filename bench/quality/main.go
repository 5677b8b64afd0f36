// Command quality compares each of the university study's 28 candidates with the peer's, on the
// same rows and folds and at the same setting. It prints a Markdown table, and fails when a
// candidate is further below the peer than it may be.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/dropout-operator/dropout-operator/bench/internal/cohorts"
	"github.com/dropout-operator/dropout-operator/bench/internal/peer"
)

var (
	data       = flag.String("data", os.Getenv("DROPOUT_TEST_DATA"), "the `folder` of public cohorts")
	python     = flag.String("python", "python3", "a Python with the peer's libraries")
	cache      = flag.String("cache", "bin/quality", "the `folder` that keeps the peer's figures")
	seeds      = flag.Int("seeds", 3, "how many seeds to average")
	only       = flag.String("cohorts", "", "a `regexp` that picks cohorts")
	candidates = flag.String("candidates", "", "a `regexp` that picks candidates")
)

func main() {
	flag.Parse()
	header, rule, rows, short := "| Candidate |", "|---|", map[string]string{}, 0
	for _, c := range cohorts.All {
		if !regexp.MustCompile(*only).MatchString(c.Name) {
			continue
		}
		ours, theirs, err := compare(context.Background(), c)
		if err != nil {
			log.Fatal(err)
		}
		header, rule = header+fmt.Sprintf(" %s ROC AUC | Average precision |", c.Name), rule+"---|---|"
		for name, q := range ours {
			for _, pair := range [][2]float64{{q.ROCAUC, theirs[name].ROCAUC}, {q.AveragePrecision, theirs[name].AveragePrecision}} {
				mark := ""
				if pair[0] < pair[1]-allowance(c.Name, name) {
					mark, short = " **short**", short+1
				}
				rows[name] += fmt.Sprintf(" %.3f (%+.4f)%s |", pair[0], pair[0]-pair[1], mark)
			}
		}
	}
	fmt.Printf("%s\n%s\n", header, rule)
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		fmt.Printf("| `%s` |%s\n", name, rows[name])
	}
	if short > 0 {
		log.Fatalf("%d figures fall short of the peer's", short)
	}
}

// compare returns both sides' means over the seeds.
func compare(ctx context.Context, c cohorts.Cohort) (ours, theirs map[string]peer.Result, err error) {
	loaded, err := c.Load(ctx, *data)
	if err != nil {
		return nil, nil, err
	}
	ours, theirs = map[string]peer.Result{}, map[string]peer.Result{}
	for seed := range *seeds {
		run, err := runPeer(ctx, c, seed)
		if err != nil {
			return nil, nil, err
		}
		maps.DeleteFunc(run.Leaderboard, func(name string, _ peer.Candidate) bool { return !regexp.MustCompile(*candidates).MatchString(name) })
		folds, err := run.Folds(loaded)
		if err != nil {
			return nil, nil, err
		}
		measured, err := measure(ctx, loaded, folds, run, uint64(seed))
		if err != nil {
			return nil, nil, err
		}
		for name, q := range measured {
			ours[name] = ours[name].Plus(q, 1/float64(*seeds))
			theirs[name] = theirs[name].Plus(run.Leaderboard[name].Result, 1/float64(*seeds))
		}
	}
	return ours, theirs, nil
}

// runPeer runs the peer once per cohort and seed, and keeps what it printed.
func runPeer(ctx context.Context, c cohorts.Cohort, seed int) (run peer.Run, err error) {
	path := filepath.Join(*cache, fmt.Sprintf("%s-%d.json", c.Name, seed))
	printed, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		cmd := exec.CommandContext(ctx, *python, append([]string{"bench/peer/quality.py", "--seed", strconv.Itoa(seed)}, c.PeerArgs(*data)...)...)
		cmd.Stderr = os.Stderr
		if printed, err = cmd.Output(); err == nil {
			err = errors.Join(os.MkdirAll(*cache, 0o755), os.WriteFile(path, printed, 0o644))
		}
	}
	if err != nil {
		return run, err
	}
	return run, json.Unmarshal(printed, &run)
}
