package services_test

import (
	"os/exec"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"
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

	added := int(gjson.GetBytes(printed, "added").Int())
	Expect(gjson.GetBytes(printed, "spent.tokens.output").Int()).To(BeNumerically(">", 0))
	Expect(gjson.GetBytes(printed, "questions").Array()).To(HaveLen(1))
	Expect(command.ProcessState.Success()).To(Equal(added > 0))
	Expect(suite.run(ctx, "--model", "builtin").trials).To(HaveLen(3 + added))
})
