//go:build linux && (amd64 || arm64)

package sandbox

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

func startConfined(cmd *exec.Cmd, policy Policy) error {
	return startUnder(kernelLandlock(), cmd, policy)
}

// startUnder restricts one thread and forks from it. The child inherits the restrictions, and the
// rest of this program never has them.
func startUnder(version landlock, cmd *exec.Cmd, policy Policy) error {
	if err := version.enforces(policy); err != nil {
		return err
	}
	rules, err := version.ruleset(policy, append(systemPaths(), installationOf(cmd)...))
	if err != nil {
		return err
	}
	defer rules.close()

	// The filter that keeps descendants in the group is already in force when the child makes that group.
	// So its call carries a password, in the upper half of an argument of which the kernel reads the lower.
	password := 1 + rand.Uint32N(math.MaxInt32)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: int(password) << 32}
	filter := syscallFilter(version, policy, password)
	return onThrowawayThread(func() error {
		if err := restrictThread(rules, filter); err != nil {
			return unavailable(err.Error())
		}
		return cmd.Start()
	})
}

func restrictThread(rules ruleset, filter filter) error {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("give up new privileges: %w", err)
	}
	if err := dropCapabilities(); err != nil {
		return fmt.Errorf("drop capabilities: %w", err)
	}
	if err := rules.restrictThread(); err != nil {
		return fmt.Errorf("apply the Landlock rules: %w", err)
	}
	if err := filter.restrictThread(); err != nil {
		return fmt.Errorf("apply the seccomp filter: %w", err)
	}
	return nil
}

// dropCapabilities leaves root only its power over file modes, which the Landlock rules bound.
// Root in a container needs it to use a project that belongs to someone else.
func dropCapabilities() error {
	header, held := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, [2]unix.CapUserData{}
	if err := unix.Capget(&header, &held[0]); err != nil {
		return err
	}
	kept := held[0].Effective & (1 << unix.CAP_DAC_OVERRIDE)
	held = [2]unix.CapUserData{{Effective: kept, Permitted: kept}}
	return unix.Capset(&header, &held[0])
}

// onThrowawayThread runs work on a thread that ends with it. The thread must not linger: it shares
// the child's restrictions, so it is the one part of this program that the child could signal.
func onThrowawayThread(work func() error) error {
	done := make(chan error, 1)
	go func() {
		runtime.LockOSThread() // a goroutine that ends while locked takes its thread with it
		if unix.Gettid() != unix.Getpid() {
			done <- work()
			return
		}
		// The main thread cannot end. While it is held here, the next goroutine gets another.
		defer runtime.UnlockOSThread()
		done <- onThrowawayThread(work)
	}()
	return <-done
}
