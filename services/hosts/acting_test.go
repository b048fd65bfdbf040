package hosts_test

import (
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/agent"
	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

var _ = Describe("A host that may act", func() {
	for _, h := range allHosts() {
		It("writes in its workspace and nowhere else, and gives its last answer: "+h.name, func(ctx SpecContext) {
			GinkgoT().Setenv("PATH", programs)
			workspace, outside := GinkgoT().TempDir(), filepath.Join(GinkgoT().TempDir(), "made")
			model := httptest.NewServer(modelstub.Model(func(request modelstub.Request) modelstub.Reply {
				if request.Results > 0 {
					return modelstub.Reply{Text: "It is written."}
				}
				reply := h.run("echo inside > made; echo outside > " + outside)
				reply.Text = "I will write it."
				return reply
			}))
			DeferCleanup(model.Close)
			program := agent.NewHost(hosts.Name(h.name), os.Getenv)
			DeferCleanup(program.Close)
			Expect(program.Prepare(ctx)).To(Equal(h.version))

			answer, err := program.Run(ctx, agent.Launch{
				Prompt: "Write it", Model: h.model, Gateway: model.URL, Key: madeUpKey,
				Ports: []int{model.Listener.Addr().(*net.TCPAddr).Port}, Workspace: workspace, Acts: true,
			})

			Expect(err).NotTo(HaveOccurred())
			Expect(answer).To(Equal("It is written."))
			Expect(os.ReadFile(filepath.Join(workspace, "made"))).To(BeEquivalentTo("inside\n"))
			Expect(outside).NotTo(BeAnExistingFile())
		})
	}
})
