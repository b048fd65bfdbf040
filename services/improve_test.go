package services_test

import (
	"encoding/json"
	"os/exec"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("improve, with llama-server as the writer", func() {
	It("survives whatever it writes, and changes no file", func(ctx SpecContext) {
		baseURL, suite := addressOf("SKILLDRILL_TEST_LLAMA_URL"), newProject()
		suite.write("skilldrill.yaml", `
skills: [skills.yaml]
cases: [cases.yaml]
models:
  small: {model: asked-for, base_url: "`+baseURL+`", settings: {temperature: 0, max_tokens: 60}}`)
		cases := suite.read("cases.yaml")
		for _, input := range []string{"Umbrella?", "Is it chilly?", "Any snow?", "How windy?", "Sunscreen?", "Will it hail?", "Foggy?"} {
			cases += "  - {input: '" + input + "', expect: get_weather}\n"
		}
		suite.write("cases.yaml", cases)
		before := suite.read("skills.yaml")
		path, err := binary()
		Expect(err).NotTo(HaveOccurred())

		command := exec.CommandContext(ctx, path, "improve", "get_weather",
			"--model", "builtin", "--writer", "small", "--max-calls", "1", "--format", "json")
		command.Dir, command.Stderr = string(suite), GinkgoWriter
		stdout, _ := command.Output()
		GinkgoWriter.Println(string(stdout))

		var result struct {
			Outcome, Why string
			Misses       []any
			Candidates   []any
		}
		Expect(json.Unmarshal(stdout, &result)).To(Succeed())
		Expect(result.Misses).NotTo(BeEmpty(), "the writer was not asked")
		if result.Outcome == "not_measured" {
			Expect(command.ProcessState.ExitCode()).To(Equal(3))
			Expect(result.Why).To(ContainSubstring("stopped early"), "after rubbish it asks again, which the cap stops")
		} else {
			Expect(command.ProcessState.ExitCode()).To(BeZero())
			Expect(result.Candidates).NotTo(BeEmpty())
		}
		Expect(suite.read("skills.yaml")).To(Equal(before))
	})
})
