//go:build linux && (amd64 || arm64)

package sandbox_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/sandbox"
	"github.com/skilldrill/skilldrill/engine/sandbox/sandboxtest"
)

// spawn starts a probe with three children: in its group, in a new group, and in a new session.
func spawn(policy sandbox.Policy, then string) (*sandbox.Process, []int) {
	GinkgoHelper()
	cmd := exec.Command(probe, "spawn", "family", then)
	cmd.Stdout = io.Discard // a pipe, which the children hold open
	process, err := sandbox.Start(cmd, policy)
	Expect(err).NotTo(HaveOccurred())
	return process, sandboxtest.Family(filepath.Join(policy.WorkDir, "family"))
}

var _ = Describe("a process's children", Label("confined"), func() {
	BeforeEach(sandboxtest.RequireConfinement)

	DescribeTable("die when it is killed, even those that left its group,",
		func(confine bool) {
			process, family := spawn(sandbox.Policy{Confined: confine, WorkDir: GinkgoT().TempDir()}, "hang")
			Expect(sandboxtest.Running(family)).To(HaveLen(4))
			process.Kill()
			Expect(process.Wait()).To(MatchError("signal: killed"))
			sandboxtest.ExpectGone(family)
		},
		Entry("in the sandbox", true), Entry("outside it", false),
	)

	It("all die when it exits in the sandbox, before anyone waits", func() {
		process, family := spawn(confined(), "exit")
		sandboxtest.ExpectGone(family)
		Expect(process.Wait()).To(Succeed())
		process.Kill()
		Expect(process.Wait()).To(Succeed())
	})

	It("die with its group when it exits outside the sandbox, and cannot hold up Wait by leaving", func() {
		process, family := spawn(sandbox.Policy{WorkDir: GinkgoT().TempDir()}, "exit")
		Expect(process.Wait()).To(Succeed())
		for _, pid := range sandboxtest.Running(family[2:]) {
			Expect(syscall.Kill(pid, syscall.SIGKILL)).To(Succeed())
		}
		sandboxtest.ExpectGone(family)
	})

	It("die when the program that started it is killed", func() {
		work := GinkgoT().TempDir()
		self, err := os.Executable()
		Expect(err).NotTo(HaveOccurred())
		starter := exec.Command(self)
		starter.Dir, starter.Env = work, []string{starterVariable + "=" + probe}
		Expect(starter.Start()).To(Succeed())
		family := sandboxtest.Family(filepath.Join(work, "family"))
		Eventually(os.Stat).WithArguments(filepath.Join(work, "started")).WithTimeout(20 * time.Second).ShouldNot(BeNil())
		Expect(starter.Process.Kill()).To(Succeed())
		Expect(starter.Wait()).To(MatchError("signal: killed"))
		sandboxtest.ExpectGone(family)
	})
})

// starterVariable makes this binary start the probe that it names, in place of running the specs.
const starterVariable = "SKILLDRILL_TEST_STARTER"

func TestMain(m *testing.M) {
	path := os.Getenv(starterVariable)
	if path == "" {
		m.Run()
	} else if process, err := sandbox.Start(exec.Command(path, "spawn", "family", "hang"), sandbox.Policy{Confined: true, WorkDir: "."}); err == nil {
		_, _ = os.Mkdir("started", 0o700), process.Wait()
	}
}
