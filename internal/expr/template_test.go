package expr_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/problem"
)

func line(number int) problem.Position { return problem.Position{Path: "flow.yaml", Line: number} }

// compileYAML takes paths that end in "note" as optional.
func compileYAML(text string) (*expr.Template, problem.List) {
	node, err := document.ParseYAML([]byte(text), line(1))
	if err != nil {
		return nil, problem.List{problem.New(line(1), "%v", err)}
	}
	_, names := fixture()
	return expr.CompileTemplate(node, names, func(path []string) bool { return path[len(path)-1] == "note" })
}

func template(text string) *expr.Template {
	GinkgoHelper()
	compiled, problems := compileYAML(text)
	Expect(problems).To(BeEmpty())
	return compiled
}

var _ = Describe("a template", func() {
	scope, names := fixture()

	DescribeTable("evaluates", func(text, want string) {
		value, err := template(text).Eval(scope)
		Expect(err).NotTo(HaveOccurred())
		Expect(string(jsonvalue.Encode(value))).To(Equal(want))
	},
		Entry("a lone expression to its own type", `{a: ["${n}", "${ items }"], b: "${n > 1}", c: 0x10}`, `{"a":[2,[3,1.5,2]],"b":true,"c":16}`),
		Entry("others to text", `${n}${text} ${rows[0]}`, `"2héllo {\"name\":\"b\",\"size\":2}"`),
		Entry("nested braces and quotes", `'${{"a": "}\"}"}.a}${r"\"}${"""}"}"""}'`, `"}\"}\\}\"}"`),
		Entry("an escaped opening", `$${n} costs $5, $$ or ${n}`, `"${n} costs $5, $$ or 2"`),
		Entry("values without scanning them", `<${clean.output.data.text}>`, `"<a ${n} b>"`),
		Entry("a long id unharmed", `${clean.output["data"].serial}`, `123456789012345678901234`),
		Entry("a path through null to null", `${nothing.a[0].b}`, `null`),
		Entry("a missing optional field to null", `["${stock.note}", "${stock.note == null}"]`, `[null,true]`),
	)

	DescribeTable("names the reference that fails", func(text, message string) {
		Expect(template(text).Eval(scope)).Error().To(MatchError(message))
	},
		Entry(nil, `a: ["${clean.output.dta.text}"]`, `clean.output.dta: no such field; did you mean "data"?`),
		Entry(nil, `Dear ${stock.note}`, "${stock.note} is null, and cannot be put into text"),
	)

	It("names what the scope lacks", func() {
		Expect(template("${n.a}").Eval(nil)).Error().To(MatchError("n has no value"))
	})

	It("reports every mistake on its line, and keeps the sound references", func() {
		compiled, problems := compileYAML("a: ${totl} ${n}\nb: ${n\nc: ${rows[0].name}")
		Expect(problems).To(HaveExactElements(
			problem.New(line(1), `${totl}: unknown name "totl"; did you mean "total"?`),
			problem.New(line(2), `"${n" has no closing brace; write $${ for a literal ${`),
		))
		Expect(compiled.References()).To(Equal([]expr.Reference{
			{Path: []string{"n"}, At: line(1)}, {Path: []string{"rows", "0", "name"}, At: line(3)},
		}))
		Expect(compiled.Eval(scope)).Error().To(HaveOccurred())
	})

	DescribeTable("tells what its text shows", func(text, typeName string, path ...string) {
		field := template("key: " + text).Field("key")
		Expect(field.Type()).To(Equal(typeName))
		Expect(field.Path()).To(HaveExactElements(path))
		Expect(field.Field("other")).To(BeNil())
	},
		Entry(nil, "3", "integer"),
		Entry(nil, "[]", "array"),
		Entry(nil, "{}", "object"),
		Entry(nil, "${n} items", "string"),
		Entry(nil, "${n + 1}", ""),
		Entry(nil, "${rows[1].name}", "", "rows", "1", "name"),
	)

	It("escapes values, but not its own text", func() {
		trustText := func(ref expr.Reference, text string) string {
			if slices.Equal(ref.Path, []string{"text"}) {
				return text
			}
			return url.PathEscape(text)
		}
		Expect(template(`["a b/${text}/${text + '/'}", "${'/'}", "${n}"]`).EvalEscaped(scope, trustText)).
			To(Equal([]any{"a b/héllo/h%C3%A9llo%2F", "%2F", 2.0}))
	})

	It("gives a fresh tree each time", func() {
		compiled := template("a: 1")
		first, err := compiled.Eval(scope)
		Expect(err).NotTo(HaveOccurred())
		clear(first.(map[string]any))
		Expect(compiled.Eval(scope)).To(HaveKey("a"))
	})

	It("gives back any text whose openings are escaped", func() {
		for i := range 500 {
			text := rapid.StringMatching(`[${}'"\\n ]{0,12}`).Example(int(GinkgoRandomSeed()) + i)
			node := &document.Node{Kind: document.String, Text: strings.ReplaceAll(text, "${", "$${")}
			compiled, problems := expr.CompileTemplate(node, names, nil)
			Expect(problems).To(BeEmpty())
			Expect(compiled.Eval(scope)).To(Equal(text))
		}
	})
})

func BenchmarkTemplate(b *testing.B) {
	scope, _ := fixture()
	for name, text := range map[string]string{
		"path":      `{content: "${clean.output.data.text}", limit: 5}`,
		"text":      `${count} orders, ${total} in all`,
		"operators": `${count > 0 || price == 0}`,
		"function":  `${math.abs(price - total / count) <= 0.01}`,
		"loop":      `${rows.filter(r, r.size > 1).map(r, r.name)}`,
	} {
		compiled, problems := compileYAML(text)
		if len(problems) > 0 {
			b.Fatal(problems)
		}
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := compiled.Eval(scope); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
