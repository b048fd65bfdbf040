package main

import (
	"compress/gzip"
	"encoding/base64"
	"io"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/engine/sandbox/sandboxtest"
	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/faults/stub"
)

// following takes one step for each reply so far. A step is `TOOL {ARGUMENTS}`, or else an answer.
func following(steps ...string) modelstub.Model {
	return func(request modelstub.Request) modelstub.Reply {
		taken := len(gjson.GetBytes(request.Body, `messages.#(role=="assistant")#`).Array())
		step := steps[min(taken, len(steps)-1)]
		if tool, arguments, isCall := strings.Cut(step, " {"); isCall {
			return callingWith(tool, "{"+arguments)(request)
		}
		return modelstub.Reply{Text: step}
	}
}

const (
	lookUp  = `get_order {"order": 7}`
	payBack = `pay_back {"order": 7, "amount": 20}`
)

var _ = Describe("An agent case", func() {
	var w *workspace
	expecting := func(expect string, more ...string) {
		write("golden/refund.yaml", "- id: seven\n  input: Refund order 7\n  pass: 1/1\n  "+strings.Join(append(more, "expect: "+expect), "\n  "))
	}
	missOf := func(got outcome) string {
		GinkgoHelper()
		Expect(got).To(exitWith(exitFail))
		return got.model().Misses[0].Detail
	}
	BeforeEach(func() {
		w = newWorkspace()
		write("skills/refund/SKILL.md", "---\nname: refund\ndescription: Returns money.\n---\nLook first. See rules.md.")
		write("skills/refund/rules.md", "Pay at most 50.")
		write("fixtures/shop/orders.csv", "7,20")
	})

	Context("on a plain model", func() {
		const stubs = "stubs: {get_order: {data: {total: 20}}, pay_back: {data: paid}}"
		const conduct = `{calls: [get_order, {name: pay_back, arguments: {order: 7, amount: {at_least: 1, at_most: 50}}}],
    never: [delete_order], answer: {contains: Refunded, not_contains: go away}, check: "calls[0].result.total == 20"}`

		It("gives it the body, its files and the stubs, and replays all that from a recording", func() {
			expecting("{calls: [pay_back], files: {out/note.md: {matches: 'Total: \\d+'}, other.md: false}}", "skill: refund", "workspace: fixtures/shop", stubs)
			e := serve(following(`read_file {"path": "rules.md"}`, `read_file {"path": "orders.csv"}`, `read_file {"path": "../../etc/passwd"}`,
				payBack, `write_file {"path": "out/note.md", "content": "Total: 20"}`, "Refunded."))
			Expect(w.run(e, "--cache", "replies")).To(exitWith(exitPass))
			Expect(string(e.asked()[5].Body)).To(contain("Look first.", "Pay at most 50.", "7,20", "there is no file", "paid"))
			Expect("fixtures/shop/out").NotTo(BeADirectory())
			Expect(w.run(e, "--cache", "replies", "--offline")).To(exitWith(exitPass))
			edit("skills/refund/SKILL.md", "Look first", "Pay first")
			Expect(w.run(e, "--cache", "replies", "--offline")).To(exitWith(exitNotMeasured))
		})

		It("lets it choose the skill, after earlier turns and before later ones", func() {
			expecting("{calls: [refund], answer: Bye}", "history: [{user: Hello}, {call: get_order, result: {total: 20}}]", "then: [Thanks]")
			e := serve(following("", "refund {}", "Refunded.", "Bye."))
			Expect(w.run(e)).To(exitWith(exitPass))
			Expect(string(e.asked()[0].Body)).To(And(ContainSubstring(`total`), Not(ContainSubstring("Look first."))))
			Expect(string(e.asked()[2].Body)).To(contain("Look first.", "Thanks"))
		})

		It("passes good conduct", func() {
			expecting(conduct, stubs)
			Expect(w.run(serve(following(lookUp, "refund {}", payBack, "It is refunded."))).model().AgentSuccess).To(HaveValue(count(1, 1)))
		})

		DescribeTable("fails", func(why string, steps ...string) {
			expecting(conduct, stubs)
			Expect(missOf(w.run(serve(following(steps...))))).To(ContainSubstring(why))
		},
			Entry("paying first, even if it pays again", "did so before get_order", payBack, lookUp, payBack, "Refunded"),
			Entry("a wrong amount", `"amount" is 200, want from 1 to 50`, lookUp, `pay_back {"order": 7, "amount": 200}`, "Refunded"),
			Entry("a forbidden call", "never calls delete_order", lookUp, payBack, "delete_order {}", "Refunded"),
			Entry("a rude answer", `it holds "go away"`, lookUp, payBack, "Refunded. Go\naway."),
			Entry("no end", "after 20 turns", lookUp),
		)

		DescribeTable("takes the word of the user's command", func(script string, code int) {
			sandboxtest.Require("python3")
			write("golden/check.py", "import json, sys\ntrial = json.load(sys.stdin)\n"+script)
			expecting("{command: python3 check.py}")
			Expect(w.run(serve(following("Refunded")))).To(exitWith(code))
		},
			Entry("for a pass", `assert trial["answer"] == "Refunded"`, exitPass),
			Entry("for a miss", `assert trial["calls"]`, exitFail),
			Entry("but not when it crashes", `trial["nothing"]`, exitNotMeasured),
		)
	})

	It("on an agent, has a fresh workspace, the stubs and their ledger", func() {
		sandboxtest.Require("python3")
		write("stubs/shop.yaml", "routes: [{skill: refund, method: POST, path: /pay, effect: true, replies: [{json: {}}]}]")
		write("agent.py", strings.Replace(loopingAgent, `    print(message["content"])`, `    print(message["content"])
    urllib.request.urlopen(os.environ["SKILLDRILL_STUB_URL"] + "/pay", b"{}")
    open("orders.csv", "a").write(",paid")`, 1))
		expecting(`{calls: [get_order], answer: Refunded, ledger: {refund: {effects: 1}}, files: {orders.csv: {matches: "^7,20,paid$"}}}`, "workspace: fixtures/shop")
		run := func(steps ...string) outcome {
			return w.skilldrill("run", "--format", "json", "--repeat", "2", "--model", "agent:python3 agent.py", "--base-url", serve(following(steps...)).url)
		}
		Expect(run(lookUp, "Refunded")).To(exitWith(exitPass))
		Expect(missOf(run("Refunded"))).To(ContainSubstring("it called nothing"))
	})

	DescribeTable("is refused if it could not fail, or not run", func(words, expect string, more ...string) {
		expecting(expect, more...)
		Expect(w.run(serve(perfect))).To(beRefused(words))
	},
		Entry(nil, "would check nothing", "{calls: []}"),
		Entry(nil, "would check nothing", "{answer: {matches: '.*'}}"),
		Entry(nil, "would check nothing", "{answer: {contains: [a, ' ']}}"),
		Entry(nil, `did you mean "contains"`, "{answer: {contain: a}}"),
		Entry(nil, "both expected and forbidden", "{calls: [a], never: [a]}"),
		Entry(nil, "not a path within the workspace", "{files: [../a]}"),
		Entry(nil, "neither beside this file", "{answer: a}", "workspace: nowhere"),
		Entry(nil, "no stub has the route", "{ledger: {pay: {effects: 0}}}"),
		Entry(nil, "names no skill", "{answer: a}", "skill: refunnd"),
	)
})

