package schema_test

import (
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/schema"
)

const orderSchema = `{
	"type": "object", "required": ["id", "channel"],
	"allOf": [{"properties": {"note": {"type": ["string", "null"]}}}],
	"properties": {
		"id": {"type": "integer", "minimum": 1},
		"channel": {"enum": ["all", "app"], "default": "all"},
		"coupon": {"type": "string", "default": null},
		"lines": {"type": "array", "items": {"$ref": "#/$defs/line"}},
		"payer": {"anyOf": [{"type": "object", "properties": {"card": {"sensitive": true}}}, {"type": "null"}]},
		"extra": {}},
	"$defs": {"line": {"type": "object", "properties": {
		"count": {"type": "number", "default": 1}, "parts": {"type": "array", "items": {"$ref": "#/$defs/line"}}}}}}`

func shapeOf(text string) *schema.Shape { return schema.ShapeOf(json.RawMessage(text)) }

func jsonValue(text string) any {
	GinkgoHelper()
	value, err := jsonvalue.Decode([]byte(text))
	Expect(err).NotTo(HaveOccurred())
	return value
}

// copiesWith checks what a method makes of a value, and that the value is left alone.
func copiesWith(method func(*schema.Shape, any) any) func(text, given, want string) {
	return func(text, given, want string) {
		value := jsonValue(given)
		Expect(jsonvalue.Encode(method(shapeOf(text), value))).To(MatchJSON(want))
		Expect(value).To(Equal(jsonValue(given)))
	}
}

