// Package sandboxtest holds what the specs that start real processes share.
package sandboxtest

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/sandbox"
)

// Require skips the spec if a program is missing.
func Require(program string) {
	ginkgo.GinkgoHelper()
	if _, err := exec.LookPath(program); err != nil {
		skip(err)
	}
}

// RequireConfinement skips the spec where there is no sandbox.
func RequireConfinement() {
	ginkgo.GinkgoHelper()
	if err := confine(); errors.Is(err, sandbox.ErrUnavailable) {
		skip(err)
	}
}

// CanConfine reports whether there is a sandbox, for specs that hold with or without one.
func CanConfine() bool { return !errors.Is(confine(), sandbox.ErrUnavailable) }

func confine() error {
	process, err := sandbox.Start(exec.Command("/bin/sh", "-c", ":"), sandbox.Policy{Confined: true, Ports: []int{1}})
	if err != nil {
		return err
	}
	return process.Wait()
}

// skip fails instead in CI, which must run every spec.
func skip(reason error) {
	ginkgo.GinkgoHelper()
	if os.Getenv("SKILLDRILL_TEST_COMPLETE") != "" {
		ginkgo.Fail(reason.Error())
	}
	ginkgo.Skip(reason.Error())
}

// Family waits for the list of processes that the probe's spawn writes.
func Family(list string) (pids []int) {
	ginkgo.GinkgoHelper()
	gomega.Eventually(func() error {
		text, _ := os.ReadFile(list)
		return json.Unmarshal(text, &pids)
	}).WithTimeout(patience).Should(gomega.Succeed())
	return pids
}

// Running returns those of the processes that are alive. It needs Linux.
func Running(pids []int) (running []int) {
	for _, pid := range pids {
		// An orphan that has died may wait a long time to be reaped.
		if stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat"); err == nil && !strings.Contains(string(stat), ") Z ") {
			running = append(running, pid)
		}
	}
	return running
}

// ExpectGone waits for the processes to die.
func ExpectGone(pids []int) {
	ginkgo.GinkgoHelper()
	gomega.Expect(pids).NotTo(gomega.BeEmpty())
	gomega.Eventually(Running).WithArguments(pids).WithTimeout(patience).Should(gomega.BeEmpty())
}

// patience is far more than a process needs to start or die, and far less than the probe hangs for.
const patience = 20 * time.Second
