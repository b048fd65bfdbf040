package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/task"
)

func shown(t *engine.Task) string {
	GinkgoHelper()
	text, err := json.Marshal(t.Trace())
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}

var _ = Describe("a trace", func() {
	var p *project
	BeforeEach(func() { p = newProject() })

	It("has every transition, with who, what, how long and which data", func(ctx SpecContext) {
		trace := p.http("fetch", serve(503, 200).URL, reads, retried, "version: 1.2.0").workflow("main", `- {id: a, skill: fetch, inputs: {n: 1}}`).
			engine().Start(ctx, engine.Request{ID: "t1", Caller: "cron", Name: "main", SkipWaits: true}).Trace()
		var states, moves []string
		for _, event := range trace.Events {
			Expect(event).To(And(HaveField("Trace", "t1"), HaveField("Caller", "cron"), HaveField("At", Not(BeZero()))))
			if event.Step == "" {
				states = append(states, event.To)
				continue
			}
			moves = append(moves, strings.TrimSpace(fmt.Sprintln(event.Step, event.Skill, event.Version, event.Attempt, event.To, event.Data)))
		}
		Expect(states).To(HaveExactElements("PLANNING", "WAITING_SKILL", "RETRYING", "WAITING_SKILL", "VALIDATING", "WAITING_SKILL", "DONE"))
		Expect(moves).To(HaveExactElements("a fetch 1.2.0 0 preparing", "a fetch 1.2.0 1 calling a.0.input", "a fetch 1.2.0 1 backing_off",
			"a fetch 1.2.0 2 calling a.0.input", "a fetch 1.2.0 2 checking a.2.reply", "a fetch 1.2.0 2 done a.2.output"))
		Expect(trace.Events).To(ContainElement(And(HaveField("From", "backing_off"), HaveField("Took", BeNumerically(">=", 2*time.Second)))))
		Expect(trace.Data).To(And(HaveKeyWithValue("a.0.input", object{"n": 1.0}), HaveKeyWithValue("a.2.output", object{"ok": true})))
		Expect(trace.Attempts[0].Exchanges).To(HaveExactElements(And(HaveField("Status", 503), HaveField("Body", `{"ok": true}`), HaveField("Took", BeNumerically(">", 0)))))
	})

	It("holds no secret, though the backend got it and echoed it", func() {
		var got string
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			got = r.Header.Get("X-Token")
			fmt.Fprintf(w, `{"seen": %q}`, got)
		}))
		defer server.Close()
		p.Secret = func(string) string { return "tok-123456" }
		t := p.manifest("fetch", reads, `executor: {http: {url: "`+server.URL+`", headers: {X-Token: "${secret.TOKEN}"}}}`).start("fetch")
		Expect(got).To(Equal("tok-123456"))
		Expect(shown(t)).To(And(ContainSubstring("seen"), Not(ContainSubstring("tok-123"))))
	})

	Describe("of a task with sensitive fields", func() {
		const card = `4111 "x"/é 1111`
		BeforeEach(func() {
			p.skill("wallet", giving(object{"card": card, "pin": 42, "flagged": true, "owner": "Ana"}), reads,
				`output_schema: {properties: {card: {sensitive: true}, pin: {sensitive: true}, flagged: {sensitive: true}, owner: {}}}`).
				workflow("inner", `- {id: w, skill: wallet}`)
		})

		It("masks them wherever they were copied, but gives skills and the caller the real ones", func() {
			t := p.run(`- {id: w, skill: inner}`, `- {id: b, skill: echo, inputs: {all: "${w.output.data}", note: "pay ${w.output.data.card}"}}`)
			Expect(outputOf(t)).To(HaveKeyWithValue("note", "pay "+card))
			Expect(t.Trace().Output).To(Equal(object{"note": "pay ***", "all": object{"card": "***", "pin": "***", "flagged": "***", "owner": "Ana"}}))
			Expect(shown(t)).NotTo(ContainSubstring("4111 "))
			Expect(t.Mask("got " + card)).To(Equal("got ***"))
		})

		DescribeTable("shows none", func(step string) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				http.Error(w, string(body[:15]), http.StatusBadRequest)
			}))
			defer server.Close()
			t := p.http("quotes", server.URL, reads).skill("deploy", echo, production).
				manifest("in_path", reads, `executor: {http: {url: "`+server.URL+`/${input.card}"}}`).
				skill("complains", func(_ context.Context, input object) (any, error) { return nil, fmt.Errorf("bad %q", input["card"]) }, reads).
				workflow("nested", `- {id: q, skill: quotes, inputs: "${input}"}`).
				run(`- {id: w, skill: wallet}`, `- {id: b, inputs: {card: "${w.output.data.card}"}, `+step+`}`)
			Expect(shown(t)).To(And(ContainSubstring(`"card":"***"`), Not(MatchRegexp(`4111[ %+]`))))
		},
			Entry("in a failure", "skill: complains"),
			Entry("in a notice", "skill: complains, on_failure: skip_and_notify"),
			Entry("in a question", "skill: deploy"),
			Entry("in an address", "skill: in_path"),
			Entry("in a reply that quotes a part", "skill: quotes"),
			Entry("in such a reply within a workflow", "skill: nested"),
		)

		DescribeTable("quotes not even a short one that a check refuses", func(check string) {
			t := p.skill("login", echo, reads, check).start("login", object{"pin": 42})
			Expect(reportOf(t).Message).To(And(ContainSubstring("pin"), Not(ContainSubstring("42"))))
		},
			Entry("by schema", `input_schema: {properties: {pin: {sensitive: true, minimum: 1000}}}`),
			Entry("by rule", `input_schema: {properties: {pin: {sensitive: true}}}, validation_rules: {business: ["input.pin > 1000"]}`),
		)

		It("keeps a later prompt out of any cache", func() {
			asked := replying("fine")
			p.Model = asked
			t := p.manifest("write_up", "executor: {model: {prompt: '${input}'}}").
				run(`- {id: a, skill: write_up}`, `- {id: w, skill: wallet}`, `- {id: b, skill: write_up, inputs: "${w.output.data}"}`)
			Expect(t.State()).To(Equal(task.Done))
			Expect(asked.private).To(HaveExactElements(false, true))
		})
	})
})
