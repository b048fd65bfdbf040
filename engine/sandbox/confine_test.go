//go:build linux && (amd64 || arm64)

package sandbox_test

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/sandbox"
	"github.com/skilldrill/skilldrill/engine/sandbox/sandboxtest"
)

// listen returns the address and port of a socket of the spec's own.
func listen(network, address string) (string, int) {
	GinkgoHelper()
	var socket io.Closer
	var bound net.Addr
	if network == "udp" || network == "unixgram" {
		packets, err := net.ListenPacket(network, address)
		Expect(err).NotTo(HaveOccurred())
		socket, bound = packets, packets.LocalAddr()
	} else {
		listener, err := net.Listen(network, address)
		Expect(err).NotTo(HaveOccurred())
		socket, bound = listener, listener.Addr()
	}
	DeferCleanup(socket.Close)
	_, written, _ := net.SplitHostPort(bound.String())
	port, _ := strconv.Atoi(written)
	return bound.String(), port
}

// bystander returns the id of a process of the spec's own, outside any sandbox.
func bystander() string {
	GinkgoHelper()
	cmd := exec.Command(probe, "hang")
	cmd.Env = []string{"MOOD=idle"}
	Expect(cmd.Start()).To(Succeed())
	DeferCleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	return strconv.Itoa(cmd.Process.Pid)
}

// filterCounts returns the different numbers of seccomp filters that this program's threads have.
func filterCounts() map[string]bool {
	counts := map[string]bool{}
	threads, _ := filepath.Glob("/proc/self/task/*/status")
	for _, thread := range threads {
		if status, err := os.ReadFile(thread); err == nil {
			counts[string(regexp.MustCompile(`Seccomp_filters:.*`).Find(status))] = true
		}
	}
	return counts
}

