package schema_test

import (
	"encoding/json"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/internal/schema"
)

func verdictOf(differences []schema.Difference) string {
	verdict := "same"
	for _, d := range differences {
		if verdict = "compatible"; d.Breaking {
			return "breaks"
		}
	}
	return verdict
}

var _ = Describe("comparing two schemas", func() {
	DescribeTable("judges a change as an input and as an output", func(before, after, asInput, asOutput string) {
		Expect(verdictOf(schema.CompareInputs(json.RawMessage(before), json.RawMessage(after)))).To(Equal(asInput), "input")
		Expect(verdictOf(schema.CompareOutputs(json.RawMessage(before), json.RawMessage(after)))).To(Equal(asOutput), "output")
	},
		Entry("annotations and order", `{"type":["string","null"],"title":"a"}`, `{"examples":["x"],"type":["null","string"]}`, "same", "same"),
		Entry("an annotation in a choice", `{"anyOf":[{"type":"string"}]}`, `{"anyOf":[{"type":"string","description":"d"}]}`, "same", "same"),
		Entry("a field called title in a choice", `{"anyOf":[{"properties":{"title":{}}}]}`, `{"anyOf":[{"properties":{}}]}`, "breaks", "breaks"),
		Entry("a move into $defs", `{"items":{"type":"string"}}`, `{"items":{"$ref":"#/$defs/a"},"$defs":{"a":{"type":"string"}}}`, "same", "same"),
		Entry("a definition behind a choice", `{"not":{"$ref":"#/$defs/a"},"$defs":{"a":{"const":1}}}`, `{"not":{"$ref":"#/$defs/a"},"$defs":{"a":{"const":2}}}`, "breaks", "breaks"),
		Entry("an optional field", `{"properties":{}}`, `{"properties":{"a":{"type":"string"}}}`, "compatible", "compatible"),
		Entry("a field in a closed object", `{"additionalProperties":false}`, `{"additionalProperties":false,"properties":{"a":{}}}`, "compatible", "breaks"),
		Entry("a required field", `{"properties":{}}`, `{"properties":{"a":{}},"required":["a"]}`, "breaks", "compatible"),
		Entry("a required field with a default", `{"properties":{}}`, `{"properties":{"a":{"default":1}},"required":["a"]}`, "compatible", "compatible"),
		Entry("an invalid default", `{"properties":{}}`, `{"properties":{"a":{"default":1,"minimum":2}}}`, "breaks", "compatible"),
		Entry("another default", `{"properties":{"a":{"default":1}}}`, `{"properties":{"a":{"default":2}}}`, "breaks", "compatible"),
		Entry("no longer required", `{"properties":{"a":{}},"required":["a"]}`, `{"properties":{"a":{}}}`, "compatible", "breaks"),
		Entry("a removed field", `{"properties":{"a":{}}}`, `{"properties":{}}`, "breaks", "breaks"),
		Entry("closing an object", `{"properties":{}}`, `{"properties":{},"additionalProperties":false}`, "breaks", "compatible"),
		Entry("integer to number", `{"type":"integer"}`, `{"type":"number"}`, "compatible", "breaks"),
		Entry("a new enum value", `{"enum":["a"]}`, `{"enum":["a","b"]}`, "compatible", "breaks"),
		Entry("an exclusive bound", `{"minimum":1}`, `{"exclusiveMinimum":1}`, "breaks", "compatible"),
		Entry("a bound under allOf", `{"allOf":[{"maxLength":3},{"maxLength":9}]}`, `{"maxLength":4}`, "compatible", "breaks"),
		Entry("another pattern", `{"pattern":"a"}`, `{"pattern":"b"}`, "breaks", "breaks"),
		Entry("a format", `{}`, `{"format":"date"}`, "breaks", "compatible"),
		Entry("a schema where there was none", ``, `{"type":"string"}`, "breaks", "compatible"),
	)

	It("reports a change wherever a recursive definition is used", func() {
		tree := `{"properties":{"id":{"type":"TYPE"},"children":{"items":{"$ref":"#"}}}}`
		var paths []string
		for _, d := range schema.CompareOutputs([]byte(strings.Replace(tree, "TYPE", "string", 1)), []byte(strings.Replace(tree, "TYPE", "number", 1))) {
			paths = append(paths, strings.Join(d.Path, "/"))
		}
		Expect(paths).To(Equal([]string{"children/[]/children", "children/[]/id", "id"}))
	})
})
