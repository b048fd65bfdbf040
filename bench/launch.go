//go:build unix

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
)

const (
	launchVerb = "launch"
	usageFile  = "usage.json"
)

// usage is what one process took.
type usage struct {
	Wall, CPU time.Duration
	PeakMiB   float64
	ExitCode  int
	Stopped   bool // it outlasted the scenario's patience
}

// process is a command that has ended.
type process struct {
	usage
	stdout, stderr []byte
}

// launch measures a command from a fresh copy of this program, because Linux starts a child's
// peak memory at its parent's, and this process grows. The command inherits no key or proxy.
func launch(self, dir string, patience time.Duration, command []string) (process, error) {
	launcher := exec.Command(self, append([]string{launchVerb, patience.String()}, command...)...)
	var stdout, stderr bytes.Buffer
	launcher.Dir, launcher.Stdout, launcher.Stderr = dir, &stdout, &stderr
	launcher.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "NO_COLOR=1"}
	if err := launcher.Run(); err != nil {
		return process{}, fmt.Errorf("%w: %s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	p := process{stdout: stdout.Bytes(), stderr: stderr.Bytes()}
	text, err := os.ReadFile(filepath.Join(dir, usageFile))
	if err == nil {
		err = json.Unmarshal(text, &p.usage)
	}
	return p, err
}

// launchMain takes the patience and then the command.
func launchMain(args []string) error {
	patience, err := time.ParseDuration(args[0])
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	command := exec.CommandContext(ctx, args[1], args[2:]...)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	started := time.Now()
	if err := command.Run(); command.ProcessState == nil {
		return err
	}
	wall, state := time.Since(started), command.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // which counts bytes, where the others count KiB
		peak /= 1024
	}
	used := usage{Wall: wall, CPU: state.UserTime() + state.SystemTime(), PeakMiB: peak, ExitCode: state.ExitCode(), Stopped: ctx.Err() != nil}
	return os.WriteFile(usageFile, mustMarshal(used), 0o644)
}
