//go:build unix

package sandbox

import (
	"os/exec"
	"syscall"
)

// startLeader starts a command at the head of its own process group, with no terminal to wait on.
func startLeader(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd.Start()
}
