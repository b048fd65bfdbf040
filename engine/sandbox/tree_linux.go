package sandbox

import (
	"bytes"
	"errors"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// tree is a process group. A confined process cannot leave its group; an unconfined one can.
type tree struct {
	leader int
	// lifeline is a pipe that makes the kernel kill the group when it is closed, as it is however this
	// program ends. Pdeathsig would reach only the leader, and fire when the thread that forked it ends.
	lifeline [2]int
}

func treeOf(leader int) (*tree, error) {
	t := &tree{leader: leader}
	if err := unix.Pipe2(t.lifeline[:], unix.O_CLOEXEC); err != nil {
		return nil, err
	}
	// Whichever end closes first raises the signal of the other.
	for _, end := range t.lifeline {
		for _, setting := range [][2]int{{unix.F_SETOWN, -leader}, {unix.F_SETSIG, int(unix.SIGKILL)}, {unix.F_SETFL, unix.O_ASYNC}} {
			if _, err := unix.FcntlInt(uintptr(end), setting[0], setting[1]); err != nil {
				t.release()
				return nil, err
			}
		}
	}
	return t, nil
}

// awaitLeader leaves the leader unreaped, so that its id still names this group and no other.
func (t *tree) awaitLeader() {
	var info unix.Siginfo
	for {
		if err := unix.Waitid(unix.P_PID, t.leader, &info, unix.WEXITED|unix.WNOWAIT, nil); !errors.Is(err, unix.EINTR) {
			return
		}
	}
}

func (t *tree) kill() {
	// Stopped, the group keeps its children while those that left it are found.
	_ = unix.Kill(-t.leader, unix.SIGSTOP)
	for _, pid := range descendantsOf(t.leader) {
		_ = unix.Kill(pid, unix.SIGKILL)
	}
	_ = unix.Kill(-t.leader, unix.SIGKILL)
}

func (t *tree) release() {
	_ = unix.Kill(-t.leader, unix.SIGKILL)
	_, _ = unix.Close(t.lifeline[0]), unix.Close(t.lifeline[1])
}

// descendantsOf finds the other members of a leader's session, and the descendants of any member.
func descendantsOf(leader int) []int {
	entries, _ := os.ReadDir("/proc") // without it, only the group is killed
	children, found := map[int][]int{}, []int{leader}
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil || pid == leader {
			continue
		}
		if parent, session := familyOf(pid); session == leader {
			found = append(found, pid)
		} else {
			children[parent] = append(children[parent], pid)
		}
	}
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i]]...)
	}
	return found[1:]
}

// familyOf returns zeros for a process that has gone.
func familyOf(pid int) (parent, session int) {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	// After the name, which may hold anything, come the state, parent, group and session.
	if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > 3 {
		parent, _ = strconv.Atoi(string(fields[1]))
		session, _ = strconv.Atoi(string(fields[3]))
	}
	return parent, session
}
