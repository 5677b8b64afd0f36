package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

// cost is what a whole process took, with its children.
type cost struct {
	Seconds, CPU float64
	mebibytes    float64
}

// measureHere times a function of this process, without its memory.
func measureHere(do func() error) (cost, error) {
	before := processorSeconds()
	seconds, err := timed(do)
	return cost{Seconds: seconds, CPU: processorSeconds() - before}, err
}

func processorSeconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // only a bad argument fails
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

// measure runs a command and decodes the JSON that it prints. Memory is the peak of the resident
// sets of all its processes together, sampled twenty times a second.
func measure(ctx context.Context, result any, command string, args ...string) (cost, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, command, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return cost{}, err
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	peak := 0
	for tick := time.Tick(50 * time.Millisecond); ; {
		select {
		case <-tick:
			peak = max(peak, resident(cmd.Process.Pid))
		case err := <-ended:
			if err != nil {
				return cost{}, fmt.Errorf("%s: %w\n%s", command, err, &stderr)
			}
			cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
			return cost{time.Since(start).Seconds(), cpu.Seconds(), float64(peak) / (1 << 20)}, json.Unmarshal(stdout.Bytes(), result)
		}
	}
}

// resident is the bytes in memory of a process and its children. One that has just ended counts 0.
func resident(pid int) (total int) {
	processes, _ := procfs.AllProcs()
	for _, process := range processes {
		if stat, err := process.Stat(); err == nil && (stat.PID == pid || stat.PPID == pid) {
			total += stat.ResidentMemory()
		}
	}
	return total
}
