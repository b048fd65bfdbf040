package services_test

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = It("A pydantic-ai program streams from llama-server through the gateway", func(ctx SpecContext) {
	baseURL, python := addressOf("SKILLDRILL_TEST_LLAMA_URL"), filepath.Join(addressOf("SKILLDRILL_TEST_SDKS"), "bin", "python3")
	suite := project(GinkgoT().TempDir())
	Expect(os.CopyFS(string(suite), os.DirFS("../examples/agents"))).To(Succeed())

	run := suite.run(ctx, "--model", "agent:"+python+" with_pydantic_ai.py --stream", "--base-url", baseURL,
		"--concurrency", "1", "--timeout", "5m")

	Expect(run.trials).To(And(HaveLen(3), HaveEach(HaveField("Served", loadedModel(baseURL).ID))))
	Expect(run.trials).To(ContainElement(And(
		HaveField("Fired", Not(BeEmpty())), HaveField("Tokens.Output", BeNumerically(">", 0)))), "no call was read")
	if run.summary.Errors > 0 { // a small model may talk until its limit
		Expect(run.stdout).To(ContainSubstring("cut off"))
	}
})
