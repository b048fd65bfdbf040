package document_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

type parser func([]byte, problem.Position) (*document.Node, error)

func parse(with parser, text string) (*document.Node, error) {
	return with([]byte(text), problem.Position{Path: "f", Line: 1})
}

func aliasBomb() string {
	text := "k0: &k0 [x]\n"
	for i := 1; i < 9; i++ {
		text += fmt.Sprintf("k%d: &k%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*k%d,", i-1), 9))
	}
	return text
}

var _ = Describe("parsing", func() {
	DescribeTable("turns YAML into JSON with keys in file order", func(text, want string) {
		node, err := parse(document.ParseYAML, text)
		Expect(err).NotTo(HaveOccurred())
		Expect(string(node.JSON())).To(Equal(want))
	},
		Entry("numbers", "{z: 1.10, a: .5, m: 0x10, n: .nan}", `{"z":1.10,"a":0.5,"m":16,"n":".nan"}`),
		Entry("words and dates", "[True, no, 2024-01-02, ~]", `[true,"no","2024-01-02",null]`),
		Entry("merged keys", "a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}", `{"a":{"x":1,"y":2},"b":{"y":3,"x":1}}`),
		Entry("anchors within anchors", "[&a [&b {c: [1]}, *b], *a, *b]", `[[{"c":[1]},{"c":[1]}],[{"c":[1]},{"c":[1]}],{"c":[1]}]`),
		Entry("an alias as a key", "a: &k b\n*k : 1", `{"a":"b","b":1}`),
		Entry("a value that belies its tag", "[!!bool maybe, !!int '[1]']", `["maybe","[1]"]`),
		Entry("a merge in another letter case", "{a: 1, <<: [{A: 2, b: 3}, {B: 4}]}", `{"a":1,"b":3}`),
		Entry("nothing", "# only a comment", "null"),
		Entry("a trailing separator", "a: 1\n---\n", `{"a":1}`),
	)

	It("counts no punctuation within a JSON text as a value", func() {
		Expect(document.CheckJSONSize([]byte(`"\"`+strings.Repeat(",", 4_000_001)+`"`), problem.Position{})).To(Succeed())
	})

	DescribeTable("counts lines from where the text starts", func(with parser) {
		node, err := with([]byte("{\"a\": [\n1,\n\n2]}"), problem.Position{Path: "f", Line: 10})
		Expect(err).NotTo(HaveOccurred())
		Expect(node.Get("A").Items[1].At.String()).To(Equal("f:13"))
	},
		Entry("YAML", document.ParseYAML), Entry("JSON", document.ParseJSON),
	)

	DescribeTable("refuses, with the line", func(with parser, text, want string) {
		Expect(parse(with, text)).Error().To(MatchError(MatchRegexp(want)))
	},
		Entry("bad YAML", document.ParseYAML, "a: 1\nb: c: d", "^f:2: not valid YAML"),
		Entry("a tab", document.ParseYAML, "a:\n\tb: 1", "^f:2: .*not tabs"),
		Entry("a no-break space", document.ParseYAML, "a:\u00a01\nb: 2", "^f:2: .*no-break space"),
		Entry("bad JSON", document.ParseJSON, "[\n1,\n]", "^f:3: not valid JSON.*remove the comma before it$"),
		Entry("a comment in JSON", document.ParseJSON, "// a\n[]", "^f:1: .*JSON has no comments$"),
		Entry("a repeated YAML key", document.ParseYAML, "a: 1\na: 2", `^f:2: key "a" is also given on line 1`),
		Entry("a repeated JSON key", document.ParseJSON, "{\"a\": 1,\n\"a\": 2}", `^f:2: key "a" is also given on line 1`),
		Entry("a second document", document.ParseYAML, "a: 1\n---\nb: 2", "^f:3: a second YAML document"),
		Entry("deep JSON", document.ParseJSON, strings.Repeat("[", 300)+strings.Repeat("]", 300), "^f:1: nested deeper"),
		Entry("an alias of itself", document.ParseYAML, "&a [*a]", "^f:1: nested deeper"),
		Entry("aliases that multiply a long text", document.ParseYAML, strings.Replace(aliasBomb(), "x", strings.Repeat("x", 10_000), 1), "64 MiB of text$"),
		Entry("aliases that multiply a long key", document.ParseYAML, strings.Replace(aliasBomb(), "x", "{? "+strings.Repeat("x", 10_000)+"}", 1), "64 MiB of text$"),
		Entry("a fence pasted from Markdown", document.ParseYAML, "```yaml\na: 1\n```", "^f:1: .*remove the lines of Markdown's"),
		Entry("too many YAML values", document.ParseYAML, strings.Repeat("- a: b\n", 1_000_001), "^f:1: .*limit of 2 million values"),
		Entry("too many JSON values", document.ParseJSON, "["+strings.Repeat("1,", 4_000_000)+"1]", "^f:1: .*limit of 4 million values"),
		Entry("too long a list", document.ParseJSON, "["+strings.Repeat("1,", 500_000)+"1]", "^f:1: a list has more than the limit of 500000"),
		Entry("aliases that multiply", document.ParseYAML, aliasBomb(), `^f:\d: aliases expand past`),
	)
})
