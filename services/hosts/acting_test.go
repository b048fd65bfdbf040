package hosts_test

import (
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

var _ = Describe("A host in an agent case", func() {
	for _, h := range allHosts() {
		It("writes in its workspace and nowhere else, and gives its last answer: "+h.name, func(ctx SpecContext) {
			p, outside := newProject(), filepath.Join(GinkgoT().TempDir(), "made")
			p.write("cases.yaml", `[{input: Write it, pass: 1/1, expect: {files: {made: inside}, answer: {matches: "^It is written.$"}}}]`)

			run := p.run(ctx, h.target(), func(_ string, request modelstub.Request) modelstub.Reply {
				if request.Results > 0 {
					return modelstub.Reply{Text: "It is written."}
				}
				reply := h.run("echo inside > made; echo outside > " + outside)
				reply.Text = "I will write it."
				return reply
			})

			Expect(run.trials).To(ConsistOf(HaveField("Outcome", "correct")))
			Expect(outside).NotTo(BeAnExistingFile())
		})
	}

	It("never gets a skill as an earlier trial left it, and keeps its skills for the graders", func(ctx SpecContext) {
		const notes = ".claude/skills/refund/notes.md"
		h, p, trials := allHosts()[0], newProject(), 0
		p.write("cases.yaml", `[{input: Read it, pass: 4/4, expect: {files: {seen: Notes on refunds, link: Steps of weather}}}]`)

		run := p.run(ctx, h.target(), func(_ string, request modelstub.Request) modelstub.Reply {
			if request.Results > 0 {
				return plainAnswer()
			}
			command := "cat " + notes + " > seen; ln -s .claude/skills/weather/SKILL.md link"
			if trials++; trials == 2 { // the size and the time of modification stay as they were
				command += "; cd .cla*/skills/refund; cp -p notes.md $TMPDIR/was; printf X 1<> notes.md; touch -r $TMPDIR/was notes.md"
			}
			return h.run(command)
		}, "--concurrency", "1")

		Expect(run.trials).To(And(HaveLen(4), HaveEach(HaveField("Outcome", "correct"))))
	})
})
