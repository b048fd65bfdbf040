package own

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/sandbox"
	"github.com/skilldrill/skilldrill/internal/secret"
	"github.com/skilldrill/skilldrill/internal/tail"
)

// grace is how long a process has to exit once its input is closed for good.
const grace = 500 * time.Millisecond

type process struct {
	*sandbox.Process
	input, output *os.File
	replies       *bufio.Reader
	log           tail.Buffer
}

func (c *Command) start() (*process, error) {
	theirInput, input, inputErr := os.Pipe()
	output, theirOutput, outputErr := os.Pipe()
	defer theirInput.Close()
	defer theirOutput.Close()
	p := &process{input: input, output: output, replies: bufio.NewReader(output)}
	cmd := exec.Command(c.Words[0], c.Words[1:]...) //nolint:noctx // it may outlive the request, and the sandbox ends its children too
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = append([]string{}, c.Env...), theirInput, theirOutput, &p.log
	err := errors.Join(inputErr, outputErr)
	if err == nil {
		p.Process, err = sandbox.Start(cmd, sandbox.Policy{WorkDir: c.Dir})
	}
	if err != nil {
		_, _ = input.Close(), output.Close()
		return nil, err
	}
	return p, nil
}

// ask returns the next line that is not blank, or all of the output. It stops reading just past the limit.
func (p *process) ask(request []byte, oneLine bool) (body []byte, ended bool) {
	go func() { // a process need not read it all before it writes
		if _, _ = p.input.Write(request); !oneLine {
			_ = p.input.Close()
		}
	}()
	if !oneLine {
		body, _ = io.ReadAll(io.LimitReader(p.replies, maxReplyBytes+1)) // its exit says what went wrong
		return body, true
	}
	for len(body) <= maxReplyBytes {
		part, err := p.replies.ReadSlice('\n')
		switch body = append(body, part...); {
		case errors.Is(err, bufio.ErrBufferFull):
		case err != nil:
			return bytes.TrimSpace(body), true
		case len(bytes.TrimSpace(part)) > 0 || bytes.ContainsRune(body, '}'):
			return body, false
		default:
			body = body[:0]
		}
	}
	return body, false
}

// kill closes the output too, which a child that escaped could hold open.
func (p *process) kill() {
	p.Kill()
	_ = p.output.Close()
}

func (p *process) end(patience time.Duration) {
	_ = p.input.Close()
	timer := time.AfterFunc(patience, p.Kill)
	defer timer.Stop()
	_, _ = p.Wait(), p.output.Close()
}

// stderrEnd is a clause with the end of its standard error, where a stack trace names the cause.
func (p *process) stderrEnd(hide *secret.Masker) string {
	log := strings.TrimSpace(hide.Text(p.log.String()))
	if log == "" {
		return ""
	}
	lines := strings.Split(log, "\n")
	return ": " + excerpt(hide, strings.Join(lines[max(0, len(lines)-2):], " "))
}
