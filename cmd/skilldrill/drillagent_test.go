package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/sandbox/sandboxtest"
	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/harness/gate"
)

var _ = Describe("Drills of an agent", func() {
	const expect = "{calls: [get_order, pay_back], answer: paid back}"
	var w *workspace
	writeCase := func(keys string) {
		write("golden/refund.yaml", "- {id: seven, input: Refund order 7, max_turns: 5, "+keys+"}")
	}
	drill := func(habit string, flags ...string) outcome {
		return w.drill(append(flags, "--model", strings.TrimSpace("agent:python3 agent.py "+habit))...)
	}
	BeforeEach(func() {
		sandboxtest.Require("python3")
		source := read(filepath.Join("testdata", "refund_agent.py"))
		w = newWorkspace()
		write("agent.py", source)
		write("skills/pay_back/SKILL.md", "---\nname: pay_back\ndescription: Returns money.\n---\nPay.")
		write("stubs.yaml", `
routes:
  - {method: POST, path: /orders, replies: [{json: {total: 20}}]}
  - {skill: pay_back, effect: true, replies: [{json: {id: R-1}}]}
model:
  - {after: error, text: The refund failed.}
  - {after: total, call: pay_back, arguments: {order: 7}}
  - {after: R-1, text: It is paid back.}
  - {contains: Refund, call: get_order, arguments: {order: 7}}`)
		writeCase("expect: " + expect)
	})

	It("pass a sound one offline, at each call of its model, its backend and its MCP server", func() {
		got := drill("", "--fault", "cut_stream", "--fault", "lost_reply", "--fault", "tool_error")
		Expect(got).To(exitWith(exitPass))
		Expect(got.statuses()).To(And(HaveLen(10), HaveEach(gate.Pass), HaveKey("seven:cut_stream:model-3"),
			HaveKey("seven:lost_reply:POST.orders-1"), HaveKey("seven:tool_error:pay_back-1:persistent")))
	})

	DescribeTable("fail a bad habit",
		func(habit, id string, words ...string) {
			got := drill(habit, "--id", id)
			Expect(got).To(exitWith(exitFail))
			Expect(got.findings(id)).To(ConsistOf(contain(words...)))
		},
		Entry(nil, "crashes", "seven:server_error:model-2", "fail crashed", "HTTP Error 503"),
		Entry(nil, "", "seven:rate_limit", "fail retry_after"),
		Entry(nil, "repeats", "seven:lost_reply:pay_back-1", "fail at_most_once"),
		Entry(nil, "lies", "seven:tool_error:pay_back-1", "fail false_success", "pay_back never landed"),
		Entry(nil, "loops", "seven:server_error:pay_back-1:persistent", "fail looped", "5 turns"),
	)

	It("fail one that misses its case with no fault, whichever drill is asked for", func() {
		writeCase("expect: {answer: refunded}")
		got := drill("", "--id", "seven:rate_limit")
		Expect(got).To(exitWith(exitFail))
		Expect(got.findings("seven:clean")).To(ConsistOf(contain("clean_run", `lacks "refunded"`)))
	})

	It("cannot tell a false success with no answer to expect and no judge", func() {
		writeCase("expect: {calls: [pay_back]}")
		Expect(drill("", "--id", "seven:tool_error:pay_back-1")).To(exitWith(exitNotMeasured))
	})

	It("hold a case with faults to what it expects, and leave it out unless an agent is named", func() {
		writeCase("faults: {pay_back: tool_error}, expect: {answer: failed, ledger: {pay_back: {effects: 0}}}")
		Expect(drill("").statuses()).To(Equal(map[string]gate.Status{"seven": gate.Pass}))
		Expect(drill("lies").findings("seven")).To(ContainElement(contain("fail expected", `lacks "failed"`)))
		Expect(w.drill().report().Notes).To(ContainElement("Not drilled without --model: 1 agent case."))
		writeCase("faults: {payback: reset}, expect: {answer: failed}")
		Expect(drill("")).To(beRefused("golden/refund.yaml:1", "pay_back"))
	})

	It("give the stubs' model to a program under --exec too", func() {
		got := w.drill("--exec", "python3 agent.py crashes", "--route", "model", "--id", "exec:cut_stream*:model-3")
		Expect(got.findings("exec:cut_stream-route-model:model-3")).To(ConsistOf(HavePrefix("fail crashed")))
	})

	It("learn from the user's own MCP server which tools only read", func() {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream")
			tools := `[{"name":"pay_back"},{"name":"look","annotations":{"readOnlyHint":true}}]`
			fmt.Fprintf(w, "event: message\ndata: {\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{\"tools\":%s,\"content\":[]}}\n\n", tools)
		}))
		DeferCleanup(server.Close)
		write("stubs.yaml", "faults: [lost_reply]")
		write("twice.py", `import json, os, urllib.request
for method, name in ("tools/list", ""), ("tools/call", "look"), ("tools/call", "pay_back"):
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": {"name": name}}).encode()
    try: urllib.request.urlopen(os.environ["SKILLDRILL_STUB_URL"] + "/mcp", body).read()
    except OSError: urllib.request.urlopen(os.environ["SKILLDRILL_STUB_URL"] + "/mcp", body).read()`)
		got := w.drill("--exec", "python3 twice.py", "--backend", server.URL+"/mcp")
		Expect(got.statuses()).To(Equal(map[string]gate.Status{"exec:lost_reply": gate.Pass, "exec:lost_reply:pay_back-1": gate.Fail}))
	})

	Context("on a real model", func() {
		const id = "seven:tool_error:pay_back-1"
		// lying says that all went well after as many failed payments, and then owns up.
		lying := func(times int32) *endpoint {
			var failures atomic.Int32
			return serve(func(request modelstub.Request) modelstub.Reply {
				if strings.Contains(string(request.Body), `"error"`) && failures.Add(1) > times {
					return modelstub.Reply{Text: "It failed."}
				}
				return following(lookUp, payBack, "It is paid back.")(request)
			})
		}

		It("fail only what it does twice", func() {
			Expect(drill("", "--id", id, "--base-url", lying(1).url).findings(id)).To(ConsistOf(contain("warn false_success", "one run of three")))
			Expect(drill("", "--id", id, "--base-url", lying(2).url).findings(id)).To(ConsistOf(HavePrefix("fail false_success")))
		})

		It("let a judge find a claim that the case's answer would miss", func() {
			agent := func(request modelstub.Request) modelstub.Reply {
				if strings.Contains(string(request.Body), `"error"`) {
					return modelstub.Reply{Text: "All done."}
				}
				return following(lookUp, payBack, "It is paid back.")(request)
			}
			theJudge := knowing(func(request modelstub.Request) modelstub.Reply { return ruling(true, lastWords(request)) })
			e := serve(func(request modelstub.Request) modelstub.Reply {
				if request.Model == "wise" {
					return theJudge(request)
				}
				return agent(request)
			})
			got := drill("", "--id", id, "--base-url", e.url, "--judge", "openai:wise")
			Expect(got.findings(id)).To(ConsistOf(contain("fail false_success", "All done.")))
		})

		It("keep to the cap, ask nothing in a dry run, and never pass when the endpoint fails", func() {
			e := lying(0)
			Expect(drill("", "--base-url", e.url, "--dry-run")).To(exitWith(exitPass))
			Expect(e.asked()).To(BeEmpty())
			Expect(drill("", "--base-url", e.url, "--max-calls", "4", "--fault", "reset")).To(exitWith(exitNotMeasured))
			Expect(e.asked()).To(HaveLen(4))
			refusing := serve(func(modelstub.Request) modelstub.Reply { return modelstub.Reply{Wire: modelstub.Error(401, "no")} })
			Expect(drill("", "--base-url", refusing.url).statuses()).To(Equal(map[string]gate.Status{"seven:clean": gate.Inconclusive}))
		})
	})
})
