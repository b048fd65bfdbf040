// Package sandbox starts a process so that it can be ended with all its children and, on Linux,
// confines it to the files and network that it declared. docs/sandbox.md says what is enforced.
package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// Policy is what a process may touch. Only WorkDir applies to one that is not confined.
type Policy struct {
	Confined bool
	// WorkDir may be read and written, and is the current folder unless the command sets one.
	WorkDir string
	// Read and Write are files or folders, which must exist. The system's folders and the
	// installation of the program itself can be read without being listed.
	Read, Write []string
	Ports       []int // that it may connect to, on any host
	TCPOnly     bool  // Ports are closed to UDP, even where the kernel could open them
	AnyNetwork  bool  // but still no Unix sockets

	// Whatever Read and Write hold, it cannot read .skilldrill, .git, .env files or the paths in Private.
	Private []string
	// Project and Code, the program's own folder, are searched for those to any depth. Code may lie in .skilldrill.
	Project, Code string
}

// ErrUnavailable means that some part of a policy cannot be enforced here, so nothing was started.
var ErrUnavailable = errors.New("the sandbox is not available")

func unavailable(reason string) error {
	return fmt.Errorf("%w: %s; set `sandbox: off` in skilldrill.yaml to run skills unconfined", ErrUnavailable, reason)
}

// pipePatience is how long Wait lets a process that could not be killed hold the command's output open.
const pipePatience = 2 * time.Second

// Process is a running command and its descendants, which die when it exits.
type Process struct {
	wait func() error

	mu   sync.Mutex
	tree *tree // nil once the command has exited, since its id may then be reused
}

// Start starts a command in place of cmd.Start. It sets cmd.SysProcAttr, and leaves the environment
// to the caller. Wait must be called to release the process.
func Start(cmd *exec.Cmd, policy Policy) (*Process, error) {
	if cmd.Err != nil {
		return nil, cmd.Err
	}
	cmd.Dir, cmd.WaitDelay = cmp.Or(cmd.Dir, policy.WorkDir), cmp.Or(cmd.WaitDelay, pipePatience)
	var err error
	if policy.Confined {
		err = startConfined(cmd, policy)
	} else {
		err = startLeader(cmd)
	}
	if err != nil {
		return nil, err
	}
	descendants, err := treeOf(cmd.Process.Pid)
	if err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return nil, fmt.Errorf("watch the children of %s: %w", cmd.Path, err)
	}
	p, exited := &Process{tree: descendants}, make(chan struct{})
	go func() {
		defer close(exited)
		descendants.awaitLeader()
		p.mu.Lock()
		defer p.mu.Unlock()
		descendants.release()
		p.tree = nil
	}()
	p.wait = sync.OnceValue(func() error {
		<-exited
		if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
			return err
		}
		return nil
	})
	return p, nil
}

// Wait is cmd.Wait, but it does not wait for children, and may be called more than once.
func (p *Process) Wait() error { return p.wait() }

// Kill ends the command and its descendants at once. It does nothing after the command has exited.
func (p *Process) Kill() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.tree != nil {
		p.tree.kill()
	}
}

// IsPrivateName holds for what no confined program may read, wherever it lies. A folder named .env is Python's.
func IsPrivateName(name string, isFolder bool) bool {
	switch name = strings.ToLower(name); name {
	case ".skilldrill", ".git", ".envrc":
		return true
	case ".env.example", ".env.sample", ".env.template":
		return false
	}
	return !isFolder && (strings.HasSuffix(name, ".env") || strings.HasPrefix(name, ".env."))
}
