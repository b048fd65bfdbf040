package schema_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/schema"
)

func parse(text string) *document.Node {
	GinkgoHelper()
	node, err := document.ParseYAML([]byte(text), problem.Position{Path: "f", Line: 1})
	Expect(err).NotTo(HaveOccurred())
	return node
}

var _ = Describe("Validate", func() {
	DescribeTable("lists what is wrong, sorted", func(written string, value any, want ...string) {
		compiled, err := schema.Compile(parse(written).JSON())
		Expect(err).NotTo(HaveOccurred())
		Expect(compiled.Validate(value)).To(HaveExactElements(want))
	},
		Entry("nothing, for any Go value that fits", "{items: {type: integer}}", []int16{1, 2}),
		Entry("each fault with its place", "{additionalProperties: {type: string}}", map[string]int{"b": 1, "a": 2},
			"/a: expected string, but got number", "/b: expected string, but got number"),
		Entry("unknown properties in a fixed order", "{additionalProperties: false}", json.RawMessage(`{"d":1,"b":1,"a":1,"c":1}`),
			"additionalProperties 'a', 'b', 'c', 'd' not allowed"),
		Entry("a format, under the draft that makes it optional", "{$schema: 'https://json-schema.org/draft/2020-12/schema', format: date}", "soon",
			"'soon' is not valid 'date'"),
		Entry("a difference too fine for a float", "{not: {const: 9007199254740992}}", json.RawMessage("9007199254740993")),
		Entry("a huge exponent", "{items: {minimum: 0}}", json.RawMessage("[1e9999999]"), "/0: number 1e9999999 is out of range"),
		Entry("NaN", "{minimum: 0}", math.NaN(), "not JSON: json: unsupported value: NaN"),
	)
})

var _ = Describe("Compile", func() {
	It("loads no file, even a valid schema", func() {
		path := filepath.Join(GinkgoT().TempDir(), "other.json")
		Expect(os.WriteFile(path, []byte("{}"), 0o644)).To(Succeed())
		Expect(schema.Compile(parse("$ref: file://" + path).JSON())).Error().To(MatchError(ContainSubstring("is not loaded")))
	})

	DescribeTable("refuses a broken schema, with one problem on the right line", func(written, want string) {
		compiled, problems := schema.CompileNode(parse(written), "input")
		Expect(compiled).To(BeNil())
		Expect(problems).To(ConsistOf(MatchError(HavePrefix(want))))
	},
		Entry(nil, "properties:\n  a b/c:\n    type: text", `f:3: input/properties/a%20b~1c/type: unknown type "text"`),
		Entry(nil, "type: object\nrequired: true", "f:2: input/required: expected array"),
		Entry(nil, "type: string\npattern: '('", "f:2: input/pattern: "),
		Entry(nil, "$ref: '#/$defs/absent'", "f:1: input: #/$defs/absent not found"),
		Entry(nil, "$ref: '#'", "f:1: input: infinite loop"),
		Entry(nil, "$ref: other.json", `f:1: input: "other.json" is outside this schema`),
	)

	It("refuses a huge number in the schema", func() {
		Expect(schema.Compile(json.RawMessage(`{"maximum": 1e9999999}`))).Error().To(MatchError(ContainSubstring("out of range")))
	})
})

var _ = Describe("Misspelt", func() {
	It("finds slips among keywords, and not among property names, data or extensions", func() {
		Expect(schema.Misspelt(parse("properties:\n  requird: {min_length: 1, default: {tpye: 1}, x-type: 1, unit: kg}"))).To(
			ConsistOf(MatchError(`f:2: unknown schema keyword "min_length"; did you mean "minLength"?`)))
	})
})
