// Package agent starts an agent for one trial: a coding host, or any program that asks a model.
package agent

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/skilldrill/skilldrill/engine/sandbox"
	"github.com/skilldrill/skilldrill/internal/tail"
)

const mostOutputBytes = 4 << 20

// Agent is a program whose model can be put behind a gateway. Run may be called concurrently.
type Agent interface {
	// Prepare checks that it can be started, and returns its version if it has one.
	Prepare(ctx context.Context) (version string, err error)
	// Run starts it, waits for its end, and leaves no process behind.
	Run(ctx context.Context, launch Launch) (answer string, err error)
	Close()
}

// Launch is what one start of an agent is given.
type Launch struct {
	Prompt, Model string
	// Gateway is the model's address. Anthropic's and Gemini's clients use it as it is, and OpenAI's add /v1.
	Gateway string
	Key     string // a dummy
	Ports   []int  // of the gateway and the stubs
	Skills  []Skill
	// Workspace is a fresh folder, which the caller makes and removes. For a Command it may be empty.
	Workspace string
	// Acts lets a host run commands and write files in the workspace. It is false in a routing trial.
	Acts bool
	// Unconfined turns a host's sandbox off, so it may not act.
	Unconfined bool
	Env        []string
	// MCP, unless empty, is the address of a server whose tools a host is given.
	MCP string
	// Retries lets a host repeat a failed request to its model. Otherwise that is the gateway's work.
	Retries bool
	// AfterGrading, unless nil, is given a function to call once the workspace has been read, and before it is removed.
	// A host that acts can then pass its installed skills on to another trial.
	AfterGrading func(finish func())
}

// Skill is one that a host is to find installed.
type Skill struct {
	Name, Plugin string
	// Dir holds its Files. If they have no SKILL.md, one is written from the name and description.
	Dir   string
	Files []string
	// Below are the folders from skills/ down to its own. With none, its folder has its name.
	Below []string
	// Description, unless empty, replaces that of its SKILL.md.
	Description string
	Hidden      bool
	// OnInstall, unless nil, is told the folder that the skill is put in.
	OnInstall func(folder string) `json:"-"`
}

// ExitError says that an agent ended by itself, and not in success.
type ExitError struct {
	Message string
	Code    int    // -1 if a signal ended it
	Log     string // the end of its standard error
}

func (e *ExitError) Error() string { return e.Message }

// runToEnd returns what a command printed. When the context ends, so do the command and all that it started.
func runToEnd(ctx context.Context, cmd *exec.Cmd, policy sandbox.Policy) (string, error) {
	var log tail.Buffer
	output := &boundedOutput{}
	cmd.Stdout, cmd.Stderr = output, &log
	process, err := sandbox.Start(cmd, policy)
	if err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, process.Kill)()
	switch err = process.Wait(); {
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case output.overflowed:
		err = errOutputTooLong
	case err != nil:
		const mostShown = 400
		words := strings.Join(strings.Fields(log.String()), " ")
		if len(words) > mostShown { // a word is never cut, since the end of a secret would not be masked
			_, words, _ = strings.Cut(words[len(words)-mostShown:], " ")
		}
		message := fmt.Sprintf("the agent ended with %v: %s", err, strings.ToValidUTF8(words, ""))
		err = &ExitError{Message: message, Code: cmd.ProcessState.ExitCode(), Log: log.String()}
	}
	return output.kept.String(), err
}

var errOutputTooLong = errors.New("the agent printed more than the limit of 4 MiB")

type boundedOutput struct {
	kept       bytes.Buffer
	overflowed bool
}

func (o *boundedOutput) Write(more []byte) (int, error) {
	if o.overflowed = o.overflowed || o.kept.Len()+len(more) > mostOutputBytes; o.overflowed {
		return 0, errOutputTooLong
	}
	return o.kept.Write(more)
}
