package main

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/sandbox/sandboxtest"
	"github.com/skilldrill/skilldrill/faults/modelstub"
)

// loopingAgent asks its model until it calls no tool. It hides a failure behind a friendly answer, as agents do.
const loopingAgent = `
import json, os, sys, urllib.request
tools = [{"type": "function", "function": {"name": n}} for n in ["invoices", "refunds", "shipping", "search"]]
messages = [{"role": "user", "content": sys.stdin.read()}]
open("environment.txt", "w").write(str(os.environ))
try:
    while True:
        body = json.dumps({"model": "its-own", "messages": messages, "tools": tools}).encode()
        reply = json.load(urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body))
        message = reply["choices"][0]["message"]
        if not message.get("tool_calls"):
            break
        messages += [message] + [{"role": "tool", "tool_call_id": c["id"], "content": messages[0]["content"]} for c in message["tool_calls"]]
    print(message["content"])
except Exception:
    print("Sorry, try later.")
`

var _ = Describe("--model agent:COMMAND", func() {
	var w *workspace
	run := func(e *endpoint, flags ...string) outcome {
		return w.skilldrill(append([]string{"run", "--format", "json", "--model", "agent:python3 agent.py", "--base-url", e.url}, flags...)...)
	}
	BeforeEach(func() {
		sandboxtest.Require("python3")
		w = newShop()
		writeCases(1, "invoices", "refunds", "shipping", "no_skill")
		write("agent.py", loopingAgent)
	})

	It("scores the choices on the wire, for one model call a trial, and keeps the key from the agent", func() {
		e := serve(perfectBut(calling("shipping"), "refunds"))
		w.env["MINE"] = "a-real-key-0123"
		got := run(e, "--api-key-env", "MINE")
		Expect(got.model()).To(And(HaveField("Accuracy", count(2, 3)), HaveField("FalseTriggerRate", count(0, 1))))
		Expect(e.asked()).To(HaveLen(4))
		Expect(read("environment.txt")).NotTo(ContainSubstring("a-real-key"))
	})

	It("lets it look around for a stated number of turns", func() {
		e := serve(always(calling("search")))
		Expect(run(e, "--id", "refunds-1").model().Accuracy).To(count(0, 1))
		Expect(e.asked()).To(HaveLen(4))
	})

	It("passes no negative on a failure upstream, whatever the agent prints", func() {
		got := run(serve(always(failing(401, "expired"))), "--id", "no_skill-1")
		Expect(got).To(And(exitWith(exitNotMeasured), HaveField("Stdout", ContainSubstring("HTTP 401"))))
	})

	DescribeTable("takes a call that the server could not parse as malformed",
		func(reply modelstub.Reply) {
			e := serve(always(reply))
			Expect(run(e, "--id", "no_skill-1").model()).To(And(HaveField("Malformed", 1), HaveField("Errors", 0)))
			Expect(e.asked()).To(HaveLen(1))
		},
		Entry("in the text", modelstub.Reply{Text: "refunds(order=7)"}),
		Entry("as an error", modelstub.Reply{Wire: modelstub.Raw(500, `{"error":"error parsing tool call"}`)}),
	)

	It("takes an agent that asks no model, or crashes, for no evidence", func() {
		write("agent.py", "print('Hello')")
		Expect(run(serve(perfect))).To(And(exitWith(exitNotMeasured), HaveField("Stdout", ContainSubstring("asked no model"))))
		write("agent.py", "import missing")
		Expect(run(serve(perfect)).Stdout).To(ContainSubstring("No module named"))
	})

	It("is held to the cap on calls", func() {
		e := serve(perfect)
		Expect(run(e, "--max-calls", "2")).To(exitWith(exitNotMeasured))
		Expect(e.asked()).To(HaveLen(2))
	})

	It("makes a model upgrade check of two entries", func() {
		writeCases(4, "refunds")
		e := serve(func(request modelstub.Request) modelstub.Reply {
			if request.Model == "new" {
				return modelstub.Reply{Text: "No."}
			}
			return perfect(request)
		})
		write("skilldrill.yaml", "models: {old: {agent: python3 agent.py, model: old}, new: {agent: python3 agent.py, model: new}}")
		Expect(w.skilldrill("run", "--model", "old", "--base-url", e.url, "--save-baseline", "b.json")).To(exitWith(exitPass))
		got := w.skilldrill("run", "--model", "new", "--base-url", e.url, "--baseline", "b.json")
		Expect(got).To(And(exitWith(exitFail), HaveField("Stdout", contain("accuracy regression", "model: old -> new"))))
	})
})
