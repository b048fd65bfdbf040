package main

import (
	"net/http"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
)

var _ = Describe("Pitfalls of scoring and providers", func() {
	var w *workspace
	BeforeEach(func() { w = newShop() })

	It("counts a crash, a timeout or a 429 as an error: neither a passed negative nor a routing miss", func() {
		crash := modelstub.Reply{Wire: func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }}
		trouble := map[string]modelstub.Reply{"no_skill 1": crash, "no_skill 2": hanging(), "refunds 1": failing(500, "boom")}
		got := w.run(serve(func(request modelstub.Request) modelstub.Reply {
			if reply, ok := trouble[request.Input]; ok {
				return reply
			}
			return perfect(request)
		}), "--timeout", "1s")
		Expect(got).To(exitWith(exitNotMeasured))
		Expect(got.model().Errors).To(Equal(3))
		Expect(got.model().Accuracy).To(count(11, 11))
		Expect(got.model().FalseTriggerRate).To(count(0, 2))

		got = w.run(serve(always(throttling("0.001", "slow down"))), "--id", "no_skill-1")
		Expect(got).To(exitWith(exitNotMeasured))
		Expect(got.model().FalseTriggerRate).To(count(0, 0))
	})

	DescribeTable("takes an empty or cut-off reply as an error, and never caches it",
		func(api string, reply modelstub.Reply) {
			e := serve(perfectBut(reply, "no_skill"))
			write("skilldrill.yaml", "cache: replies\nmodels: {'openai:stub': {api: "+api+"}}")
			got := w.run(e)
			Expect(got).To(exitWith(exitNotMeasured))
			Expect(got.model().Errors).To(Equal(4))

			e.become(perfect)
			Expect(w.run(e)).To(exitWith(exitPass))
			Expect(e.inputs()).To(And(HaveLen(4), HaveEach(HavePrefix("no_skill"))))
		},
		Entry("empty", "chat", modelstub.Reply{Text: " \n"}),
		Entry("cut off", "chat", modelstub.Reply{Text: "Let me", CutOff: true}),
		Entry("reasoning alone", "chat", modelstub.Reply{Text: "<think>Which tool?</think>"}),
		Entry("empty, by the Responses API", "responses", modelstub.Reply{}),
		Entry("cut off, by the Responses API", "responses", modelstub.Reply{Text: "Let me", CutOff: true}),
	)

	It("takes a call left unparsed in the text as malformed, not as an abstention", func() {
		stranded := modelstub.Reply{Text: `<tool_call>{"name": "refunds", "arguments": {}}</tool_call>`}
		got := w.run(serve(perfectBut(stranded, "no_skill", "refunds 1")))
		Expect(got).To(exitWith(exitFail))
		Expect(got.model().Malformed).To(Equal(5))
		Expect(got.model().FalseTriggerRate).To(count(4, 4))
		Expect(got.model().Accuracy).To(count(11, 12))
	})

	DescribeTable("reads what providers really send with HTTP 200",
		func(body string, want golden.Outcome) {
			w.run(serve(always(modelstub.Reply{Wire: modelstub.Raw(200, body)})), "--id", "refunds-1")
			Expect(latestRecord().Trials).To(ConsistOf(And(HaveField("Outcome", want), HaveField("Raw", body))))
		},
		Entry("an error and no choices", `{"error":{"message":"upstream refused","code":400}}`, golden.Error),
		Entry("arguments as an object", `{"choices":[{"message":{"tool_calls":[{"function":{"name":"refunds","arguments":{"order":7}}}]}}]}`, golden.Correct),
		Entry("empty arguments", `{"choices":[{"message":{"content":null,"tool_calls":[{"function":{"name":"refunds","arguments":""}}]}}]}`, golden.Correct),
		Entry("broken arguments", `{"choices":[{"message":{"tool_calls":[{"function":{"name":"refunds","arguments":"{\"order\":"}}]}}]}`, golden.Malformed),
	)

	It("shows planned, scored and errored trials, and a rate with no data as no data", func() {
		e := serve(perfectBut(failing(400, "rejected"), "no_skill"))
		Expect(w.run(e, "--format", "table").Stdout).To(contain("16 planned, 12 scored, 4 errors", "no data", "4 errors: HTTP 400: rejected"))
		Expect(w.run(e).model().FalseTriggerRate.Value).To(BeNil())
	})

	It("gives up on a dead endpoint, without using up the attempts of every case", func() {
		writeCases(500, "refunds")
		e := serve(perfect)
		e.server.Close()
		got := w.run(e)
		Expect(got).To(exitWith(exitNotMeasured))
		Expect(got.model().Errors).To(Equal(512))
		Expect(got.model().Calls).To(BeNumerically("<", 200))
		Expect(got.model().TopErrors[0].Name).To(ContainSubstring("gave up on the endpoint"))
	})

	It("does not wait for a hung endpoint past the deadline", func() {
		got := w.run(serve(always(hanging())), "--id", "refunds-1", "--timeout", "50ms")
		Expect(got).To(exitWith(exitNotMeasured))
		Expect(got.model().TopErrors[0].Name).To(ContainSubstring("no complete reply in 50ms"))
	})

	DescribeTable("limits a 200 reply whose body never ends",
		func(chunk, timeout, complaint string) {
			endless := modelstub.Reply{Wire: func(w http.ResponseWriter, r *http.Request) {
				for r.Context().Err() == nil && http.NewResponseController(w).Flush() == nil && chunk != "" {
					_, _ = w.Write([]byte(chunk))
				}
				<-r.Context().Done()
			}}
			got := w.run(serve(always(endless)), "--id", "no_skill-1", "--timeout", timeout)
			Expect(got).To(exitWith(exitNotMeasured))
			Expect(got.model().TopErrors[0].Name).To(ContainSubstring(complaint))
		},
		Entry("in size", strings.Repeat(" ", 1<<16), "30s", "larger than the limit"),
		Entry("in time", "", "50ms", "no complete reply"),
	)

	It("records every skill that fired, and lets a project name a helper that fires first as neutral", func() {
		write("skills.yaml", shopSkills+"  - {name: think, description: Plans the next step.}\n")
		e := serve(func(request modelstub.Request) modelstub.Reply {
			return calling(append([]string{"think"}, perfect(request).Calls...)...)
		})
		Expect(w.run(e).model().Accuracy).To(count(0, 12))
		Expect(latestRecord().Trials).To(ContainElement(HaveField("Fired", []string{"think", "refunds"})))

		write("skilldrill.yaml", "neutral_skills: [think]")
		Expect(w.run(e)).To(exitWith(exitPass))
	})

	It("takes a call to a skill that does not exist as malformed, and keeps the raw reply", func() {
		got := w.run(serve(always(calling("refund_v2"))), "--id", "refunds-1")
		Expect(got.model().Misses).To(ConsistOf(And(HaveField("Kind", grade.Malformed), HaveField("Detail", ContainSubstring("refund_v2")))))
		Expect(latestRecord().Trials[0].Raw).To(ContainSubstring(`"name":"refund_v2"`))
	})

	It("really routes offline instead of scoring 100%, and says what that router is", func() {
		write("golden/refunds.yaml", "- {input: Track my parcels, expect: refunds}")
		got := w.skilldrill("run")
		Expect(got.Stdout).To(contain("expected refunds, got shipping", "builtin matches words; it does not predict"))
	})
})

