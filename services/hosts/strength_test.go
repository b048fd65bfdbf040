package hosts_test

import (
	"bytes"
	"os/exec"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

// Claude Code shows the body's first line in place of an empty description, and Codex drops the skill.
var _ = Describe("A skill that strength breaks is broken for", func() {
	for _, h := range allHosts()[:2] {
		It(h.name, func(ctx SpecContext) {
			p := newProject()
			p.write("skills/refund/SKILL.md", "---\nname: refund\ndescription: Pays zlotys back.\n---\nSteps\nAlways refund.\n")
			p.write("cases.yaml", `[{input: Give me my money, pass: 1/1, expect: {answer: {contains: Refunded}}}]`)
			// With this model, Codex lists a skill's name and path alone.
			listed := map[string]string{"claude-code": "zlotys", "codex": "/refund/SKILL.md"}[h.name]
			model := script(func(_ string, request modelstub.Request) modelstub.Reply {
				switch {
				case bytes.Contains(request.Body, []byte("Always refund")):
					return modelstub.Reply{Text: "Refunded."}
				case request.Results == 0 && bytes.Contains(request.Body, []byte(listed)):
					return h.load("refund")
				default:
					return plainAnswer()
				}
			}).serve(map[string][]modelstub.Request{})
			defer model.Close()

			command := exec.CommandContext(ctx, binary, "strength", "refund", "--timeout", "2m", "-v",
				"--model", h.target(), "--base-url", model.URL+"/v1", "--api-key-env", "KEY")
			command.Dir = p.dir
			command.Env = []string{"PATH=" + programs, "HOME=" + GinkgoT().TempDir(), "TMPDIR=" + p.temporary, "KEY=" + madeUpKey}
			printed, err := command.CombinedOutput()

			Expect(err).NotTo(HaveOccurred(), "%s", printed)
			Expect(string(printed)).To(And(ContainSubstring("against the thresholds"), ContainSubstring("greedy neighbour missed"),
				ContainSubstring("empty description caught"), ContainSubstring("gutted body caught")))
		})
	}
})
