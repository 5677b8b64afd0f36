package engine

import (
	"cmp"
	"runtime"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

const mebibyte = 1 << 20

// Memory estimates the bytes that the run needs on the given number of threads: the cohort once,
// the validation scores, and one fold in its several forms per thread.
func (s *Study) Memory(threads int) int64 {
	const (
		overhead = 128 * mebibyte
		// A fold holds 80% of the rows as floats, as bins and standardised.
		foldCopies = 1.4
		// Oversampling adds up to twice the rows, and the rows that it drew from.
		resampledCopies = 4.0
	)
	frame := 4 * float64(s.cohort.Frame.Rows) * float64(len(s.cohort.Frame.Features))
	perThread := foldCopies
	if s.procedure.Resamples() {
		perThread = resampledCopies
	}
	scores := 16 * len(s.cohort.Labelled) * s.procedure.Settings()
	return overhead + int64(scores) + int64(frame*(1+perThread*float64(min(threads, s.Tasks()))))
}

// Threads is the number of threads that the run will use.
func (s *Study) Threads() int { return s.threads }

// affordableThreads is the most threads, up to those asked for, whose folds fit the memory limit.
func (s *Study) affordableThreads() (int, error) {
	threads, limit := cmp.Or(s.request.Threads, runtime.GOMAXPROCS(0)), s.request.MemoryLimit
	if limit == 0 {
		return threads, nil
	}
	if need := s.Memory(1); need > limit {
		return 0, badinput.Errorf("this run needs about %d MiB of memory and has %d MiB: raise the limit (spec.job.resources), or learn from fewer columns or terms",
			need/mebibyte, limit/mebibyte)
	}
	for s.Memory(threads) > limit {
		threads--
	}
	return threads, nil
}
