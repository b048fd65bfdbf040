package services_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// These specs hold for any model that calls tools, so none asks for the right answer.
var _ = DescribeTableSubtree("llama-server", func(api string) {
	var (
		baseURL string
		loaded  llamaModel
		suite   project
	)

	BeforeEach(func() {
		baseURL = addressOf("SKILLDRILL_TEST_LLAMA_URL")
		loaded, suite = loadedModel(baseURL), newProject()
	})

	It("has every case scored, with its tokens and the model that answered", func(ctx SpecContext) {
		run := suite.run(ctx, "--model", api, "--base-url", baseURL)

		Expect(run.exitCode).To(BeElementOf(0, 1))
		Expect(run.summary.Errors).To(BeZero())
		Expect(run.summary.Served).To(ConsistOf(loaded.ID))
		Expect(run.trials).To(HaveLen(3))
		Expect(run.trials).To(HaveEach(And(
			HaveField("Outcome", BeElementOf("correct", "wrong", "malformed")),
			HaveField("Served", loaded.ID),
			HaveField("Tokens.Input", BeNumerically(">", 0)),
			HaveField("Tokens.Output", BeNumerically(">", 0)),
		)))
		Expect(run.trials).To(ContainElement(HaveField("Fired", Not(BeEmpty()))), "no call was read")
	})

	DescribeTable("is offered the skills in other ways",
		func(ctx SpecContext, offer string) {
			run := suite.run(ctx, "--model", api, "--base-url", baseURL, "--offer", offer)

			Expect(run.trials).To(And(HaveLen(3), HaveEach(And(HaveField("Served", loaded.ID), HaveField("Tokens.Output", BeNumerically(">", 0))))))
			if run.summary.Errors > 0 { // a small model may talk until its limit
				Expect(run.stdout).To(ContainSubstring("cut off"))
			}
		},
		Entry("as a list", "list"),
		Entry("for a JSON answer", "json"),
	)

	It("answers a workflow's prompt, and its tokens count for the case", func(ctx SpecContext) {
		suite.write("manifest.yaml", `
name: answer
description: Answers a question.
output_schema: {type: object, required: [text], properties: {text: {type: string}}}
executor: {model: {prompt: "Answer in one word. ${input.question}"}}`)
		suite.write("answer.yaml", `
skill: answer
cases: [{input: {question: "What is the capital of France?"}, pass: 1/1, expect: {check: size(output.text) > 0}}]`)

		run := suite.run(ctx, "--model", api, "--base-url", baseURL, "--skills", "manifest.yaml", "--cases", "answer.yaml")

		Expect(run.exitCode).To(BeElementOf(0, 1))
		Expect(run.trials).To(ConsistOf(And(
			HaveField("Outcome", BeElementOf("correct", "wrong")),
			HaveField("Served", loaded.ID),
			HaveField("Tokens.Output", BeNumerically(">", 0)),
		)))
	})

	It("stops at once, and names the remedies, when the catalogue does not fit", func(ctx SpecContext) {
		suite.write("more.yaml", skillsOfWords(loaded.Meta.Context))

		run := suite.run(ctx, "--model", api, "--base-url", baseURL, "--skills", "skills.yaml", "--skills", "more.yaml", "--repeat", "100")

		Expect(run.exitCode).To(Equal(3))
		Expect(run.summary.Calls).To(BeNumerically("<=", run.summary.Planned/20))
		Expect(run.stdout).To(And(
			ContainSubstring("does not fit"),
			ContainSubstring("offer fewer skills with --skills"),
			ContainSubstring("shorten descriptions"),
			ContainSubstring("larger context"),
		))
	})
},
	Entry("by chat completions", "chat"),
	Entry("by the Responses API", "responses"),
)

type llamaModel struct {
	ID   string
	Meta struct {
		Context int `json:"n_ctx"`
	}
}

func loadedModel(baseURL string) llamaModel {
	response, err := http.Get(baseURL + "/models")
	Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	var list struct{ Data []llamaModel }
	Expect(json.NewDecoder(response.Body).Decode(&list)).To(Succeed())
	Expect(list.Data).To(ConsistOf(HaveField("Meta.Context", BeNumerically(">", 0))))
	return list.Data[0]
}

// skillsOfWords returns a skill list of more than so many words, and so of more than so many tokens.
func skillsOfWords(words int) string {
	const wordsEach = 100
	var list strings.Builder
	list.WriteString("skills:\n")
	for i := range words/wordsEach + 1 {
		fmt.Fprintf(&list, "  - {name: filler_%d, description: %s%d}\n", i, strings.Repeat("word ", wordsEach), i)
	}
	return list.String()
}
