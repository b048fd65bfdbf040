package golden_test

import (
	"encoding/json"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/golden"
)

const forecast = `skills: [orders, {name: forecast, description: Tells the weather., input_schema: {type: object, required: [city], properties: {
  city: {type: string}, unit: {enum: [c, f, k]}, day: {type: string, format: date}, days: {type: integer}, area: {type: object}, pin: {type: string, sensitive: true}}}}]`

func oneCase(fields string) golden.Case {
	GinkgoHelper()
	return mustLoad(writeFile("a.yaml", "- {input: hi, "+fields+"}")).Cases[0]
}

var _ = Describe("A richer case", func() {
	inScratchFolder()

	It("reads the same from YAML, JSON Lines and CSV", func() {
		yaml := mustLoad(writeFile("a.yaml", `- input: And Shanghai?
  history: [{user: Rain in Beijing}, {assistant: None.}]
  profile: {role: guest}
  skills: [weather, orders, refunds]
  expect_all: [weather, orders]
  neutral: refunds
  arguments: {weather: {city: Shanghai}}`))
		lines := mustLoad(writeFile("a.jsonl", `{"input": "And Shanghai?", "history": [{"role": "user", "content": "Rain in Beijing"}, {"assistant": "None."}], `+
			`"profile": {"role": "guest"}, "skills": ["weather", "orders", "refunds"], "expect_all": ["orders", "weather"], "neutral": ["refunds"], "arguments": {"weather": {"city": {"exact": "Shanghai"}}}}`))
		table := mustLoad(writeFile("a.csv", "input,history,profile,skills,expect_all,neutral,arguments\n"+
			"And Shanghai?,\"- user: Rain in Beijing\n- assistant: None.\",role: guest,weather;orders;refunds,weather;orders,refunds,\"{\"\"weather\"\": {\"\"city\"\": \"\"Shanghai\"\"}}\"\n"))
		Expect(yaml.Cases[0].Request().History).To(HaveLen(2))
		Expect(yaml.Cases[0].Request().Profile).To(HaveKeyWithValue("role", "guest"))
		for _, other := range []*golden.Suite{lines, table} {
			Expect(contentOf(other)).To(Equal(contentOf(yaml)))
			Expect(idsOf(other)).To(Equal(idsOf(yaml)))
		}
	})

	It("gets its id from its context too, and not from what it expects", func() {
		plain := oneCase("expect: orders")
		ids := []string{plain.ID}
		for _, context := range []string{"history: [{user: a}]", "history: [{assistant: a}]", "profile: {role: a}", "profile: {role: b}", "skills: [orders]"} {
			ids = append(ids, oneCase("expect: orders, "+context).ID)
		}
		Expect(slices.Compact(slices.Sorted(slices.Values(ids)))).To(HaveLen(6))
		demanding := oneCase("expect: orders, history: [], profile: {}, arguments: {n: 1}")
		Expect(demanding.ID).To(Equal(plain.ID))
		Expect(plain.Terms()).To(BeEmpty())
		Expect(demanding.Terms()).NotTo(BeEmpty())
	})

	It("keeps its terms in a record", func() {
		c := oneCase(forecast + ", expect: forecast, profile: {id: 9007199254740993, age: 1.50}, arguments: {city: a, days: 9007199254740993}")
		var stored golden.Case
		text, _ := json.Marshal(c)
		Expect(json.Unmarshal(text, &stored)).To(Succeed())
		Expect(stored.Terms()).To(Equal(c.Terms()))
	})

	DescribeTable("scores the choice", func(fields string, outcome golden.Outcome, fired ...string) {
		c := oneCase(fields)
		Expect(c.Score(golden.Answer{Fired: fired}, nil).Outcome).To(Equal(outcome))
	},
		Entry("all of several", "expect_all: [orders, weather]", golden.Correct, "weather", "orders"),
		Entry("one of several", "expect_all: [orders, weather]", golden.Wrong, "weather"),
		Entry("several and another", "expect_all: [orders, weather]", golden.Wrong, "weather", "orders", "refunds"),
		Entry("its helper too", "expect: orders, neutral: weather", golden.Correct, "weather", "orders"),
		Entry("its helper alone", "expect: orders, neutral: weather", golden.Wrong, "weather"),
		Entry("its helper on a negative", "expect: no_skill, neutral: weather", golden.Correct, "weather"),
	)

	DescribeTable("checks arguments", func(wanted, given string, problems ...string) {
		c := oneCase(forecast + ", expect: forecast, " + wanted)
		found := c.CheckArguments([]route.Call{{Skill: "forecast", Arguments: given}}).Problems
		Expect(found).To(HaveLen(len(problems)), "%q", found)
		for i, words := range problems {
			Expect(found[i]).To(ContainSubstring(words))
		}
	},
		Entry("valid", "arguments: valid", `{"city": "Oslo", "unit": null}`),
		Entry("none at all", "arguments: valid", ``, "city"),
		Entry("a format", "arguments: valid", `{"city": "Oslo", "day": "soon"}`, "/day"),
		Entry("a number that nothing can hold", "arguments: valid", `{"city": "Oslo", "days": 1e9999999}`, "cannot be read"),
		Entry("exact, beside others", "arguments: {city: Oslo, days: 2}", `{"city": "Oslo", "days": 2.0, "unit": "c"}`),
		Entry("exact in its letter case", "arguments: {city: Oslo}", `{"city": "oslo"}`, `forecast: argument "city" is "oslo", want "Oslo"`),
		Entry("the schema as well", "arguments: {city: Oslo}", `{"city": "Oslo", "unit": "x"}`, "/unit"),
		Entry("no others", "arguments_exact: {city: Oslo}", `{"city": "Oslo", "unit": "c"}`, `"unit" is not expected`),
		Entry("any of", "arguments: {unit: {any_of: [c, f]}}", `{"city": "Oslo", "unit": "f"}`),
		Entry("none of", "arguments: {unit: {any_of: [c, f]}}", `{"city": "Oslo", "unit": "k"}`, `want one of "c", "f"`),
		Entry("missing", "arguments: {unit: c}", `{"city": "Oslo"}`, `"unit" is missing`),
		Entry("optional and absent", "arguments: {unit: {exact: c, optional: true}}", `{"city": "Oslo"}`),
		Entry("optional and wrong", "arguments: {unit: {exact: c, optional: true}}", `{"city": "Oslo", "unit": "f"}`, `"unit" is "f"`),
		Entry("an object", "arguments: {area: {km: 1}}", `{"city": "Oslo", "area": {"km": 2}}`, `"area" is {"km":2}`),
		Entry("a secret", "arguments: {pin: abc}", `{"city": "Oslo", "pin": "xyz"}`, `"pin" differs in a sensitive value`),
		Entry("too few calls", "arguments: [{city: Oslo}, {city: Rome}]", `{"city": "Oslo"}`, "want 2 calls, got 1"),
	)

	DescribeTable("is refused", func(fields, words string) {
		Expect(loadProblems(writeFile("a.yaml", "- {input: hi, "+fields+"}"))).To(ConsistOf(And(HavePrefix("a.yaml:"), ContainSubstring(words))))
	},
		Entry(nil, "expect: orders, history: [{usr: a}]", `did you mean "user"`),
		Entry(nil, "expect: orders, history: [a]", "a turn is"),
		Entry(nil, "expect: orders, profile: guest", "profile must be a map"),
		Entry(nil, "expect: orders, expect_all: [weather, refunds]", "not both"),
		Entry(nil, "expect_all: [weather, no_skill]", "can never pass"),
		Entry(nil, "expect_all: [weather, deploy]", "can never pass"),
		Entry(nil, "expect: orders, neutral: orders", "is neutral, and also"),
		Entry(nil, "expect: orders, skills: [weather]", `"orders" names no skill`),
		Entry(nil, "expect: orders, skills: []", "skills is empty"),
		Entry(nil, "expect: orders, skills: [orders, orders]", "given twice"),
		Entry(nil, "expect: no_skill, arguments: valid", "need a skill"),
		Entry(nil, "expect: orders, arguments: valid", "has no input schema"),
		Entry(nil, "expect: orders, arguments: null", "arguments must be"),
		Entry(nil, "expect: [orders, weather], arguments: {city: a}", "the keys are their names"),
		Entry(nil, "expect: orders, arguments: {city: {anyof: [a]}}", `did you mean "any_of"`),
		Entry(nil, "expect: orders, arguments: {city: {any_of: []}}", "one value or more"),
		Entry(nil, "expect: forecast, arguments: {citty: a}, "+forecast, `did you mean "city"`),
		Entry(nil, "expect: forecast, arguments: {days: two}, "+forecast, "refuses this value"),
		Entry(nil, "expect: a, arguments: valid, skills: [{name: a, parameters: {$ref: 'file:///a.json'}}]", "cannot be used"),
	)
})
