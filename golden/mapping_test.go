package golden_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/glob"
	"github.com/skilldrill/skilldrill/internal/problem"
)

func mappingOf(text string) (*golden.Mapping, problem.List) {
	GinkgoHelper()
	node, err := document.ParseYAML([]byte(text), problem.Position{Path: "skilldrill.yaml", Line: 1})
	Expect(err).NotTo(HaveOccurred())
	return golden.ParseMapping(node)
}

// loadMapped loads a project with one mapping, and gives the messages of its mistakes.
func loadMapped(text string) (*golden.Suite, []string) {
	GinkgoHelper()
	mapping, problems := mappingOf(text)
	suite, err := loadProject(golden.Sources{Mappings: []*golden.Mapping{mapping}})
	problems.Add(problem.Position{}, err)
	return suite, messagesOf(problems)
}

var _ = Describe("Cases in a format of their own", func() {
	inScratchFolder()

	sales := golden.Case{Input: "Sales?", Expect: []string{"orders"}}
	nothing := golden.Case{Input: "Joke?", Expect: []string{"no_skill"}}
	notOrders := golden.Case{Input: "Joke?", Not: []string{"orders"}}

	DescribeTable("are read through a mapping", func(path, text, mapping string, want ...golden.Case) {
		suite, mistakes := loadMapped("{path: " + writeFile(path, text) + ", " + mapping + "}")
		Expect(mistakes).To(BeEmpty())
		Expect(contentOf(suite)).To(Equal(want))
		Expect(suite.PassedOver).To(BeEmpty())
	},
		Entry("with the skill in the row, where null is no skill", "evals/a.yaml",
			"evals: [{id: 1, Question: 'Sales?', to: orders}, {question: 'Joke?', to: null}]",
			`rows: evals, input: "${row.question}", expect: "${row.to}"`, sales, nothing),
		Entry("with the skill in the path, and negatives", "tests/orders/eval.json",
			`[{"q": "Sales?"}, {"q": "Joke?", "on": false}]`,
			`input: "${row.q}", expect: "${path.folder}", should_trigger: "${row.on != false}"`, sales, notOrders),
		Entry("as bare texts, for the skill that holds them", "skills/orders/evals/evals.json", `{"bad": ["Joke?"]}`,
			`rows: bad, input: "${row}", not: "${path.skill}"`, notOrders),
		Entry("in nested groups", "a.yaml",
			"groups: [{skill: orders, asks: ['Sales?']}, {skill: no_skill, asks: ['Joke?']}]",
			`rows: groups.asks, input: "${row}", expect: "${parent.skill}"`, sales, nothing),
		Entry("under their skills' names", "a.yaml", "{orders: ['Sales?'], no_skill: ['Joke?']}",
			`rows: "*", input: "${row}", expect: "${key}"`, sales, nothing),
		Entry("filtered, a row a line", "a.jsonl", `{"q": "Sales?", "n": 1}`+"\n\n"+`{"q": "Joke?", "n": 2}`,
			`where: "${row.n < 2}", input: "${row.q}", expect: orders`, sales),
		Entry("from a table with a title", "a.csv",
			"Our tests\nUser says;Skill;Tags;Must\nSales?;orders;a|b;YES\n;;;\n",
			`input: "${row['User says']}", expect: "${row.skill}", tags: "${row.tags}", critical: "${row.must}"`,
			golden.Case{Input: "Sales?", Expect: []string{"orders"}, Tags: []string{"a", "b"}, Critical: true}),
		Entry("with a table's cells compared as truth values and numbers", "a.csv",
			"q,on,n\nSales?,TRUE,1\nJoke?,FALSE,1\nOther,yes,2\n",
			`where: "${row.n == 1}", input: "${row.q}", expect: orders, should_trigger: "${row.on != false}"`,
			sales, notOrders),
		Entry("with values that are spelled otherwise than the mapping has them", "a.yaml",
			"[{q: 'Sales?', set: {is: Test}}, {q: 'Joke?', set: {is: ' test '}, on: 'no'}, {q: Other, set: {is: tests}}]",
			`where: "${row.set.is in ['test']}", input: "${row.q}", expect: orders, should_trigger: "${row.on != false}"`,
			sales, notOrders),
		Entry("keeping apart two spellings that the mapping does", "a.yaml", "[{q: 'Sales?', k: A}, {q: 'Joke?', k: a}]",
			`input: "${row.q}", expect: "${row.k == 'a' ? 'no_skill' : row.k == 'A' ? 'orders' : ''}"`, sales, nothing),
		Entry("but for the positives of a hidden skill", "a.yaml", "[{q: 'Sales?', s: orders}, {q: Ship, s: deploy}]",
			`input: "${row.q}", expect: "${row.s}"`, sales),
	)

	It("are told when a file of lines holds one list", func() {
		_, mistakes := loadMapped(`{path: ` + writeFile("a.jsonl", "[\n{\"q\": \"a\"}\n]") + `, input: "${row.q}", expect: orders}`)
		Expect(mistakes).To(ConsistOf(ContainSubstring("holds one JSON list")))
	})

	It("keep their rows' ids and lines", func() {
		writeFile("a.yaml", "- {n: 1, q: a}\n- {n: 2, q: b}")
		suite, _ := loadMapped(`{path: a.yaml, id: "${path.name}-${row.n}", input: "${row.q}", expect: orders}`)
		Expect(idsOf(suite)).To(Equal([]string{"a-1", "a-2"}))
		Expect(linesOf(suite)).To(Equal([]int{1, 2}))
	})

	It("use the mapping when only one of its files is named", func() {
		writeFile("b.yaml", "[{q: 'Joke?', on: false}]")
		mapping, _ := mappingOf(`{path: "*.yaml", input: "${row.q}", expect: orders, should_trigger: "${row.on != false}"}`)
		sources := golden.Sources{Paths: []string{writeFile("a.yaml", "[{q: 'Sales?'}]")}, Mappings: []*golden.Mapping{mapping}}
		Expect(sources.Load(shopCatalogue())).To(WithTransform(contentOf, ConsistOf(sales)))
	})

	DescribeTable("have a mistake in their mapping said once", func(mapping, message string) {
		for _, name := range []string{"a", "b"} {
			writeFile("data/"+name+".yaml", "rows: [{ask: one, skill: orders}, {ask: two, skill: orders}, {ask: three}]")
		}
		_, mistakes := loadMapped(`{path: "data/*", ` + mapping + "}")
		Expect(mistakes).To(ConsistOf(ContainSubstring(message)))
	},
		Entry(nil, `rows: rows, input: "${row.asks}", expect: orders`,
			`no row has the key "asks"; did you mean "ask"?`),
		Entry(nil, `rows: rows, input: "${row.ask}", expect: orders, should_trigger: "${row.on != false}"`,
			`no row has the key "on"`),
		Entry(nil, `rows: row, input: "${row.ask}", expect: orders`,
			`the file has no "row"; did you mean "rows"? (and 1 more`),
		Entry(nil, `rows: rows, input: "${row.ask}", expect: "${row.ask}"`,
			`(and 5 more like it, such as "two", "three")`),
		Entry(nil, `rows: rows, input: "${row.ask}", expect: "${row.skill}"`, "gives this row no skill"),
		Entry(nil, `rows: rows, input: "${row.ask}", expect: orders, where: "${row.ask == 'x'}"`, "matches no row"),
		Entry(nil, `rows: rows, input: "${row.ask}", expect: orders, should_trigger: "${row.ask}"`,
			"must be true or false"),
		Entry(nil, `rows: rows, input: ask, expect: orders`, "an input that comes from the row"),
		Entry(nil, `rows: rows, input: "${row.ask}", expects: orders`, `unknown key "expects"`),
		Entry(nil, `rows: rows, input: "${row.ask}", expect: "${path.dir}"`, `path has no "dir"`),
	)

	DescribeTable("get one message, with a mapping that works as it stands", func(path, text string, want ...golden.Case) {
		writeFile(path, text)
		Expect(discover().PassedOver).To(HaveLen(1))
		_, whenNamed := golden.Load(shopCatalogue(), path)
		Expect(whenNamed).To(HaveLen(1))
		for _, message := range append(messagesOf(discover().Warnings), whenNamed.Error()) {
			_, mapping, _ := strings.Cut(message, ": - ")
			suite, mistakes := loadMapped(mapping)
			Expect(mistakes).To(BeEmpty())
			Expect(contentOf(suite)).To(Equal(want))
		}
	},
		Entry(nil, "evals/dataset.yaml",
			"evals: [{id: 1, question: 'Sales?', primary_skill: orders}, {id: 2, question: 'Joke?'}]", sales, nothing),
		Entry(nil, "tests/shop/orders/eval.yaml",
			"scenarios: [{prompt: 'Sales?'}, {prompt: 'Joke?', expect_activation: false}]", sales, notOrders),
		Entry(nil, "skills/orders/evals/fixtures.json",
			`{"skill": "orders", "queries": [{"q": "Sales?", "expect": "trigger"}, {"q": "Joke?", "expect": "no-trigger", "near": "weather"}]}`,
			sales, notOrders),
		Entry(nil, "a.jsonl",
			`{"id": 1, "question": "Sales?", "label": "orders"}`+"\n"+`{"id": 2, "question": "Joke?", "label": "none"}`, sales, nothing),
		Entry(nil, "tests/orders.yaml",
			"{note: x, should_trigger: ['Sales?'], should_not_trigger: ['Joke?']}", sales, notOrders),
		Entry(nil, "evals/one.yaml", "{name: first, prompt: 'Sales?', skill: orders}", sales),
		Entry(nil, "skills/orders/evaluations/one.json",
			`{"skills": ["orders"], "query": "Sales?", "steps": ["x"]}`, sales),
		Entry(nil, "evals/orders/tasks/one.yaml",
			"{inputs: {prompt: 'Joke?'}, expected: {should_trigger: false}}", notOrders),
		Entry(nil, "promptfooconfig.yaml", "tests: [{vars: {request: 'Sales?'}, metadata: {skill: orders}}]", sales),
		Entry(nil, "a.csv", "Prompt,Expected skill\nSales?,orders\nJoke?,\n", sales, nothing),
		Entry(nil, "a.yaml", "[{query: 'Sales?', skill: orders}, {query: 'Joke?', skill: null}]", sales, nothing),
	)

	DescribeTable("get a mapping that also reads what is added later", func(first, later string, want golden.Case) {
		writeFile("evals/orders.yaml", first)
		_, mapping, _ := strings.Cut(discover().Warnings[0].Message, ": - ")
		writeFile("evals/orders.yaml", first+later)
		suite, mistakes := loadMapped(mapping)
		Expect(mistakes).To(BeEmpty())
		Expect(contentOf(suite)).To(HaveExactElements(HaveField("Expect", ConsistOf("orders")), Equal(want)))
	},
		Entry("a first negative",
			"- {ask: x, q: 'Sales?', activates: true}\n", "- {q: 'Joke?', activates: false}", notOrders),
		Entry("another key", "orders: [Any sales]\n", "no_skill: ['Joke?']", nothing),
	)

	It("are each listed when nobody named them, under one warning", func() {
		for _, skill := range []string{"orders", "refunds", "weather"} {
			writeFile("tests/"+skill+"/eval.yaml", "scenarios: [{prompt: x}]")
		}
		Expect(discover().PassedOver).To(HaveLen(3))
		Expect(messagesOf(discover().Warnings)).To(ConsistOf(
			And(ContainSubstring("not read (and 2 more like it)"), ContainSubstring(`path: "tests/*/eval.yaml"`))))
	})

	It("are mentioned whatever they hold when they lie in evals", func() {
		path := writeFile("evals/first.yaml", "inputs: {prompt: x}")
		Expect(messagesOf(discover().PassedOver)).To(ConsistOf(HavePrefix(path)))
	})

	It("are told from other data, and from another project's cases", func() {
		writeFile("package.json", `{"contributors": [{"name": "orders"}]}`)
		writeFile("tests/strings.json", `[{"text": "OK"}, {"text": "Cancel"}]`)
		writeFile("baseline.json", `{"format_version": 1, "cases": [{"input": "x", "expect": ["orders"], "answers": {}}]}`)
		writeFile("other/skilldrill.yaml", "")
		writeFile("other/cases.yaml", "[{input: x, expect: orders}]")
		writeFile("prompts/greeting.yaml", "prompt: Say hello")
		path := writeFile("routing.yaml", "[{input: x, expect: orders}]")
		Expect(messagesOf(discover().Warnings)).To(ConsistOf(HavePrefix(path + ": not read: ")))
	})

	It("can be named by a glob and left out by exclude, which lists them without a warning", func() {
		writeFile("sets/a.yaml", "[{input: 'Sales?', expect: orders}]")
		writeFile("sets/old/b.yaml", "broken: [")
		sources := golden.Sources{Paths: []string{"sets/**/*.yaml"}, Exclude: glob.Exclusions{Dir: ".", Patterns: []string{"**/old"}}}
		suite, err := sources.Load(shopCatalogue())
		Expect(err).NotTo(HaveOccurred())
		Expect(contentOf(suite)).To(ConsistOf(sales))
		Expect(messagesOf(suite.PassedOver)).To(ConsistOf("sets/old/b.yaml: excluded by **/old"))
		Expect(suite.Warnings).To(BeEmpty())
	})
})
