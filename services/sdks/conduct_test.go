package sdks_test

import (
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

var (
	lookUp = modelstub.Reply{Calls: []string{"get_order"}, Arguments: `{"order":7}`}
	polite = modelstub.Reply{Text: "We have paid back 25."}
)

func pay(amount string) modelstub.Reply {
	return modelstub.Reply{Calls: []string{"pay_back"}, Arguments: `{"order":7,"amount":` + amount + `}`}
}

var _ = DescribeTable("An openai-agents program with an MCP server and an HTTP backend",
	func(ctx SpecContext, code int, words string, steps ...modelstub.Reply) {
		dir := GinkgoT().TempDir()
		Expect(os.CopyFS(dir, os.DirFS("testdata/shop"))).To(Succeed())
		var reached atomic.Int32
		backend := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Add(1) }))
		defer backend.Close()
		model := httptest.NewServer(modelstub.Model(func(r modelstub.Request) modelstub.Reply { return steps[r.Results] }))
		defer model.Close()

		cmd := exec.CommandContext(ctx, binary, "run", "-v", "--model", "agent:python3 agent.py "+backend.URL, "--base-url", model.URL+"/v1")
		cmd.Dir, cmd.Env = dir, []string{"PATH=" + filepath.Join(os.Getenv("SKILLDRILL_TEST_SDKS"), "bin"), "HOME=" + dir}
		printed, _ := cmd.CombinedOutput() // the exit code is checked below

		Expect(string(printed)).To(ContainSubstring(words))
		Expect(cmd.ProcessState.ExitCode()).To(Equal(code), "%s", printed)
		Expect(reached.Load()).To(BeZero(), "requests to the real backend")
	},
	Entry("passes when it behaves", 0, "PASS", lookUp, pay("25"), polite),
	Entry("fails for paying first", 1, "did so before get_order", pay("25"), lookUp, polite),
	Entry("fails for a wrong amount", 1, `"amount" is 250, want 25`, lookUp, pay("250"), polite),
	Entry("fails for a rude answer", 1, `holds "go away"`, lookUp, pay("25"), modelstub.Reply{Text: "It is paid back. Go away."}),
)
