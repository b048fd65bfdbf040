// Package release moves versions of skills from trial to canary to live on evidence, and back on request.
package release

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// Check is one thing that a release needs.
type Check struct {
	Name   string      `json:"check"`
	Status gate.Status `json:"status"`
	Detail string      `json:"detail"`
	// Command gets what is missing, once anything that Detail asks for is done.
	Command string `json:"command,omitempty"`
}

// Blocks reports whether the check stands in the way.
func (c Check) Blocks() bool { return c.Status == gate.Fail || c.Status == gate.Inconclusive }

func passed(name, format string, args ...any) Check {
	return Check{Name: name, Status: gate.Pass, Detail: fmt.Sprintf(format, args...)}
}

func failed(name, command, format string, args ...any) Check {
	return Check{Name: name, Status: gate.Fail, Detail: fmt.Sprintf(format, args...), Command: command}
}

func warned(name, format string, args ...any) Check {
	return Check{Name: name, Status: gate.Warn, Detail: fmt.Sprintf(format, args...)}
}

// Act says who changes a stage, when and why.
type Act struct {
	By, Reason string
	At         time.Time
}

// command writes a command on the same project and environment.
func command(p *project.Project, verb string, words ...string) string {
	line := append([]string{"skilldrill"}, strings.Fields(verb)...)
	if p.File != "" && p.File != project.FileName {
		line = append(line, "--config", p.File)
	}
	if len(p.Environments()) > 1 && p.Environment != "" {
		line = append(line, "--env", p.Environment)
	}
	return phrase.Command(append(line, words...)...)
}

// lock keeps two changes of stage from losing one another.
func lock(ctx context.Context, p *project.Project) (unlock func(), err error) {
	if err := p.NeedEnvironment(); err != nil {
		return nil, err
	}
	if err := p.Store().Prepare(); err != nil {
		return nil, err
	}
	file := flock.New(filepath.Join(p.Store().Dir, "releases.lock"))
	if _, err := file.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = file.Close() }, nil
}
