package sdks_test

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

var _ = DescribeTable("import reads the spans of", func(ctx SpecContext, program string) {
	dir := GinkgoT().TempDir()
	Expect(os.CopyFS(dir, os.DirFS("../../examples/agents"))).To(Succeed())
	Expect(os.CopyFS(dir, os.DirFS("testdata/traces"))).To(Succeed())
	model := httptest.NewServer(modelstub.Model(func(r modelstub.Request) modelstub.Reply {
		if r.Results > 1 {
			return polite
		}
		return clerk(r)
	}))
	defer model.Close()
	programs := filepath.Join(os.Getenv("SKILLDRILL_TEST_SDKS"), "bin")
	start := func(name string, args ...string) {
		cmd := exec.CommandContext(ctx, name, args...)
		cmd.Dir, cmd.Stdin = dir, strings.NewReader("The kettle leaks, so send my money back. I am kim@example.com")
		cmd.Env = []string{
			"HOME=" + dir, "OPENAI_BASE_URL=" + model.URL + "/v1", "OPENAI_API_KEY=" + key,
			"OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=true",
		}
		printed, err := cmd.CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), "%s", printed)
	}
	start(filepath.Join(programs, "python3"), strings.Fields("traced.py "+program)...)

	for _, file := range []string{"otlp.jsonl", "console.json"} {
		start(binary, "import", file)

		written := filepath.Join(dir, "observed.cases.yaml")
		Expect(os.ReadFile(written)).To(And(
			MatchRegexp(`\n\n- input: "The kettle leaks, so send my money back. I am \[email\]"\n.*\n  expect: refund_order\n`),
			Not(MatchRegexp(`(?s)- input.*- input`))), file)
		Expect(os.Remove(written)).To(Succeed())
	}
},
	Entry("pydantic-ai", "pydantic-ai with_pydantic_ai.py"),
	Entry("openai-agents", "openai-agents with_openai_agents.py"),
)