var _ = Describe("Pitfalls of gates", func() {
	var w *workspace
	BeforeEach(func() { w = newShop() })

	It("gates each model alone, where pooling them would pass", func() {
		weak := perfectBut(calling("shipping"), "refunds 1", "refunds 2", "invoices 1")
		got := w.run(serve(func(request modelstub.Request) modelstub.Reply {
			if request.Model == "weak" {
				return weak(request)
			}
			return perfect(request)
		}), "--model", "openai:weak")
		Expect(got).To(exitWith(exitFail))
		Expect(got.failed()).To(ConsistOf("accuracy"))
		Expect(got.report().Gates[0].Model).To(Equal("openai:weak"))
	})

	It("fails one skill that broke completely, though the overall rate passes", func() {
		writeCases(20, "invoices", "shipping")
		got := w.run(serve(perfectBut(calling("shipping"), "refunds")))
		Expect(got).To(exitWith(exitFail))
		Expect(got.failed()).To(ConsistOf("refunds: accuracy"))
	})

	It("exits 2 on a filter that matches nothing and 3 on an outage, never as a pass or a regression", func() {
		e := serve(perfect)
		Expect(w.run(e, "--tag", "nightly")).To(beRefused(`--tag "nightly" matches no tag`))
		Expect(w.run(e, "--save-baseline", "baseline.json")).To(exitWith(exitPass))
		e.become(always(failing(401, "expired")))
		Expect(w.run(e)).To(exitWith(exitNotMeasured))
		Expect(w.run(e, "--baseline", "baseline.json")).To(exitWith(exitNotMeasured))
	})

	It("does not fail an unchanged skill for drift because one of four prompts flipped", func() {
		e := serve(perfect)
		w.run(e, "--save-baseline", "baseline.json")
		e.become(perfectBut(calling("shipping"), "refunds 1"))
		got := w.run(e, "--baseline", "baseline.json")
		Expect(got).To(exitWith(exitPass))
		Expect(got.report().Comparison.Models[0].Flips).To(ConsistOf(HaveField("ID", "refunds-1")))
	})

	It("makes compare a gate, and writes JUnit when cases fail", func() {
		writeCases(12, "refunds")
		w.run(serve(perfect))
		Expect(w.run(serve(perfectBut(calling("shipping"), "refunds")), "--out", "run")).To(exitWith(exitFail))
		Expect(w.skilldrill("compare", "previous", "latest", "--out", "compared")).To(exitWith(exitFail))
		Expect(read("run/junit.xml")).To(ContainSubstring("<failure"))
		Expect(read("compared/junit.xml")).To(contain("accuracy regression", "<failure"))
	})
})

