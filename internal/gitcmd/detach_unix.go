//go:build unix

package gitcmd

import (
	"os/exec"
	"syscall"
)

// detach starts a session with no terminal. Ctrl-C no longer reaches it, so cancelling ends the whole group.
func detach(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
