package engine_test

import (
	"context"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/failure"
)

var _ = Describe("a parallel group", func() {
	var p *project
	BeforeEach(func() { p = newProject().skill("hang", hanging, reads) })

	It("runs as many members at once as its limit, and no more", func() {
		var running, crowded atomic.Int32
		pair := make(chan struct{})
		t := p.skill("meet", func(context.Context, object) (any, error) {
			defer running.Add(-1)
			if running.Add(1) > 2 {
				crowded.Add(1)
			}
			select { // neither of a pair can end alone
			case pair <- struct{}{}:
			case <-pair:
			}
			return object{}, nil
		}, reads).run(`- {id: g, limit: 2, parallel: [{id: a, skill: meet}, {id: b, skill: meet}, {id: c, skill: meet}, {id: d, skill: meet}]}`)
		Expect(stepsOf(t)).To(And(HaveLen(5), HaveEach(HaveSuffix(" done"))))
		Expect(crowded.Load()).To(BeZero())
	})

	It("joins what came, fills in placeholders and names the gaps", func() {
		t := p.run(`- {id: g, parallel: [
  {id: a, skill: echo, inputs: {price: 3}},
  {id: b, skill: hang, timeout_seconds: 0.01, placeholder: {news: none, price: 0}},
  {id: c, skill: broken}]}`, `output: ["${g.output.data}", "${g.output.gaps}", "${b.output.error.kind}"]`)
		Expect(outputOf(t)).To(HaveExactElements(object{"price": 3.0, "news": "none"}, []any{"b", "c"}, "timeout"))
		Expect(t.Trace().Notices).To(ContainElement(HaveField("Message", "joined without b, c")))
	})

	It("ends at its timeout, with members that never got their turn", func(ctx SpecContext) {
		asked := request("main")
		asked.Script = taking(8 * time.Second)
		t := p.workflow("main", `- {id: g, limit: 1, timeout_seconds: 10, parallel: [{id: a, skill: echo}, {id: b, skill: echo}, {id: c, skill: echo}]}`).engine().Start(ctx, asked)
		Expect(stepsOf(t)).To(HaveExactElements("g done", "a done", "b missed", "c missed"))
		Expect(spanOf(t)).To(BeNumerically("~", 10*time.Second, 5*time.Second))
	})

	It("does not outwait its timeout for a lock", func(ctx SpecContext) {
		e := p.workflow("main", `- {id: g, timeout_seconds: 0.05, parallel: [{id: a, skill: echo, resource_lock: db, on_failure: fail}]}`).engine()
		leave, _ := e.Admission.Enter(ctx, admission.Need{Locks: []string{"db"}})
		defer leave(nil)
		Expect(reportOf(e.Start(ctx, request("main"))).Kind).To(Equal(failure.Timeout))
	}, SpecTimeout(patience))

	It("fails when too few members answer", func() {
		t := p.run(`- {id: g, join: {require: 2}, parallel: [{id: a, skill: echo}, {id: b, skill: broken}]}`)
		Expect(reportOf(t)).To(And(HaveField("Kind", failure.JoinFailed), HaveField("Message", HaveSuffix("nothing came from b"))))
	})

	It("stops the others when a member that it cannot do without fails", func() {
		t := p.run(`- {id: g, on_failure: {fallback: {skill: echo, inputs: {n: 1}}}, parallel: [{id: a, skill: hang}, {id: b, skill: broken, on_failure: fail}]}`)
		Expect(outputOf(t)).To(Equal(object{"n": 1.0}))
		Expect(stepsOf(t)).To(HaveExactElements("g done", "a cancelled", "b failed", "g_fallback done"))
	})

	const disagreeing = `parallel: [{id: a, skill: echo, inputs: {n: 1, same: x}}, {id: b, skill: echo, inputs: {n: 2, same: x}}]`

	DescribeTable("settles a disagreement by its rule", func(rule string, want any) {
		t := p.run(`- {id: g, join: {on_conflict: `+rule+`}, `+disagreeing+`}`, `output: ["${g.output.data.n}", "${g.output.conflicts}"]`)
		Expect(outputOf(t)).To(HaveExactElements(want, []any{"n"}))
	}, Entry(nil, "first", 1.0), Entry(nil, "last", 2.0), Entry(nil, "collect", []any{1.0, 2.0}))

	It("fails on a disagreement that it has no rule for", func() {
		Expect(reportOf(p.run(`- {id: g, ` + disagreeing + `}`)).Message).To(Equal(`its steps disagree on "n"`))
	})

	It("collects a shared field into a list even when only a placeholder has it", func() {
		t := p.skill("score", failing(failure.Rejected), reads, `output_schema: {properties: {n: {}}}`).
			run(`- {id: g, join: {on_conflict: collect, require: 0}, parallel: [{id: a, skill: score, placeholder: {n: 0}}, {id: b, skill: score}]}`)
		Expect(outputOf(t)).To(Equal(object{"n": []any{0.0}}))
	})
})
