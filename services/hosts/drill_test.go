package hosts_test

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/faults/stub"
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

// drill returns the exit code, and the drills by their ids.
func (p project) drill(ctx context.Context, target string, flags ...string) (int, map[string]transcript.Drill) {
	GinkgoHelper()
	stubs, err := stub.Load(filepath.Join(p.dir, "stubs.yaml"))
	Expect(err).NotTo(HaveOccurred())
	model, err := stubs.Start()
	Expect(err).NotTo(HaveOccurred())
	defer model.Close()

	command := exec.CommandContext(ctx, binary, append([]string{
		"drill", "--out", "out", "--model", target, "--base-url", model.URL.String() + "/v1", "--api-key-env", "KEY",
	}, flags...)...)
	command.Dir = p.dir
	command.Env = []string{"PATH=" + programs, "HOME=" + GinkgoT().TempDir(), "TMPDIR=" + p.temporary, "KEY=" + madeUpKey}
	printed, _ := command.CombinedOutput() // the exit code is part of the outcome
	GinkgoWriter.Println(string(printed))
	Eventually(p.processes).Should(BeEmpty())

	record, err := os.ReadFile(filepath.Join(p.dir, "out", "record.jsonl"))
	Expect(err).NotTo(HaveOccurred())
	drills := map[string]transcript.Drill{}
	for line := range bytes.Lines(record) {
		var entry struct {
			Trial struct {
				Case  string
				Drill *transcript.Drill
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
