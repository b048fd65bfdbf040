package skills_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/skills"
)

var _ = Describe("a manifest", func() {
	const head = "name: a\ndescription: Does a.\n"

	It("is read in the nested spelling", func() {
		skill := loadQuietly(files{"a/manifest.yaml": head + `version: 1.2.0
examples: [How many orders?]
triggers: {keywords: [order totals], patterns: ['^total']}
input_schema: {type: object, required: [day]}
output_schema: {type: object}
validation_rules: {business: ["output.count > 0"]}
side_effects: [sends_mail]
auth: {scope: write}
runtime: {timeout_seconds: 1.5, retry_policy: safe_retry, max_retries: 2}
executor: {http: {url: "${vars.URL}"}}
`}).Find("a")
		Expect(skill.Listing).To(Equal(skills.Listing{
			Name: "a", Version: "1.2.0", Description: "Does a.", InputSchema: []byte(`{"type":"object","required":["day"]}`),
			Examples: []string{"How many orders?"}, Keywords: []string{"order totals"},
		}))
		manifest := skill.Manifest
		Expect(manifest.Input.Validate(map[string]any{})).To(ConsistOf(ContainSubstring("day")))
		Expect(manifest.Output.Validate("text")).To(HaveLen(1))
		Expect(manifest.BusinessRules).To(Equal([]string{"output.count > 0"}))
		Expect(manifest.SideEffects).To(Equal([]string{"sends_mail"}))
		Expect(manifest.Scope).To(Equal(skills.ScopeWrite))
		Expect(manifest.Runtime).To(Equal(skills.Runtime{Timeout: 1500 * time.Millisecond, RetryPolicy: skills.SafeRetry, MaxRetries: new(2)}))
		Expect(manifest.Patterns[0].MatchString("totals")).To(BeTrue())
		Expect(manifest.Executor.JSON()).To(MatchJSON(`{"http": {"url": "${vars.URL}"}}`))
	})

	It("is never retried and has no scope unless it says so", func() {
		manifest := loadQuietly(files{"a/manifest.json": `{"name": "a", "description": "Does a."}`}).Find("a").Manifest
		Expect(manifest.Runtime).To(Equal(skills.Runtime{RetryPolicy: skills.NoAutoRetry}))
		Expect(manifest.Scope).To(BeEmpty())
	})

	It("is read leniently in the flat spelling", func() {
		skill := loadQuietly(files{
			"a/manifest.yaml":   head + "owner: ops\ntriggers: [sum]\nside_effects: none\ntimeout_seconds: 10\nretryable: true\nmax_retries: 0\n",
			"a/execute.py":      "",
			"a/test_cases.json": `[{"name": "one", "description": "A case.", "input": {}}]`,
		}).Find("a")
		Expect(skill.Keywords).To(Equal([]string{"sum"}))
		Expect(skill.Manifest.SideEffects).To(BeEmpty())
		Expect(skill.Manifest.Runtime).To(Equal(skills.Runtime{Timeout: 10 * time.Second, RetryPolicy: skills.SafeRetry, MaxRetries: new(0)}))
		Expect(skill.Manifest.Script).To(Equal(&skills.Script{Language: "python", Entry: "execute.py"}))
	})

	It("is read leniently as a skill.yaml, whose maps become schemas", func() {
		skill := loadQuietly(files{"a/skill.yaml": head + `author: Ann
tags: [text]
inputs:
  content: {type: string, description: The text, required: true}
  max_length: {type: int, default: "2000"}
outputs:
  summary: string
execution: {language: python, entry: main.py, timeout: 30, allow_network: true}
`}).Find("a")
		Expect(string(skill.InputSchema)).To(Equal(`{"type":"object","properties":{"content":{"type":"string","description":"The text"},` +
			`"max_length":{"type":"integer","default":2000}},"required":["content"]}`))
		Expect(skill.Manifest.Output.Validate(map[string]any{"summary": 1})).To(ConsistOf(HavePrefix("/summary: ")))
		Expect(skill.Manifest.Author).To(Equal("Ann"))
		Expect(skill.Manifest.Runtime.Timeout).To(Equal(30 * time.Second))
		Expect(skill.Manifest.Script).To(Equal(&skills.Script{Language: "python", Entry: "main.py", AllowNetwork: true}))
	})

	It("warns of a misspelt key where unknown keys are allowed", func() {
		catalogue := loadWithWarnings(files{"a/manifest.yaml": head + "timeout_seconds: 1\nretryble: true\n"})
		Expect(catalogue.Warnings).To(ConsistOf(MatchError(`a/manifest.yaml:4: key "retryble" is ignored; did you mean "retryable"?`)))
	})

	DescribeTable("reports a mistake once, on its line, and keeps the skill", func(rest, problem string) {
		catalogue, problems := loadBroken(files{"a/manifest.yaml": "name: a\n" + rest})
		Expect(problems).To(ConsistOf(HavePrefix("a/manifest.yaml:" + problem)))
		Expect(catalogue.Names()).To(Equal([]string{"a"}))
	},
		Entry(nil, "version: 1.0.0", `1: skill "a" has no "description"`),
		Entry(nil, "descripton: x", `2: unknown key "descripton"; did you mean "description"?`),
		Entry(nil, "description: x\nversion: latest", `3: version "latest" is not a semantic version`),
		Entry(nil, "description: x\nauth: {scope: readonly}", `3: scope: unknown value "readonly"; did you mean "read_only"?`),
		Entry(nil, "description: x\nruntime: {retry_policy: safe}", `3: retry_policy: unknown value "safe"`),
		Entry(nil, "description: x\nruntime: {timeout_seconds: 0}", `3: timeout_seconds: "0" is not`),
		Entry(nil, "description: x\nruntime: {max_retries: -1}", `3: max_retries: "-1" is not`),
		Entry(nil, "description: x\nruntime: {}\nretryable: true", `4: unknown key "retryable"`),
		Entry(nil, "description: x\nexecutor: {}\nsteps: []", `4: unknown key "steps"`),
		Entry(nil, "description: x\nexecutor: http", "3: executor must be a map"),
		Entry(nil, "description: x\ntriggers: {patterns: ['(']}", "3: an item of patterns: error parsing regexp"),
		Entry(nil, "description: x\ninput_schema: object", "3: input_schema must be a JSON Schema"),
		Entry(nil, "description: x\noutput_schema:\n  properties:\n    n: {type: integr}", `5: output_schema/properties/n/type: unknown type "integr"; did you mean "integer"?`),
		Entry(nil, "description: x\ninput_schema:\n  requierd: [n]", `4: unknown schema keyword "requierd"; did you mean "required"?`),
		Entry(nil, "description: x\ninputs:\n  n: {type: strng}", `4: unknown type "strng"; did you mean "string"?`),
		Entry(nil, "description: a: b", "2: not valid YAML"),
	)
})
