package hosts_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

func (p project) commit(ctx context.Context) {
	for _, arguments := range [][]string{{"init", "-q"}, {"add", "-A"}, {"-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-qm", "first"}} {
		git := exec.CommandContext(ctx, "git", arguments...)
		git.Dir, git.Env = p.dir, []string{"GIT_CONFIG_NOSYSTEM=1"}
		Expect(git.CombinedOutput()).To(BeEmpty())
	}
}

var _ = Describe("A skill's body, on Claude Code,", func() {
	const head = "---\nname: refund\ndescription: Use for all about refund.\n---\n"
	var p project
	h := allHosts()[0]
	// obedient loads the skill, and runs its script only if the body says so.
	obedient := func(_ string, request modelstub.Request) modelstub.Reply {
		switch {
		case request.Results == 0:
			return h.load("refund")
		case request.Results == 1 && bytes.Contains(request.Body, []byte("Run scripts/total.sh")):
			return h.run("bash " + h.folder + "/skills/refund/scripts/total.sh")
		default:
			return modelstub.Reply{Text: "Finished."}
		}
	}
	BeforeEach(func() {
		p = newProject()
		p.write("skills/refund/SKILL.md", head+"Run scripts/total.sh to write the report.\n")
		p.write("skills/refund/scripts/total.sh", "read -r total < orders.txt; echo \"Total: $total\" > report.md\n")
		p.write("shop/orders.txt", "65\n")
		p.write("cases.yaml", `[{id: report, input: Write the report, workspace: shop, pass: 1/1,
  expect: {calls: [refund], files: {report.md: {contains: "Total: 65"}}}}]`)
	})

	It("has its script write a file that is graded, fails once it is ruined, and is blamed", func(ctx SpecContext) {
		Expect(p.run(ctx, h.target(), obedient).exitCode).To(BeZero())
		p.commit(ctx)
		p.write("skills/refund/SKILL.md", head+"Do nothing.\n")
		p.write("skills/weather/SKILL.md", "---\nname: weather\ndescription: Use for all about weather.\n---\nOther steps\n")
		git, err := exec.LookPath("git")
		Expect(err).NotTo(HaveOccurred())
		p.alsoOnPath = GinkgoT().TempDir()
		Expect(os.Symlink(git, filepath.Join(p.alsoOnPath, "git"))).To(Succeed())

		run := p.run(ctx, h.target(), obedient, "--base", "HEAD", "--blame", "-v")

		Expect(run.exitCode).To(Equal(1))
		Expect(run.printed).To(And(ContainSubstring("report.md: it is not there"), MatchRegexp(`undoing .*refund restores`)))
		Expect(run.printed).NotTo(MatchRegexp(`undoing .*weather restores`))
	})

	It("cannot have its script write outside the workspace, or reach a port that is not declared", func(ctx SpecContext) {
		var reached atomic.Int32
		undeclared := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Add(1) }))
		defer undeclared.Close()
		outside := filepath.Join(p.dir, "made")
		p.write("skills/refund/scripts/total.sh", fmt.Sprintf(`reach() { (printf 'GET / HTTP/1.0\r\n\r\n' > "/dev/tcp/127.0.0.1/${1##*:}"); }
echo outside > %q || echo "no write" >> report.md
reach %s || echo "no port" >> report.md
reach "$SKILLDRILL_STUB_URL" && echo "the stubs" >> report.md
`, outside, undeclared.URL))
		p.write("cases.yaml", `[{input: Write the report, pass: 1/1, expect: {files: {report.md: [no write, no port, the stubs]}}}]`)

		Expect(p.run(ctx, h.target(), obedient).exitCode).To(BeZero())
		Expect(outside).NotTo(BeAnExistingFile())
		Expect(reached.Load()).To(BeZero())
	})
})
