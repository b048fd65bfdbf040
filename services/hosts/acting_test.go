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
})
