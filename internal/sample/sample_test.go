package sample_test

import (
	"encoding/json"
	"fmt"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/sample"
	"github.com/skilldrill/skilldrill/internal/schema"
)

func TestSample(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "sample")
}

type object = map[string]any

// satisfiable draws a schema that has an instance, and puts what it refers to in defs.
func satisfiable(t *rapid.T, depth int, defs object) object {
	number := func(low, high int) int { return rapid.IntRange(low, high).Draw(t, "number") }
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }
	low, size := number(-1000, 1000), number(0, 40)
	switch number(0, 6+min(depth, 1)*6) {
	case 0:
		step := number(1, 7)
		return object{"type": "integer", pick("minimum", "exclusiveMinimum"): low, pick("maximum", "exclusiveMaximum"): low + step + 1 + size, "multipleOf": step}
	case 1:
		return object{"type": "number", "exclusiveMinimum": float64(low) / 100, "exclusiveMaximum": float64(low+1+size) / 100}
	case 2:
		return object{"type": "string", "minLength": size, "maxLength": size + number(0, 3), "examples": []any{pick("", "short", "a rather longer example")}}
	case 3:
		return object{"type": "string", "format": pick("date", "date-time", "time", "duration", "email", "hostname", "ipv4", "ipv6", "uri", "uri-reference", "iri", "uuid", "json-pointer", "regex")}
	case 4:
		return object{"type": "string", "pattern": pick(`^[A-Z]{2}-\d+$`, `^(ab|c)+$`, `^\p{Han}+$`, `id`, `^\S+@\S+$`), "minLength": size}
	case 5:
		return object{"type": "integer", "enum": []any{"x", low, low + 1}, "default": pick("x", "y"), "not": object{"const": low}}
	case 6:
		return object{"type": "array", "uniqueItems": true, "minItems": size, "items": object{"type": pick("string", "integer")}}
	case 7:
		return object{"type": "array", "minItems": size % 4, "maxItems": size%4 + number(0, 2), "items": satisfiable(t, depth-1, defs)}
	case 8:
		return object{"anyOf": []any{false, satisfiable(t, depth-1, defs)}}
	case 9:
		target := satisfiable(t, depth-1, defs)
		name := fmt.Sprint("d", len(defs))
		defs[name] = target
		return object{"$ref": "#/$defs/" + name}
	case 10:
		return object{"allOf": []any{object{"properties": object{"a": satisfiable(t, depth-1, defs)}}, object{"required": []any{"a", "b"}}}}
	default:
		properties := object{"a": satisfiable(t, depth-1, defs), "b": satisfiable(t, depth-1, defs), "c": false}
		return object{"type": "object", "properties": properties, "required": []any{pick("a", "b")}, "additionalProperties": false}
	}
}

var _ = Describe("a instance of a schema", func() {
	DescribeTable("is",
		func(written, instance string) {
			Expect(jsonvalue.Encode(sample.Of(json.RawMessage(written)))).To(MatchJSON(instance))
		},
		Entry("an empty object with no schema", ``, `{}`),
		Entry("the first valid example", `{"type":"integer","examples":["x",7],"default":3}`, `7`),
		Entry("the default", `{"enum":["a","b"],"default":"b"}`, `"b"`),
		Entry("a constant, null too", `{"const":null}`, `null`),
		Entry("full, not null or empty", `{"properties":{"n":{"type":["null","number"]},"l":{"items":{"type":"boolean"}}}}`, `{"n":1,"l":[true]}`),
		Entry("a multiple of a fraction", `{"minimum":0.25,"maximum":0.35,"multipleOf":0.1}`, `0.3`),
		Entry("a tuple", `{"prefixItems":[{"const":1},{"const":2}],"items":false}`, `[1,2]`),
		Entry("in one branch only", `{"oneOf":[{"type":"integer"},{"type":"integer","maximum":3}]}`, `4`),
		Entry("what a condition asks for", `{"properties":{"a":{"const":1}},"if":{"required":["a"]},"then":{"required":["b"]}}`, `{"a":1,"b":"sample"}`),
		Entry("finite for a tree", `{"type":"object","properties":{"kids":{"items":{"$ref":"#"}}}}`, `{"kids":[{"kids":[{}]}]}`),
		Entry("a best try where nothing is valid", `{"type":"integer","minimum":2,"maximum":1}`, `1`),
		Entry("a best try for a reference to itself", `{"$ref":"#"}`, `{}`),
	)

	It("is valid, and the same each time", func() {
		rapid.Check(GinkgoT(), func(t *rapid.T) {
			g, defs := NewWithT(t), object{}
			root := satisfiable(t, 3, defs)
			root["$defs"] = defs
			written := jsonvalue.Encode(root)
			compiled, err := schema.Compile(written)
			g.Expect(err).NotTo(HaveOccurred())
			instance := sample.Of(written)
			g.Expect(compiled.Validate(instance)).To(BeEmpty(), "%s", written)
			g.Expect(sample.Of(written)).To(Equal(instance))
		})
	})
})
