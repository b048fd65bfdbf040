package route_test

import (
	"context"
	"encoding/json"
	"net/http/httptest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/skills"
	"github.com/skilldrill/skilldrill/skills/budget"
)

var _ = DescribeTableSubtree("Offering skills", func(api model.API) {
	var (
		config    model.Config
		catalogue []skills.Listing
		reply     modelstub.Reply
		asked     chan modelstub.Request
	)
	BeforeEach(func() {
		asked = make(chan modelstub.Request, 1)
		server := httptest.NewServer(modelstub.Model(func(request modelstub.Request) modelstub.Reply { asked <- request; return reply }))
		DeferCleanup(server.Close)
		config = model.Config{ID: "stub", BaseURL: server.URL, API: api, SystemPrompt: "Be brief."}
		catalogue = []skills.Listing{
			{Name: "refund", Description: "Pays\nback.", InputSchema: json.RawMessage(`{"required":["order"]}`)},
			{Name: "track", Description: "Finds parcels."},
			{Name: "wipe", Hidden: true},
		}
	})
	router := func() *route.LLM {
		llm, err := route.NewLLM(route.Endpoint{Config: config, Timeout: time.Minute, Limiter: admission.NewLimiter(admission.Limits{})}, catalogue)
		Expect(err).NotTo(HaveOccurred())
		return llm
	}
	ask := func(around route.Context) route.Decision {
		llm, request := router(), route.Request{Input: "Hello", Context: around}
		decision, err := llm.Route(context.Background(), request)
		Expect(err).NotTo(HaveOccurred())
		Expect(llm.Reread(context.Background(), request, decision.Raw)).To(And(
			HaveField("Calls", decision.Calls), HaveField("Malformed", decision.Malformed), HaveField("Overrun", decision.Overrun)))
		return decision
	}
	load := func(name string) modelstub.Reply {
		return modelstub.Reply{Calls: []string{"load_skill"}, Arguments: `{"name":"` + name + `"}`}
	}

	It("lists them after the system prompt, with one tool that loads them", func() {
		config.Offer, reply = model.AsList, load("track")
		Expect(ask(route.Context{})).To(And(HaveField("Calls", []route.Call{{Skill: "track"}}), HaveField("Malformed", "")))
		Expect(<-asked).To(And(
			HaveField("System", And(HavePrefix("Be brief.\n\n"), HaveSuffix("\n- refund: Pays back.\n- track: Finds parcels."))),
			HaveField("Tools", HaveExactElements(HaveField("Name", "load_skill")))))
	})

	It("neither shows nor accepts a skill that the budget hid", func() {
		config.Offer, config.Budget, reply = model.AsList, budget.Plain(30), load("track")
		decision := ask(route.Context{})
		Expect(decision).To(And(HaveField("Fired", BeEmpty()), HaveField("Malformed", ContainSubstring("not on offer"))))
		Expect(decision.Overrun.Explain([]string{"refund", "track"})).To(Equal("the listing budget hid track from the model"))
		Expect((<-asked).System).NotTo(ContainSubstring("track"))
	})

	DescribeTable("takes as malformed, in a list",
		func(wrong modelstub.Reply) {
			config.Offer, reply = model.AsList, wrong
			Expect(ask(route.Context{}).Malformed).NotTo(BeEmpty())
		},
		Entry("a skill called as a tool", modelstub.Reply{Calls: []string{"track"}}),
		Entry("a load with no name", modelstub.Reply{Calls: []string{"load_skill"}}),
		Entry("a load left in the text", modelstub.Reply{Text: `load_skill(name="track")`}),
	)

	DescribeTable("shows a request's own skills alone, and its history",
		func(offer model.Offer, answer modelstub.Reply, tools int) {
			config.Offer, reply = offer, answer
			around := route.Context{Skills: []skills.Listing{{Name: "math.sum"}}, History: []model.Turn{{Role: "user", Content: "earlier"}}}
			Expect(ask(around).Fired).To(ConsistOf("math.sum"))
			request := <-asked
			Expect(request.Tools).To(HaveLen(tools))
			Expect(string(request.Body)).To(And(ContainSubstring("- math.sum"), ContainSubstring("earlier"), Not(ContainSubstring("refund"))))
		},
		Entry("in a list", model.AsList, load("math.sum"), 1),
		Entry("for JSON", model.AsJSON, modelstub.Reply{Text: `{"skills":["math.sum"]}`}, 0),
	)

	It("keeps recordings apart when only a listed description differs", func() {
		config.Offer = model.AsJSON
		before := router().Fingerprint()
		catalogue[1].Description = "Loses parcels."
		Expect(router().Fingerprint()).NotTo(Equal(before))
	})

	It("leaves a step's prompt alone", func() {
		config.Offer, catalogue, reply = model.AsJSON, nil, modelstub.Reply{Text: "Paris"}
		Expect(ask(route.Context{})).To(And(HaveField("Text", "Paris"), HaveField("Malformed", "")))
		Expect((<-asked).System).To(Equal("Be brief."))
	})

	refund := route.Call{Skill: "refund", Arguments: `{"order":7}`}
	DescribeTable("reads a JSON answer",
		func(text string, calls ...route.Call) {
			config.Offer, reply = model.AsJSON, modelstub.Reply{Text: text}
			Expect(ask(route.Context{})).To(And(HaveField("Calls", HaveExactElements(calls)), HaveField("Malformed", "")))
			Expect(<-asked).To(And(HaveField("Tools", BeEmpty()), HaveField("System", ContainSubstring(`{"required":["order"]}`))))
		},
		Entry(nil, `{"skills": [{"name": "refund", "arguments": {"order": 7}}, "track"]}`, refund, route.Call{Skill: "track"}),
		Entry(nil, "Sure {friend}:\n```json\n{\"skill\": \"refund\", \"arguments\": \"{\\\"order\\\":7}\"}\n```\nDone [1].", refund),
		Entry(nil, `<think>{"skills": ["track"]}? No.</think>[{"name": "refund", "parameters": {"order": 7}}]`, refund),
		Entry(nil, `[THINK]{"skills": ["track"]}[/THINK]{"skills": []}`),
		Entry(nil, `Given {"order": 7}, I say {"skills": ["track"]}, so: {"skills": ["track"]}`, route.Call{Skill: "track"}),
		Entry(nil, "```\n[]\n```"),
		Entry(nil, `{"skill": null}`),
		Entry(nil, `{"skills": [{"name": "no_skill"}]}`),
	)

	DescribeTable("never takes a bad JSON answer for no skill",
		func(text, why string) {
			config.Offer, reply = model.AsJSON, modelstub.Reply{Text: text}
			Expect(ask(route.Context{}).Malformed).To(ContainSubstring(why))
		},
		Entry(nil, "No skill fits.", "no JSON answer"),
		Entry(nil, "Use an empty list, x = []", "no JSON answer"),
		Entry(nil, `<thinking>{"skills": []}`, "no JSON answer"),
		Entry(nil, `{"skills": [{"name": "track"}`, "not valid JSON"),
		Entry(nil, `{'skills': []}`, "not valid JSON"),
		Entry(nil, `{"answer": "hi"}`, "does not name"),
		Entry(nil, `{"skills": [{}]}`, "does not name"),
		Entry(nil, `{"skills": [], "name": "track"}`, "does not name"),
		Entry(nil, `{"skills": ["track"]} or {"skills": []}`, "differ"),
		Entry(nil, `{"skills": ["wipe"]}`, "not on offer"),
		Entry(nil, `{"skill": "refund", "arguments": [7]}`, "not a JSON object"),
	)
},
	Entry("by chat completions", model.Chat),
	Entry("by the Responses API", model.Responses),
)
