package skills_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/skills"
)

var _ = Describe("imported tools", func() {
	// No JSON Schema has the type "dict", so this loads only if it is left alone.
	const parameters = `{"type":"dict","properties":{"z":{"default":1.50},"a":{}}}`
	const function = `"name": "car.rental", "description": " Rents\na car. ", "strict": false, "parameters": ` + parameters

	DescribeTable("are unaltered from OpenAI's format", func(content string) {
		Expect(loadQuietly(files{"api.json": content}).Find("car.rental").Listing).To(Equal(skills.Listing{
			Name: "car.rental", Description: " Rents\na car. ", Strict: new(false), InputSchema: []byte(parameters),
		}))
	},
		Entry("nested", `[{"type": "function", "function": {`+function+`}}]`),
		Entry("flat", `[{"type": "function", `+function+`}]`),
		Entry("flat with no type", `[{`+function+`}]`),
		Entry("in a request", `{"model": "m", "tools": [{"type": "function", "function": {`+function+`}}]}`),
		Entry("alone", `{"type": "function", "function": {`+function+`}}`),
	)

	const listed = `{"tools": [{"name": "read", "description": "Reads.", "inputSchema": ` + parameters +
		`, "outputSchema": {"type": "object"}, "annotations": {"readOnlyHint": true, "destructiveHint": false}}]}`

	DescribeTable("keep an MCP server's schemas and hints", func(content string) {
		skill := loadQuietly(files{"api.json": content}).Find("read")
		Expect(string(skill.InputSchema)).To(Equal(parameters))
		Expect(skill.Manifest.OutputSchema).To(MatchJSON(`{"type": "object"}`))
		Expect(skill.Manifest.Annotations).To(Equal(&skills.Annotations{ReadOnly: new(true), Destructive: new(false)}))
	},
		Entry("bare", listed),
		Entry("in a JSON-RPC result", `{"jsonrpc": "2.0", "id": 1, "result": `+listed+`}`),
	)

	DescribeTable("say what is missing", func(content, warning string) {
		catalogue := loadWithWarnings(files{"api.json": content})
		Expect(catalogue.Skills).To(HaveLen(1))
		Expect(catalogue.Warnings).To(ConsistOf(MatchError(ContainSubstring(warning))))
	},
		Entry("a provider's own tool", `[{"type": "web_search"}, {`+function+`}]`, `type "web_search" is skipped`),
		Entry("later pages", `{"tools": [{`+function+`}], "nextCursor": "2"}`, "one page"),
		Entry("a description", `[{"type": "function", "name": "a"}]`, `has no "description"`),
	)
})