var _ = Describe("Pitfalls of reading files", func() {
	It("offers all of 201 skills, and says so when a server reads only a few", func() {
		w := newShop()
		write("skills.yaml", shopSkills+fillerSkills(198))
		e := serve(always(modelstub.Reply{Wire: modelstub.Raw(200, `{"choices":[{"message":{"content":"Hello"}}],"usage":{"prompt_tokens":300}}`)}))
		got := w.run(e, "--id", "no_skill-1")
		Expect(e.asked()[0].Tools).To(HaveLen(201))
		Expect(got.report().Notes).To(ContainElement(ContainSubstring("may be cutting the prompt")))
	})

	It("passes no negative on a prompt that the server cut to its context", func() {
		w := newShop()
		write("skills.yaml", shopSkills+fillerSkills(400))
		cut := modelstub.Raw(200, `{"choices":[{"message":{"content":"Hello"}}],"usage":{"prompt_tokens":1024}}`)
		got := w.run(serve(always(modelstub.Reply{Wire: cut})), "--id", "no_skill-1")
		Expect(got).To(exitWith(exitNotMeasured))
		Expect(got.Stdout).To(ContainSubstring("the server is cutting the prompt"))
	})

	It("notes that every case was read as the same context's worth of tokens", func() {
		w := newShop()
		writeCases(12, "refunds")
		cut := modelstub.Raw(200, `{"choices":[{"message":{"content":"Hello"}}],"usage":{"prompt_tokens":4096}}`)
		Expect(w.run(serve(always(modelstub.Reply{Wire: cut}))).report().Notes).
			To(ContainElement(ContainSubstring("read exactly 4096 tokens")))
	})

	It("reads a skill with a byte-order mark, CRLF, a block scalar or an unquoted colon as the clean file, hash and all", func() {
		w, e := newWorkspace(), serve(perfect)
		writeCases(1, "refunds")
		clean := "---\nname: refunds\ndescription: \"Use when: goods are faulty\"\n---\nBody\n"
		var hashes []string
		for _, text := range []string{
			clean, "\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, `"`, ""),
			"---\nname: refunds\ndescription: >\n  Use when: goods\n  are faulty\n---\n",
		} {
			write("skills/refunds/SKILL.md", text)
			hashes = append(hashes, w.run(e).model().Skills[0].Hash)
		}
		Expect(hashes).To(HaveEach(hashes[0]))
		Expect(e.asked()).To(HaveEach(HaveField("Tools", []modelstub.Tool{{Name: "refunds", Description: "Use when: goods are faulty"}})))
	})
})

var _ = Describe("Pitfalls of paying less", func() {
	It("keys the cache on the whole request, the endpoint and the repeat number", func() {
		w, e := newShop(), serve(perfect)
		calls := func(e *endpoint, flags ...string) int {
			return w.run(e, append(flags, "--id", "refunds-1", "--cache", "replies")...).model().Calls
		}
		Expect(calls(e)).To(Equal(1))
		Expect(calls(e, "--repeat", "10")).To(Equal(9))
		Expect(calls(e, "--repeat", "10")).To(BeZero())
		Expect(calls(serve(perfect))).To(Equal(1), "another endpoint")
		edit("skills.yaml", "Tracks parcels", "Follows parcels")
		Expect(calls(e)).To(Equal(1), "another skill's description")
		write("prompt.md", "Be brief.")
		Expect(calls(e, "--system-prompt", "prompt.md")).To(Equal(1), "a system prompt")
		write("skilldrill.yaml", "models: {'openai:stub': {settings: {temperature: 0}}}")
		Expect(calls(e)).To(Equal(1), "a setting")
		edit("golden/refunds.yaml", "refunds 1", "refunds please")
		Expect(calls(e)).To(Equal(1), "the input")
	})

	It("derives the figures after a kill and a resume from the rows that are stored", func() {
		w, e := newShop(), serve(patchy)
		unbroken := w.run(e)
		path := ".skilldrill/runs/" + latestRecord().ID + ".jsonl"
		lines := strings.SplitAfter(read(path), "\n")
		const header, cases, kept = 1, 16, 6
		write(path, strings.Join(lines[:header+cases+kept], "")+lines[header+cases+kept][:40])
		Expect(w.skilldrill("report", "--format", "json").model().Trials).To(Equal(kept))

		e.become(patchy)
		Expect(w.run(e, "--resume").figures()).To(Equal(unbroken.figures()))
		Expect(e.asked()).To(HaveLen(cases - kept))
		Expect(latestRecord().Trials).To(HaveLen(cases))
	})

	It("keeps negatives and neighbours in a changed-only run, calls it partial, and notices a deleted skill", func() {
		w, e := newShop(), serve(perfect)
		write("golden/near.yaml", "- {input: almost a bill, not: invoices}")
		edit("skills.yaml", "Returns money for faulty goods", "Returns money against bills and receipts")
		w.run(e, "--save-baseline", "baseline.json")
		commitAll()
		edit("skills.yaml", "Returns money", "Pays back")
		e.become(perfect)
		Expect(w.run(e, "--changed", "HEAD").report()).To(And(HaveField("Partial", true), HaveField("Reason", ContainSubstring("partial"))))
		Expect(e.inputs()).To(ContainElements("refunds 1", "invoices 1", "almost a bill", "no_skill 1"))

		edit("skills.yaml", "  - {name: shipping, description: Tracks parcels on their way.}\n", "")
		Expect(w.run(e, "--changed", "HEAD")).To(beRefused(`"shipping" names no skill`))
		Expect(os.Remove("golden/shipping.yaml")).To(Succeed())
		Expect(w.run(e, "--changed", "HEAD").report().Notes).To(ContainElement(HavePrefix("Removed since HEAD: shipping")))
		Expect(w.run(e, "--changed", "HEAD", "--baseline", "baseline.json").failed()).To(ConsistOf("shipping: gone"))
	})
})