var _ = Describe("a confined process", Label("confined"), func() {
	var policy sandbox.Policy
	BeforeEach(func() {
		sandboxtest.RequireConfinement()
		policy = confined()
	})

	It("writes in its work folder", func() {
		Expect(try(policy, "write", "note")).To(Succeed())
		Expect(filepath.Join(policy.WorkDir, "note")).To(BeARegularFile())
	})

	It("reads a file only once it is declared", func() {
		file := someFile()
		Expect(try(policy, "read", file)).To(beRefused())
		policy.Read = []string{file}
		Expect(run(policy, probe, "read", file)).To(ContainSubstring("private"))
	})

	It("cannot read through a symbolic link what it cannot read", func() {
		Expect(os.Symlink(someFile(), filepath.Join(policy.WorkDir, "way"))).To(Succeed())
		Expect(try(policy, "read", "way")).To(beRefused())
	})

	DescribeTable("changes a file only once it is declared for writing",
		func(verb string) {
			file := someFile()
			policy.Read = []string{filepath.Dir(file)}
			Expect(try(policy, verb, file)).To(beRefused())
			Expect(os.ReadFile(file)).To(BeEquivalentTo("private"))
			policy.Write = policy.Read
			Expect(try(policy, verb, file)).To(Succeed())
		},
		Entry(nil, "write"), Entry(nil, "remove"), Entry(nil, "truncate"), Entry(nil, "link"),
	)

	It("leaves a file's mode as it was", func() {
		file := someFile()
		Expect(try(policy, "chmod", file)).To(Succeed())
		Expect(os.Stat(file)).To(HaveField("Mode()", os.FileMode(0o700)))
		Expect(try(sandbox.Policy{}, "chmod", file)).To(Succeed())
		Expect(os.Stat(file)).To(HaveField("Mode()", os.FileMode(0o777)))
	})

	It("cannot read another process's environment, even where it may read every file", func() {
		environment := "/proc/" + bystander() + "/environ"
		policy.Read = []string{"/"}
		Expect(try(policy, "read", environment)).To(beRefused())
		Expect(run(sandbox.Policy{}, probe, "read", environment)).To(ContainSubstring("MOOD=idle"))
	})

	It("cannot signal a process outside", func() {
		pid := bystander()
		Expect(try(policy, "signal", pid)).To(beRefused())
		Expect(try(sandbox.Policy{}, "signal", pid)).To(Succeed())
	})

	DescribeTable("reaches a loopback listener only once its port is declared",
		func(network string, landlock int) {
			address, port := listen(network, "127.0.0.1:0")
			_, other := listen(network, "127.0.0.1:0")
			Expect(try(policy, "send", network, address)).To(beRefused())
			policy.Ports = []int{other}
			Expect(try(policy, "send", network, address)).To(beRefused())
			policy.Ports, policy.AnyNetwork = []int{other, port}, sandbox.KernelLandlock() < landlock
			Expect(try(policy, "send", network, address)).To(Succeed())
		},
		Entry("by TCP", "tcp", 4), Entry("by UDP", "udp", 10),
	)

	It("listens only if it may use any network", func() {
		_, port := listen("tcp", "127.0.0.1:0")
		policy.Ports = []int{port}
		Expect(try(policy, "listen")).To(beRefused())
		policy.AnyNetwork = true
		Expect(try(policy, "listen")).To(Succeed())
	})

	DescribeTable("never reaches a Unix socket",
		func(network, prefix string) {
			address, _ := listen(network, prefix+filepath.Join(policy.WorkDir, "s"))
			policy.AnyNetwork = true
			Expect(try(policy, "send", network, address)).To(beRefused())
			Expect(try(sandbox.Policy{}, "send", network, address)).To(Succeed())
		},
		Entry("at a path", "unix", ""), Entry("for datagrams", "unixgram", ""), Entry("that is abstract", "unix", "@"),
	)

	It("runs an ordinary shell script", func() {
		Expect(run(policy, "sh", "-c", `echo b > f && cp -p f g && mkdir d && mv g d && cat d/g 2>/dev/null | tr b c`)).To(Equal("c\n"))
	})

	It("is not started if a declared path is missing", func() {
		policy.Read = []string{filepath.Join(policy.WorkDir, "absent")}
		Expect(sandbox.Start(exec.Command(probe), policy)).Error().To(MatchError(os.ErrNotExist))
	})

	It("leaves the program that started it free, and others to their own policies", func() {
		var starts sync.WaitGroup
		for range 16 {
			own, file := confined(), someFile()
			own.Read = []string{file}
			starts.Go(func() {
				defer GinkgoRecover()
				Expect(try(own, "read", file)).To(Succeed())
				Expect(os.Remove(file)).To(Succeed())
			})
		}
		starts.Wait()
		Eventually(filterCounts).WithTimeout(20 * time.Second).Should(HaveLen(1))
	})

	Describe("on an older kernel", func() {
		older := func(version int, args ...string) error {
			cmd := exec.Command(probe, args...)
			if err := sandbox.StartAsIfLandlock(version, cmd, policy); err != nil {
				return err
			}
			return cmd.Wait()
		}
		failed := MatchError("exit status 1")

		It("is still kept from signals and UDP", func() {
			address, port := listen("udp", "127.0.0.1:0")
			Expect(older(3, "read", probe)).To(Succeed())
			Expect(older(3, "signal", bystander())).To(failed)
			policy.Ports = []int{port}
			Expect(older(4, "send", "udp", address)).To(failed)
		})

		DescribeTable("is refused, with the way to opt out,",
			func(version int, ports []int) {
				policy.Ports = ports
				Expect(older(version, "env", "A")).To(And(MatchError(sandbox.ErrUnavailable), MatchError(ContainSubstring("`sandbox: off` in skilldrill.yaml"))))
			},
			Entry("with no Landlock", 0, nil), Entry("if files can be truncated", 2, nil), Entry("if its ports cannot be told apart", 3, []int{80}),
		)
	})
})

var _ = It("confines an ordinary user as it does root", func(ctx SpecContext) {
	sandboxtest.RequireConfinement()
	const nobody = 65534
	if os.Geteuid() != 0 {
		Skip("the other specs have just shown it")
	}
	shared := GinkgoT().TempDir()
	Expect(os.Chmod(shared, 0o755)).To(Succeed())
	copyOf := func(path string) string {
		content, err := os.ReadFile(path)
		Expect(err).NotTo(HaveOccurred())
		path = filepath.Join(shared, filepath.Base(path))
		Expect(os.WriteFile(path, content, 0o755)).To(Succeed())
		return path
	}
	suite := exec.CommandContext(ctx, copyOf("/proc/self/exe"), "-ginkgo.label-filter=confined", "-ginkgo.fail-on-empty", "-ginkgo.no-color")
	suite.Dir, suite.Env = shared, []string{"PATH=/usr/bin:/bin", "SKILLDRILL_TEST_COMPLETE=1", "SKILLDRILL_TEST_PROBE=" + copyOf(probe)}
	suite.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	output, err := suite.CombinedOutput()
	if suite.Process == nil {
		Skip(fmt.Sprint("this root cannot run the suite as another user: ", err))
	}
	Expect(err).To(Succeed(), string(output))
})
