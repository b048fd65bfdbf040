package hosts_test

import (
	"os"
	"os/exec"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

var _ = It("Claude Code drafts cases as the writer", func(ctx SpecContext) {
	p := newProject()
	p.write("cases.yaml", "[{input: hello, expect: no_skill}, {input: rain, not: refund}]")
	model := script(func(string, modelstub.Request) modelstub.Reply {
		return modelstub.Reply{Text: `["The kettle came broken"]`}
	}).serve(map[string][]modelstub.Request{})
	defer model.Close()

	command := exec.CommandContext(ctx, binary, "draft", "refund", "--count", "1", "--writer", allHosts()[0].target(),
		"--base-url", model.URL+"/v1", "--api-key-env", "KEY")
	command.Dir = p.dir
	command.Env = []string{"PATH=" + programs, "HOME=" + GinkgoT().TempDir(), "TMPDIR=" + p.temporary, "KEY=" + madeUpKey}

	Expect(command.CombinedOutput()).To(ContainSubstring("Added 1 model-labelled case"))
	Expect(os.ReadFile(filepath.Join(p.dir, "drafted.cases.yaml"))).To(
		ContainSubstring("input: \"The kettle came broken\"\n  expect: refund"))
})
