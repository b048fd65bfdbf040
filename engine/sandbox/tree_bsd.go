//go:build darwin || freebsd || netbsd || openbsd

package sandbox

import (
	"errors"

	"golang.org/x/sys/unix"
)

// tree is a process group.
type tree struct{ leader, queue int }

func treeOf(leader int) (*tree, error) {
	queue, err := unix.Kqueue()
	return &tree{leader: leader, queue: queue}, err
}

// awaitLeader leaves the leader unreaped, so that its id still names this group and no other.
// Asking about a leader that has already exited is an error, which also ends the wait.
func (t *tree) awaitLeader() {
	exit := unix.Kevent_t{Fflags: unix.NOTE_EXIT}
	unix.SetKevent(&exit, t.leader, unix.EVFILT_PROC, unix.EV_ADD|unix.EV_ONESHOT)
	for {
		if _, err := unix.Kevent(t.queue, []unix.Kevent_t{exit}, make([]unix.Kevent_t, 1), nil); !errors.Is(err, unix.EINTR) {
			return
		}
	}
}

func (t *tree) kill() { _ = unix.Kill(-t.leader, unix.SIGKILL) }

func (t *tree) release() {
	t.kill()
	_ = unix.Close(t.queue)
}
