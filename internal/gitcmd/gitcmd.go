// Package gitcmd runs the user's git.
package gitcmd

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// Git says how to run git. Its zero value runs it in the current folder, with this process's environment.
type Git struct {
	Dir    string
	Env    []string // the whole environment
	Config []string // name=value, laid over the user's settings
	Input  string   // its standard input
	// Unattended takes the terminal from git and from all that it starts, so that ssh cannot ask on it.
	Unattended bool
}

// Run returns what git printed, without its last line break. Its error holds git's own words, and comes with what it had printed by then.
func (g Git) Run(ctx context.Context, verb string, args ...string) (string, error) {
	var all []string
	for _, setting := range g.Config {
		all = append(all, "-c", setting)
	}
	command := exec.CommandContext(ctx, "git", append(append(all, verb), args...)...)
	var stderr bytes.Buffer
	command.Dir, command.Env, command.Stderr = g.Dir, g.Env, &stderr
	command.WaitDelay = 5 * time.Second // a child of git may hold the pipes open
	if g.Input != "" {
		command.Stdin = strings.NewReader(g.Input)
	}
	if g.Unattended {
		detach(command)
	}
	out, err := command.Output()
	printed := strings.TrimRight(string(out), "\r\n")
	switch {
	case err == nil:
		return printed, nil
	case ctx.Err() != nil:
		return printed, fmt.Errorf("git %s: %w", verb, context.Cause(ctx))
	default:
		return printed, fmt.Errorf("git %s: %s", verb, cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
}
