package sandbox

import (
	"os/exec"

	"golang.org/x/sys/windows"
)

// tree is a job, which the leader's children join as they start.
type tree struct{ leader, job windows.Handle }

func startLeader(cmd *exec.Cmd) error { return cmd.Start() }

func treeOf(pid int) (*tree, error) {
	leader, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE|windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return nil, err
	}
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		_ = windows.CloseHandle(leader)
		return nil, err
	}
	_ = windows.AssignProcessToJobObject(job, leader) // fails if it has already exited
	return &tree{leader: leader, job: job}, nil
}

func (t *tree) awaitLeader() { _, _ = windows.WaitForSingleObject(t.leader, windows.INFINITE) }

func (t *tree) kill() {
	_, _ = windows.TerminateJobObject(t.job, 1), windows.TerminateProcess(t.leader, 1)
}

func (t *tree) release() {
	t.kill()
	_, _ = windows.CloseHandle(t.job), windows.CloseHandle(t.leader)
}
