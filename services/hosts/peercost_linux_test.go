package hosts_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/sys/unix"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

// splitCPU runs a command that must succeed. It returns the CPU of that one process, and that of all that it started.
func splitCPU(ctx context.Context, dir string, env []string, program string, args ...string) (own, started time.Duration) {
	GinkgoHelper()
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Stdout, command.Stderr = dir, GinkgoWriter, GinkgoWriter
	command.Env = []string{"PATH=" + programs + ":/usr/bin:/bin", "HOME=" + GinkgoT().TempDir(), "TMPDIR=" + GinkgoT().TempDir()}
	command.Env = append(command.Env, env...)
	Expect(command.Start()).To(Succeed())
	// Only until a process is reaped does the kernel tell its own time from that of its children.
	Eventually(func() error {
		return unix.Waitid(unix.P_PID, command.Process.Pid, new(unix.Siginfo), unix.WEXITED|unix.WNOWAIT, nil)
	}).WithContext(ctx).Should(Succeed())
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", command.Process.Pid))
	Expect(err).NotTo(HaveOccurred())
	Expect(command.Wait()).To(Succeed())
	const userTime, systemTime, tick = 11, 12, 10 * time.Millisecond // the fields count from after the program's name
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	for _, field := range []int{userTime, systemTime} {
		ticks, err := strconv.Atoi(fields[field])
		Expect(err).NotTo(HaveOccurred())
		own += time.Duration(ticks) * tick
	}
	return own, command.ProcessState.UserTime() + command.ProcessState.SystemTime() - own
}

// promptfoo starts the host through its exec provider, which loads no SDK, and uses one workspace for every case.
func describePeerCost(promptfoo string, cases int) {
	It("takes a tenth of promptfoo's CPU beyond Claude Code's own", func(ctx SpecContext) {
		h, p, peer := allHosts()[0], newLibrary(), project{dir: GinkgoT().TempDir()}
		var answered atomic.Int64
		model := httptest.NewServer(modelstub.Model(func(request modelstub.Request) modelstub.Reply {
			if request.Results == 0 {
				return h.load("refund")
			}
			if strings.Contains(string(request.Body), "Steps of refund") {
				answered.Add(1)
			}
			return modelstub.Reply{Text: "It is refunded."}
		}))
		DeferCleanup(model.Close)

		var ours, theirs strings.Builder
		for i := range cases {
			fmt.Fprintf(&ours, "- {input: Refund order %d, pass: 1/1, expect: {answer: refunded}}\n", i)
			fmt.Fprintf(&theirs, "- {vars: {input: Refund order %d}, assert: [{type: contains, value: refunded}]}\n", i)
		}
		p.write("cases.yaml", ours.String())
		peer.write("promptfooconfig.yaml", "prompts: ['{{input}}']\nproviders: ['exec: sh host.sh']\ntests:\n"+theirs.String())
		bare := bareHosts()[h.name]
		peer.write("host.sh", fmt.Sprintf(`exec %s --model=%s "$1" </dev/null`, strings.Join(bare.command, " "), h.model))
		Expect(os.CopyFS(filepath.Join(peer.dir, h.folder, "skills"), os.DirFS(filepath.Join(p.dir, "skills")))).To(Succeed())

		own, hosts := splitCPU(ctx, p.dir, []string{"KEY=" + madeUpKey}, binary, "run", "--model", h.target(),
			"--base-url", model.URL+"/v1", "--api-key-env", "KEY", "--concurrency", "2", "--timeout", "2m")
		Expect(answered.Swap(0)).To(BeEquivalentTo(cases))
		env := append(bare.environment(model.URL), "PROMPTFOO_DISABLE_TELEMETRY=1", "PROMPTFOO_DISABLE_UPDATE=1")
		peerOwn, peerHosts := splitCPU(ctx, peer.dir, env, promptfoo,
			"eval", "--no-table", "--no-progress-bar", "--no-share", "--no-cache", "--max-concurrency", "2")
		Expect(answered.Load()).To(BeEquivalentTo(cases))

		ratio := own.Seconds() / peerOwn.Seconds()
		AddReportEntry(fmt.Sprintf("%d cases: skilldrill %.2f s and its hosts %.2f s; promptfoo %.2f s and its hosts %.2f s; %.3f times",
			cases, own.Seconds(), hosts.Seconds(), peerOwn.Seconds(), peerHosts.Seconds(), ratio))
		Expect(ratio).To(BeNumerically("<=", 0.1))
	})
}

var _ = Describe("A run of agent cases", Label("peer-cost"), func() {
	if promptfoo := os.Getenv("SKILLDRILL_TEST_PROMPTFOO"); promptfoo != "" {
		describePeerCost(promptfoo, 10)
	}
})
