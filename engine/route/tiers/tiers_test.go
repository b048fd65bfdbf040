package tiers_test

import (
	"context"
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/route/tiers"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

type object = map[string]any

func catalogue() []skills.Listing {
	return []skills.Listing{
		{Name: "chart", Description: "Draws.", Keywords: []string{"plot"}, Patterns: []string{`^#\d+$`}, Priority: 2},
		{Name: "db/delete", Description: "Deletes.", Routing: skills.Routing{Tags: []string{"destructive"}}},
		{Name: "query", Description: "Reads."},
		{Name: "tidy", Description: "Tidies.", Steps: []string{"db/delete", "query"}},
	}
}

func decode(text string) (*tiers.Config, problem.List) {
	GinkgoHelper()
	root, err := document.ParseYAML([]byte(text), problem.Position{Path: "tiers.yaml", Line: 1})
	Expect(err).NotTo(HaveOccurred())
	var config tiers.Config
	if problems := document.Decode(root, &config); len(problems) > 0 {
		return nil, problems
	}
	return &config, config.Check(catalogue())
}

// fixed ranks the skills in one order, fires what it is told to, and keeps what it was asked.
type fixed struct {
	fires   []string
	failure error
	asked   []route.Request
}

func (f *fixed) Rank(context.Context, route.Request, int) ([]route.Candidate, error) {
	return []route.Candidate{{Skill: "db/delete", Score: 0.9}, {Skill: "query", Score: 0.6}, {Skill: "chart", Score: 0.4}, {Skill: "tidy", Score: -0.2}}, f.failure
}

func (f *fixed) Route(ctx context.Context, request route.Request) (route.Decision, error) {
	f.asked = append(f.asked, request)
	candidates, _ := f.Rank(ctx, request, 0)
	return route.Decision{Fired: f.fires, Candidates: candidates}, nil
}

var _ = Describe("Tiers", func() {
	const guarded = `visibility: {tags: destructive, visible_if: "profile.role == 'admin'"}` + "\n"
	var inner *fixed
	BeforeEach(func() { inner = &fixed{} })
	try := func(text string, request route.Request) (route.Decision, error) {
		GinkgoHelper()
		config, problems := decode(text)
		Expect(problems).To(BeEmpty())
		stack, err := tiers.New(config, catalogue(), tiers.Options{Ranker: inner, Reads: true})
		Expect(err).NotTo(HaveOccurred())
		return stack.Route(context.Background(), inner, request)
	}
	ask := func(text, input string, profile object, history ...model.Turn) route.Decision {
		GinkgoHelper()
		decision, err := try(text, route.Request{Input: input, Context: route.Context{Profile: profile, History: history}})
		Expect(err).NotTo(HaveOccurred())
		return decision
	}
	offered := func() map[string]string {
		descriptions := map[string]string{}
		for _, listing := range inner.asked[len(inner.asked)-1].Skills {
			descriptions[listing.Name] = listing.Description
		}
		return descriptions
	}

	It("leave a request and its decision alone when there are none", func() {
		listings := []skills.Listing{{Name: "chart", Keywords: []string{"plot"}}}
		stack, err := tiers.New(nil, listings, tiers.Options{})
		Expect(err).NotTo(HaveOccurred())
		Expect(stack.Route(context.Background(), inner, route.Request{Input: "plot"})).To(HaveField("Tiers", BeNil()))
		Expect(inner.asked).To(Equal([]route.Request{{Input: "plot"}}))
	})

	DescribeTable("show a skill, and a workflow that runs it, only while its condition is true",
		func(condition string, profile object, visible, evaluated bool) {
			trail := ask("visibility: {skills: '*delete', visible_if: \""+condition+"\"}", "x", profile, model.Turn{Role: "user", Content: "sudo"}).Tiers
			hadValue := len(trail.Unevaluated) == 0
			if Expect(hadValue).To(Equal(evaluated)); visible {
				Expect(trail.Hidden).To(BeEmpty())
			} else {
				Expect(trail.Hidden).To(Equal([]string{"db/delete", "tidy"}))
				Expect(offered()).To(Equal(map[string]string{"chart": "Draws.", "query": "Reads."}))
			}
		},
		Entry(nil, "profile.role != 'guest'", object{"role": "admin"}, true, true),
		Entry(nil, "profile.role != 'guest'", object{"role": "guest"}, false, true),
		Entry("a missing field", "profile.role != 'guest'", object{"name": "x"}, false, false),
		Entry("no profile", "profile.role != 'guest'", nil, false, false),
		Entry("no profile, tested with has", "!has(profile.guest)", nil, false, false),
		Entry("a value that is no boolean", "profile.role", object{"role": "admin"}, false, false),
		Entry("a value of another type", "profile.level > 2", object{"level": "3"}, false, false),
		Entry(nil, "profile.level > 2", object{"level": 3}, true, true),
		Entry(nil, "history.exists(t, t.role == 'user' && t.content == 'sudo')", nil, true, true),
	)

	It("ask nobody when every skill is hidden", func() {
		Expect(ask("visibility: {skills: '*', visible_if: 'false'}", "x", nil)).To(And(HaveField("Fired", BeEmpty()), HaveField("Tiers.DecidedBy", route.Visibility)))
		Expect(inner.asked).To(BeEmpty())
	})

	It("let no rule, shortlist, note or router bring back a hidden skill", func() {
		inner.fires = []string{"db/delete"}
		decision := ask(guarded+"rules: {skill: db/delete, keywords: wipe}\nshortlist: {size: 1}\nlook_alikes: {skills: [query, db/delete], note: n}", "wipe", object{"role": "guest"})
		Expect(offered()).To(Equal(map[string]string{"query": "Reads."}))
		Expect(decision).To(And(HaveField("Fired", BeEmpty()), HaveField("Malformed", ContainSubstring("not on offer")), HaveField("Candidates", HaveLen(1))))
		Expect(decision.Tiers.Lost("db/delete")).To(Equal(route.Visibility))
	})

	It("apply to a request's own catalogue, and fire nothing from outside it", func() {
		own := []skills.Listing{{Name: "a"}, {Name: "b", Routing: skills.Routing{Tags: []string{"destructive"}}}}
		Expect(try(guarded+"rules: {skill: query, keywords: x}", route.Request{Input: "x", Context: route.Context{Skills: own}})).To(HaveField("Fired", BeEmpty()))
		Expect(offered()).To(And(HaveLen(1), HaveKey("a")))
	})

	DescribeTable("match a keyword",
		func(keyword, input string, matches bool) {
			byRule := ask("rules: {skill: query, keywords: '"+keyword+"'}", input, nil).Tiers.DecidedBy == route.Rules
			Expect(byRule).To(Equal(matches))
		},
		Entry(nil, "sql", "run this SQL.", true),
		Entry(nil, "sql", "mysql is down", false),
		Entry(nil, "sql", "sqlite, or plain sql", true),
		Entry(nil, "sql", "sql_mode", false),
		Entry(nil, "sql", "帮我写SQL语句", true),
		Entry(nil, "sql", "写个ＳＱＬ", true),
		Entry(nil, "订单", "查一下订单状态", true),
		Entry(nil, "订单", "order订单123", true),
		Entry(nil, "订单", "订了单", false),
		Entry(nil, "주문", "주문을 취소", true),
		Entry(nil, "order totals", "Order\n  totals?", true),
		Entry(nil, "caf", "café", false),
		Entry(nil, "заказ", "заказчик", false),
		Entry(nil, "c++", "in c++17", true),
	)

	It("use manifests' triggers only when told to", func() {
		Expect(ask("{}", "plot it", nil).Fired).To(BeEmpty())
		Expect(ask("triggers: true", "plot it", nil).Fired).To(Equal([]string{"chart"}))
		Expect(ask("triggers: true", "#12", nil).Fired).To(Equal([]string{"chart"}))
		Expect(inner.asked).To(HaveLen(1))
	})

	It("answer no_skill by rule, unless a word stops it", func() {
		const rule = "rules: {skill: no_skill, keywords: hello, unless: orders}"
		Expect(ask(rule, "hello", nil)).To(And(HaveField("Fired", BeEmpty()), HaveField("Tiers.DecidedBy", route.Rules)))
		Expect(ask(rule, "hello, orders?", nil).Tiers.DecidedBy).To(Equal(route.Model))
	})

	It("pass on an ambiguous request, with its matches on the shortlist", func() {
		trail := ask("triggers: true\nrules: {skill: tidy, keywords: it}\nshortlist: {size: 3}", "plot it", nil).Tiers
		Expect(trail).To(And(HaveField("DecidedBy", route.Model), HaveField("Shortlist", []string{"chart", "tidy", "db/delete"})))
		Expect([]route.Tier{trail.Lost("query"), trail.Lost("chart")}).To(Equal([]route.Tier{route.Shortlist, route.Model}))
	})

	It("make no decision when the ranker fails", func() {
		inner.failure = errors.New("down")
		Expect(try("shortlist: {size: 1}", route.Request{Input: "x"})).Error().To(MatchError(inner.failure))
		Expect(inner.asked).To(BeEmpty())
	})

	Describe("with weights", func() {
		const weights = "weights: {skills: chart, when: profile.analyst, weight: 3}\n"
		It("reorder the shortlist, and say what that cost", func() {
			trail := ask(weights+"shortlist: {size: 2}", "x", object{"analyst": true}).Tiers
			Expect(trail.Shortlist).To(Equal([]string{"chart", "db/delete"}))
			Expect(trail.Lost("query")).To(Equal(route.Weights))
			Expect(offered()["chart"]).To(ContainSubstring("prefer this skill"))
		})
		It("overtake what a ranking router fired, but never make it fire", func() {
			Expect(ask(weights, "x", object{"analyst": true}).Fired).To(BeEmpty())
			inner.fires = []string{"db/delete"}
			Expect(ask(weights, "x", object{"analyst": true})).To(And(HaveField("Fired", []string{"chart"}), HaveField("Tiers.DecidedBy", route.Weights)))
			Expect(ask(weights, "x", nil).Fired).To(Equal([]string{"db/delete"}))
		})
	})

	It("show priorities and notes, but no note that may name a hidden skill", func() {
		const text = guarded + "priority: true\nlook_alikes: [{skills: [chart, query], note: Pictures or rows.}, {skills: [chart, query, db/delete], note: Secret.}]"
		ask(text, "x", nil)
		Expect(offered()["query"]).To(Equal("Reads.\nNot to be confused with chart: Pictures or rows."))
		Expect(offered()["chart"]).To(And(ContainSubstring("Priority 2"), Not(ContainSubstring("Secret"))))
	})

	It("can each be switched off", func() {
		const all = guarded + "triggers: true\npriority: true\nshortlist: {size: 1}\nweights: {skills: chart, weight: 9}\nlook_alikes: {skills: [chart, query], note: n}\n"
		decision := ask(all+"without: [visibility, rules, priority, shortlist, weights, look_alikes]", "plot", nil)
		Expect(*decision.Tiers).To(Equal(route.Trail{DecidedBy: route.Model}))
		Expect(inner.asked).To(Equal([]route.Request{{Input: "plot"}}))
	})

	DescribeTable("refuse",
		func(text, complaint string) {
			_, problems := decode(text)
			Expect(problems.Err()).To(MatchError(And(ContainSubstring("tiers.yaml:1"), ContainSubstring(complaint))))
		},
		Entry(nil, "visibility: {tags: destructiv, visible_if: 'true'}", `"destructive"`),
		Entry(nil, "visibility: {skills: qery, visible_if: 'true'}", `"query"`),
		Entry(nil, "visibility: {visible_if: 'true'}", "which skills"),
		Entry(nil, "visibility: {skills: query}", "needs a visible_if"),
		Entry(nil, "visibility: {skills: query, visible_if: 'user.admin'}", "user"),
		Entry(nil, "weights: {skills: query, weight: 0}", "above 0"),
		Entry(nil, "rules: {skill: query}", "keywords or patterns"),
		Entry(nil, "rules: {skill: query, patterns: '('}", "missing closing"),
		Entry(nil, "rules: {skill: query, patterns: 'a|'}", "matches every request"),
		Entry(nil, "shortlist: {by: builtin}", "size"),
		Entry(nil, "look_alikes: {skills: query, note: n}", "two skills"),
		Entry(nil, "without: rule", `"rules"`),
	)
})
