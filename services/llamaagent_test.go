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
		"--id", "track", "--timeout", "5m")

	Expect(run.trials).To(ConsistOf(And(
		HaveField("Outcome", BeElementOf("correct", "wrong")), HaveField("Served", loadedModel(baseURL).ID),
		HaveField("Fired", Not(BeEmpty())), HaveField("Tokens.Output", BeNumerically(">", 0)),
	)))
})
