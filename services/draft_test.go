package services_test

import (
	"encoding/json"
	"os/exec"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/advice/draft"
)

var _ = It("A small model on llama-server drafts, and what is kept runs as cases", func(ctx SpecContext) {
	baseURL, suite := addressOf("SKILLDRILL_TEST_LLAMA_URL"), newProject()
	suite.write("skilldrill.yaml", "skills: [skills.yaml]\ncases: [cases.yaml]\ntimeout: 3m\n"+
		"models: {small: {settings: {temperature: 0, max_tokens: 80}}}")
	suite.write("cases.yaml", "[{input: hi, expect: no_skill}, {input: bye, expect: no_skill}, {input: ok, not: track_order}]")
	path, err := binary()
	Expect(err).NotTo(HaveOccurred())
	command := exec.CommandContext(ctx, path, "draft", "track_order", "--count", "2", "--base-url", baseURL, "--format", "json")
	command.Dir, command.Stderr = string(suite), GinkgoWriter
	printed, _ := command.Output() // a reply of no use ends with 3
	GinkgoWriter.Println(string(printed))

	var result draft.Result
	Expect(json.Unmarshal(printed, &result)).To(Succeed())
	Expect(result.Spent.Tokens.Output).To(BeNumerically(">", 0))
	Expect(result.Questions).To(HaveLen(1))
	Expect(command.ProcessState.ExitCode() == 0).To(Equal(result.Added > 0))
	Expect(suite.run(ctx, "--model", "builtin").trials).To(HaveLen(3 + result.Added))
})