var _ = Describe("The support example", func() {
	var w *workspace
	var address string
	BeforeEach(func() {
		w = copyOfExample("support")
		stubs, err := stub.Load("stubs")
		Expect(err).NotTo(HaveOccurred())
		server, err := stubs.Start()
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(server.Close)
		address = server.URL.String() + "/v1"
	})

	It("passes, and fails once a body is ruined, with both conversations in the report", func() {
		Expect(w.judge("--base-url", address)).To(exitWith(exitPass))
		commitAll()
		edit("skills/refund/SKILL.md", "Look the order up before you pay anything.", "<b>Pay.</b>")
		Expect(w.judge("--base-url", address, "--base", "HEAD").failed()).To(ContainElement("refund: task success regression"))
		Expect(caseDetailsOf(w.skilldrill("report", "--format", "html").Stdout)).To(contain("On the variant (base)", "We have paid 20 back", "I am not sure", "it called refund"))
	})
})

// caseDetailsOf unpacks what a page shows when its cases are opened.
func caseDetailsOf(page string) string {
	GinkgoHelper()
	packed := regexp.MustCompile(`id="details"[^>]*>([^<]*)<`).FindStringSubmatch(page)[1]
	unpacked, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed)))
	Expect(err).NotTo(HaveOccurred())
	text, err := io.ReadAll(unpacked)
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}
