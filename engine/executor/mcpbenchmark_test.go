package executor_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/mcp/mcptest"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// BenchmarkMCP lists a stdio server's tools and calls one: in a shared server, and in a new one each time.
func BenchmarkMCP(b *testing.B) {
	program := filepath.Join(b.TempDir(), "serve")
	NewWithT(b).Expect(exec.Command("go", "build", "-o", program, mcptest.Program).Run()).To(Succeed())
	for _, shared := range []bool{true, false} {
		b.Run(fmt.Sprint("shared=", shared), func(b *testing.B) {
			g, starts := NewWithT(b), filepath.Join(b.TempDir(), "starts")
			node, err := document.ParseYAML(fmt.Appendf(nil, "shop: {command: [%q, -starts, %q]}", program, starts), problem.Position{Path: starts})
			g.Expect(err).NotTo(HaveOccurred())
			open := func() (executor.Executor, func()) {
				servers, _ := executor.ParseMCPServers(node)
				env, catalogue := executor.Environment{MCP: servers}, &skills.Catalogue{}
				g.Expect(servers.List(b.Context(), env)).To(Succeed())
				g.Expect(servers.AddTools(catalogue)).To(Succeed())
				spec, _ := executor.Parse(catalogue.Find("add"))
				return executor.New(spec, env), servers.Close
			}
			add, stop := open()
			for b.Loop() {
				if !shared {
					stop()
					add, stop = open()
				}
				g.Expect(run(add, object{"a": 1.0, "b": 2.0}).Error).To(BeNil())
			}
			stop()
			lines, err := os.ReadFile(starts)
			g.Expect(err).NotTo(HaveOccurred())
			b.ReportMetric(float64(bytes.Count(lines, []byte("\n"))), "starts")
		})
	}
}
