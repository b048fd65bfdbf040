package services_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("A real embeddings model", func() {
	var suite project

	BeforeEach(func() {
		suite = newProject()
		suite.write("meanings.yaml", `
skills: [catalogue.yaml]
cases: [paraphrases.yaml]
models:
  minilm: {model: all-MiniLM-L6-v2, api: embeddings, base_url: "`+addressOf("SKILLDRILL_TEST_EMBEDDINGS_URL")+`"}`)
		suite.write("catalogue.yaml", `
skills:
  - {name: weather, description: Gives the forecast for a city.}
  - {name: flights, description: Books airline tickets.}
  - name: recipes
    description: Suggests dishes to cook.
    examples: ["What can I make with rice?", "A quick dinner idea, please", "How do I bake bread?"]`)
		suite.write("paraphrases.yaml", `
cases:
  - {input: "Will it be rainy or sunny tomorrow?", expect: weather}
  - {input: Reserve me a seat on a plane, expect: flights}
  - {input: Something tasty for lunch using pasta, expect: recipes}
  - {input: "Who painted the Mona Lisa?", expect: no_skill}`)
	})

	It("routes requests that share no word with their skill, which builtin cannot", func(ctx SpecContext) {
		run := suite.run(ctx, "--config", "meanings.yaml")

		Expect(run.exitCode).To(BeZero())
		Expect(run.trials).To(And(HaveLen(4), HaveEach(HaveField("Outcome", "correct"))))
		Expect(run.summary.Calls).To(Equal(3), "the probes, the catalogue and the inputs")
		Expect(suite.run(ctx, "--config", "meanings.yaml", "--model", "builtin").exitCode).To(Equal(1))
	})

	It("is known again by its probes, so its stored vectors are reused", func(ctx SpecContext) {
		first := suite.run(ctx, "--config", "meanings.yaml", "--cache", "vectors")
		again := suite.run(ctx, "--config", "meanings.yaml", "--cache", "vectors")

		Expect(again.exitCode).To(Equal(first.exitCode))
		Expect(again.summary.Calls).To(Equal(1))
		Expect(again.stdout).To(ContainSubstring("10 of 10 vectors were reused"))
	})
})
