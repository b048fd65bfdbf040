package executor_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/executor"
)

var _ = Describe("reading an executor", func() {
	It("gives nothing for a skill that declares none", func() {
		Expect(executor.Parse(skillWith("version: 1.0.0"))).To(BeNil())
	})

	It("names a workflow", func() {
		Expect(specOf("executor:", "  workflow: chart")).To(And(
			HaveField("Kind", executor.Workflow), HaveField("Workflow", "chart"), HaveField("At.Line", 4)))
	})

	It("lists the variables and secrets that it reads", func() {
		spec := httpSpec(`url: "${vars.B}/${vars.A}?k=${secret.Z}", headers: {X-Key: "${secret.Y}${secret.Z}"}`)
		Expect(spec.Vars()).To(Equal([]string{"A", "B"}))
		Expect(spec.Secrets()).To(Equal([]string{"Y", "Z"}))
	})

	DescribeTable("refuses, on its line,",
		func(declared, words string) {
			spec, problems := executor.Parse(skillWith("input_schema: {type: object, properties: {id: {type: string}}}", "executor:", "  "+declared))
			Expect(spec).To(BeNil())
			Expect(problems.Err()).To(ConsistOf(And(HaveField("At.Line", 5), HaveField("Message", ContainSubstring(words)))))
		},
		Entry("no kind", `{}`, "exactly one"),
		Entry("two kinds", `{function: f, workflow: w}`, "exactly one"),
		Entry("a misspelt kind", `htpp: {}`, "http"),
		Entry("an empty name", `function: ""`, "empty"),
		Entry("an empty transform", `transform:`, "empty"),
		Entry("an undeclared input field", `transform: "${input.idd}"`, "idd"),
		Entry("an empty command", `command: []`, "empty"),
		Entry("a command that needs a shell", `command: cat | wc`, "needs a shell"),
		Entry("an open quote", `command: cat 'a`, "not closed"),
		Entry("both run and go", `command: {run: cat, go: ./tool}`, "exactly one of run and go"),
		Entry("a misspelt key of a command", `command: {run: cat, netwrok: true}`, "network"),
		Entry("a host with no port", `command: {run: cat, network: [shop.test]}`, "host and port"),
		Entry("a variable written for a shell", `command: {run: cat, env: [A=1]}`, "NAME: value"),
		Entry("input in a variable", `python: {env: {A: "${input.id}"}}`, "input"),
		Entry("a secret in a path", `python: {read: ["${secret.K}"]}`, "secret"),
		Entry("a secret in a prompt", `model: {prompt: "${secret.K}"}`, "secret"),
		Entry("a summary of an undeclared field", `model: {summarize: [notes]}`, "notes"),
		Entry("a top of zero", `model: {top: 0}`, "at least 1"),
		Entry("no url", `http: {method: GET}`, "needs a url"),
		Entry("a url of another scheme", `http: {url: "ftp://shop.test/x"}`, "http://"),
		Entry("input as the url", `http: {url: "${input.id}"}`, "scheme or host"),
		Entry("input as the host", `http: {url: "https://${input.id}/x"}`, "scheme or host"),
		Entry("input as the end of the host", `http: {url: "https://shop.test${input.id}"}`, "scheme or host"),
		Entry("input straight after a variable", `http: {url: "${vars.B}${input.id}"}`, "scheme or host"),
		Entry("input inside a computed url", `http: {url: "${vars.B + '/' + input.id}"}`, "scheme or host"),
		Entry("a secret chosen by input", `http: {url: "${vars.B}", body: "${secret[input.id]}"}`, "one name"),
		Entry("a secret in the reply", `http: {url: "${vars.B}", reply: "${secret.K}"}`, "secret"),
		Entry("an unknown method", `http: {url: "${vars.B}", method: PSOT}`, "POST"),
		Entry("a GET with a body", `http: {url: "${vars.B}", method: get, body: {}}`, "no body"),
		Entry("a query that is a list", `http: {url: "${vars.B}", query: [a]}`, "must be a map"),
		Entry("a Host header", `http: {url: "${vars.B}", headers: {host: x}}`, "cannot be set"),
		Entry("a header name with a space", `http: {url: "${vars.B}", headers: {"a b": x}}`, "name of a header"),
		Entry("a url under hosts", `http: {url: "${vars.B}", hosts: ["https://shop.test"]}`, "not a host"),
		Entry("a broken condition", `http: {url: "${vars.B}", error_when: "bdy.ok"}`, "error_when"),
	)
})
