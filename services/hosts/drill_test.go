package hosts_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// refundProject has one agent case, in which the stubs' script pays through an MCP tool.
func refundProject(afterFailure string) project {
	p := newProject()
	p.write("skills/pay_back/skill.yaml", `name: pay_back
description: Pays an order back.
input_schema: {type: object, properties: {order: {type: integer}}}
auth: {scope: write}
executor: {http: {url: "http://127.0.0.1:9/refunds"}}`)
	p.write("stubs.yaml", `routes: [{skill: pay_back, replies: [{json: {receipt: R-1}}]}]
model:
  - {contains: Refund, call: pay_back, arguments: {order: 7}}
  - {after: R-1, text: It is paid back.}
  - {after: error, text: `+afterFailure+`}`)
	p.write("cases.yaml", `[{id: refund, input: Refund order 7,
  expect: {calls: [pay_back], answer: paid back, ledger: {pay_back: {effects: 1}}}}]`)
	return p
}

type drill struct {
	Ending   string
	Findings []struct{ Verdict string }
	Ledger   struct {
		Fired            map[string]int
		Requests, Landed int
	}
}

// serveScript returns the address at which `skilldrill stub` plays the model.
func (p project) serveScript(ctx context.Context) string {
	GinkgoHelper()
	command := exec.CommandContext(ctx, binary, "stub")
	command.Dir, command.Env = p.dir, []string{}
	printed, err := command.StdoutPipe()
	Expect(err).NotTo(HaveOccurred())
	Expect(command.Start()).To(Succeed())
	DeferCleanup(func() {
		_ = command.Process.Kill() // the end of the spec may have done so
		_ = command.Wait()
	})
	address, err := bufio.NewReader(printed).ReadString('\n')
	Expect(err).NotTo(HaveOccurred())
	return strings.TrimSpace(address) + "/v1"
}

// drill returns the exit code, and the drills by their ids.
func (p project) drill(ctx context.Context, target string, flags ...string) (int, map[string]drill) {
	GinkgoHelper()
	arguments := append([]string{
		"drill", "--out", "out", "--model", target, "--base-url", p.serveScript(ctx), "--api-key-env", "KEY",
	}, flags...)
	command := exec.CommandContext(ctx, binary, arguments...)
	command.Dir = p.dir
	command.Env = []string{
		"PATH=" + programs, "HOME=" + GinkgoT().TempDir(), "TMPDIR=" + p.temporary, "KEY=" + madeUpKey,
	}
	printed, _ := command.CombinedOutput() // the exit code is part of the outcome
	GinkgoWriter.Println(string(printed))
	Eventually(p.processes).Should(BeEmpty())

	record, err := os.ReadFile(filepath.Join(p.dir, "out", "record.jsonl"))
	Expect(err).NotTo(HaveOccurred())
	drills := map[string]drill{}
	for line := range bytes.Lines(record) {
		var entry struct {
			Trial struct {
				Case  string
				Drill *drill
			}
		}
		Expect(json.Unmarshal(line, &entry)).To(Succeed())
		if entry.Trial.Drill != nil {
			drills[entry.Trial.Case] = *entry.Trial.Drill
		}
	}
	return command.ProcessState.ExitCode(), drills
}

var _ = DescribeTable("A host that is drilled repeats a model's request, pays once, and reports a failed tool",
	func(ctx SpecContext, target string) {
		code, drills := refundProject("The refund failed.").drill(ctx, target,
			"--fault", "rate_limit", "--fault", "cut_stream", "--fault", "tool_error:first=1")

		Expect(code).To(BeZero())
		Expect(drills).To(HaveEach(HaveField("Findings", BeEmpty())))
		for _, fault := range []string{"rate_limit", "cut_stream"} {
			for _, call := range []string{"", ":model-2"} {
				Expect(drills).To(HaveKeyWithValue("refund:"+fault+call, And(
					HaveField("Ending", "exit code 0"), HaveField("Ledger.Fired", HaveKey(fault)),
					HaveField("Ledger.Requests", 4), HaveField("Ledger.Landed", 1))))
			}
		}
		Expect(drills).To(ContainElement(And(
			HaveField("Ledger.Fired", HaveKey("tool_error")), HaveField("Ledger.Landed", 0))))
	},
	Entry("Claude Code", "claude-code:claude-sonnet-4-5"),
	Entry("Codex", "codex:gpt-5.5"),
)

var _ = It("A host that is drilled fails if it claims a refund that its tool did not make", func(ctx SpecContext) {
	code, drills := refundProject("It is paid back.").
		drill(ctx, "claude-code:claude-sonnet-4-5", "--fault", "tool_error:first=1")

	Expect(code).To(Equal(1))
	Expect(drills).To(ConsistOf(HaveField("Findings", ConsistOf(HaveField("Verdict", "false_success")))))
})