var _ = Describe("a shape", func() {
	It("lists its fields, and those that must be given", func() {
		Expect(shapeOf(orderSchema).Fields()).To(Equal([]string{"channel", "coupon", "extra", "id", "lines", "note", "payer"}))
		Expect(shapeOf(orderSchema).Required()).To(Equal([]string{"id"}))
	})

	It("knows nothing without a schema", func() {
		shape, value := schema.ShapeOf(nil), jsonValue(`{"a": [null]}`)
		Expect(shape).To(BeNil())
		Expect([][]string{shape.Types(), shape.Fields(), shape.Required()}).To(HaveEach(BeNil()))
		Expect(shape.At([]string{"a", "0"})).To(BeNil())
		Expect(shape.Accepts([]string{"string"})).To(BeTrue())
		Expect([]any{shape.Fill(value), shape.Mask(value)}).To(HaveEach(value))
		Expect(shape.HasSensitive()).To(BeFalse())
	})

	DescribeTable("knows the types at a path", func(path string, types ...string) {
		shape, err := shapeOf(orderSchema).At(strings.Fields(path))
		Expect(err).NotTo(HaveOccurred())
		Expect(shape.Types()).To(HaveExactElements(types))
	},
		Entry("at the top", "", "object"),
		Entry("from an enum", "channel", "string"),
		Entry("through allOf", "note", "null", "string"),
		Entry("through a recursive reference", "lines 0 parts 12 count", "number"),
		Entry("of a choice", "payer", "null", "object"),
		Entry("but not inside a choice", "payer anything"),
		Entry("nor inside a free value", "extra a 0"),
	)

	DescribeTable("refuses a path that cannot exist", func(path, message string) {
		Expect(shapeOf(orderSchema).At(strings.Fields(path))).Error().To(MatchError(message))
	},
		Entry(nil, "chanel", `no field "chanel"; did you mean "channel"?`),
		Entry(nil, "lines 0 cont", `lines[0] has no field "cont"; did you mean "count"?`),
		Entry(nil, "lines count", `lines has no field "count" in a value of type array`),
		Entry(nil, "id 0", `id has no field "0" in a value of type integer`),
	)

	DescribeTable("accepts types that could be valid", func(text, types string, want bool) {
		Expect(shapeOf(text).Accepts(strings.Fields(types))).To(Equal(want))
	},
		Entry(nil, `{"type": "integer"}`, "number", true),
		Entry(nil, `{"type": "number"}`, "integer string", true),
		Entry(nil, `{"type": "number"}`, "null", true),
		Entry(nil, `{"type": "number"}`, "", true),
		Entry(nil, `{"type": ["number", "null"]}`, "string null", false),
		Entry(nil, `{"oneOf": [{"type": "number"}, {"minLength": 1}]}`, "string", true),
		Entry(nil, `{"$ref": "#n", "$defs": {"n": {"$anchor": "n", "const": 1}}}`, "string", false),
		Entry(nil, `{"$ref": "#"}`, "string", true),
	)

	DescribeTable("fills", copiesWith((*schema.Shape).Fill),
		Entry("defaults at every depth", orderSchema, `{"lines": [{"parts": [{}]}], "other": 1}`,
			`{"channel": "all", "lines": [{"count": 1, "parts": [{"count": 1}]}], "other": 1}`),
		Entry("and drops only the nulls that mean not given", orderSchema,
			`{"id": null, "coupon": null, "note": null, "payer": null, "other": null, "lines": [{"count": null}]}`,
			`{"id": null, "channel": "all", "note": null, "payer": null, "other": null, "lines": [{"count": 1}]}`),
		Entry("a recursive default once", `{"properties": {"a": {"default": 1}, "next": {"$ref": "#", "default": {}}}}`, `{}`, `{"a": 1, "next": {"a": 1}}`),
		Entry("nothing from a branch", `{"anyOf": [{"properties": {"a": {"default": 1}}}, {}]}`, `{}`, `{}`),
	)

	DescribeTable("keeps", copiesWith(func(shape *schema.Shape, value any) any {
		filled := shape.Fill(value)
		shape.Prune(filled)
		return filled
	}),
		Entry("declared fields only", orderSchema, `{"note": "n", "debug": 1, "lines": [{"debug": 1}], "extra": {"a": 1}, "payer": {"b": 1}}`,
			`{"note": "n", "channel": "all", "lines": [{"count": 1}], "extra": {"a": 1}, "payer": {"b": 1}}`),
		Entry("more when more are allowed", `{"properties": {}, "additionalProperties": {"properties": {"a": {}}}}`, `{"x": {"a": 1, "b": 2}}`, `{"x": {"a": 1}}`),
		Entry("more when there are patterns", `{"properties": {}, "patternProperties": {"^a": {}}}`, `{"b": 1}`, `{"b": 1}`),
		Entry("what a branch declares or requires", `{"properties": {}, "oneOf": [{"properties": {"a": {}}}, {"required": ["b"]}]}`,
			`{"a": 1, "b": 2, "c": 3}`, `{"a": 1, "b": 2}`),
		Entry("all beside a reference it cannot follow", `{"properties": {}, "$ref": "other.json"}`, `{"a": 1}`, `{"a": 1}`),
		Entry("each place of a tuple by its own schema", `{"prefixItems": [{}], "items": {"properties": {}}}`, `[{"a": 1}, {"a": 1}]`, `[{"a": 1}, {}]`),
	)

	DescribeTable("finds and masks what is sensitive", func(text, given, masked string) {
		copiesWith((*schema.Shape).Mask)(text, given, masked)
		Expect(shapeOf(text).HasSensitive()).To(Equal(masked != given))
	},
		Entry("in a branch", orderSchema, `{"id": 1, "payer": {"card": {"b": [7], "a": "x"}}}`, `{"id": 1, "payer": {"card": "***"}}`),
		Entry("in a list", `{"items": {"format": "password"}}`, `["x", null]`, `["***", null]`),
		Entry("by pattern", `{"patternProperties": {"key$": {"writeOnly": true}}}`, `{"api_key": "x", "a": 1}`, `{"api_key": "***", "a": 1}`),
		Entry("at any depth", `{"properties": {"next": {"$ref": "#"}, "pin": {"x-sensitive": true}}}`,
			`{"next": {"next": {"pin": 1}}}`, `{"next": {"next": {"pin": "***"}}}`),
		Entry("and nothing else", `{"properties": {"sensitive": {"sensitive": false}}}`, `{"sensitive": 1}`, `{"sensitive": 1}`),
	)

	It("does not let a misspelt mark pass", func() {
		node, err := document.ParseYAML([]byte("{sensitive: true, items: {sensitve: true}}"), problem.Position{Line: 1})
		Expect(err).NotTo(HaveOccurred())
		Expect(schema.Misspelt(node)).To(ConsistOf(MatchError(ContainSubstring(`"sensitve"; did you mean "sensitive"?`))))
	})
})

func BenchmarkShape(b *testing.B) {
	shape := shapeOf(orderSchema)
	compiled, err := schema.Compile(json.RawMessage(orderSchema))
	if err != nil {
		b.Fatal(err)
	}
	value := map[string]any{"id": 7.0, "channel": "app", "lines": []any{map[string]any{"count": 2.0}}}
	for name, work := range map[string]func(){
		"Fill":     func() { shape.Fill(value) },
		"Prune":    func() { shape.Prune(shape.Fill(value)) },
		"Validate": func() { compiled.Validate(value) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				work()
			}
		})
	}
}
