package document_test

import (
	"encoding/json"
	"errors"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// values generates JSON values nested at most depth levels, with text drawn from text.
func values(text *rapid.Generator[string], depth int) *rapid.Generator[any] {
	kinds := []*rapid.Generator[any]{rapid.Just[any](nil), rapid.Bool().AsAny(), rapid.Int64().AsAny(), rapid.Float64Range(-1e30, 1e30).AsAny(), text.AsAny()}
	if depth > 0 {
		inner := values(text, depth-1)
		kinds = append(kinds, rapid.SliceOfN(inner, 0, 4).AsAny(), rapid.MapOfN(text, inner, 0, 4).AsAny())
	}
	return rapid.OneOf(kinds...)
}

// forAll checks a property on inputs that follow from Ginkgo's seed, so that --seed repeats a failure.
func forAll[T any](inputs *rapid.Generator[T], property func(T)) {
	for i := range 500 {
		property(inputs.Example(int(GinkgoRandomSeed()) + i))
	}
}

var _ = Describe("any document", func() {
	DescribeTable("written as JSON comes back unchanged", func(with parser, text *rapid.Generator[string]) {
		forAll(values(text, 3).Filter(func(value any) bool { return value != nil }), func(value any) {
			compact, err := json.Marshal(value)
			Expect(err).NotTo(HaveOccurred())
			indented, err := json.MarshalIndent(value, "", "  ")
			Expect(err).NotTo(HaveOccurred())
			node, err := parse(with, string(indented))
			Expect(err).NotTo(HaveOccurred(), "%s", indented)
			Expect(string(node.JSON())).To(Equal(string(compact)))
		})
	},
		Entry("through the JSON reader", document.ParseJSON, rapid.String()),
		Entry("through the YAML reader", document.ParseYAML, rapid.StringMatching(`[ -~é订单\n]{0,12}`)),
	)

	DescribeTable("however garbled gives valid JSON or a problem with a line", func(with parser) {
		pieces := rapid.SampledFrom([]string{
			"{", "}", "[", "]", ",", ": ", "- ", "\n", " ", `"`, `"a"`, `\`, "1", "1e", "null", "&a ", "*a", "<<", "!!bool ", "!!int ", "|", "#", "---\n", "?",
		})
		forAll(rapid.SliceOfN(pieces, 0, 12), func(drawn []string) {
			text := strings.Join(drawn, "")
			node, err := parse(with, text)
			if err == nil {
				Expect(json.Valid(node.JSON())).To(BeTrue(), "%q", text)
				return
			}
			found, _ := errors.AsType[problem.Problem](err)
			Expect(found.At.Line).To(BeNumerically(">=", 1), "%q", text)
		})
	},
		Entry("as JSON", document.ParseJSON), Entry("as YAML", document.ParseYAML),
	)
})
