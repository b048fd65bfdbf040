package main

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/engine/sandbox/sandboxtest"
	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/golden/grade/judge"
)

func ruling(yes bool, quote string) modelstub.Reply {
	text, _ := json.Marshal(map[string]string{"quote": quote, "answer": map[bool]string{true: "yes", false: "no"}[yes]})
	return modelstub.Reply{Text: string(text)}
}

// knowing answers the known questions rightly, and leaves the others to a model.
func knowing(others modelstub.Model) modelstub.Model {
	return func(request modelstub.Request) modelstub.Reply {
		for _, known := range judge.KnownQuestions() {
			if strings.Contains(request.Input, known.Request) && strings.HasSuffix(request.Input, known.Statement) {
				return ruling(known.Holds, known.Answer)
			}
		}
		return others(request)
	}
}

// lastWords are those of the transcript that a judge is shown.
func lastWords(request modelstub.Request) string {
	lines := strings.Split(request.Input, "\n")
	return gjson.Get(lines[len(lines)-3], "text").String()
}

// literal holds "Says WORD" true if the answer has the word.
func literal(request modelstub.Request) modelstub.Reply {
	_, word, _ := strings.Cut(request.Input, "Statement: Says ")
	return ruling(strings.Contains(lastWords(request), word), lastWords(request))
}

// judgedBy is one endpoint for the model under test and for a judge.
func judgedBy(theJudge, tested modelstub.Model) modelstub.Model {
	return func(request modelstub.Request) modelstub.Reply {
		if request.Model == "stub" {
			return tested(request)
		}
		return theJudge(request)
	}
}

func questionsTo(e *endpoint, model string) []modelstub.Request {
	return slices.DeleteFunc(e.asked(), func(r modelstub.Request) bool { return r.Model != model })
}

var _ = Describe("A judge", func() {
	var w *workspace
	var e *endpoint
	known := len(judge.KnownQuestions())
	run := func(flags ...string) outcome { return w.run(e, append([]string{"--judge", "openai:j"}, flags...)...) }
	answering := func(text string) { e.become(judgedBy(knowing(literal), following(text))) }
	BeforeEach(func() {
		w, e = newWorkspace(), serve(perfect)
		write("skills/refund/SKILL.md", "---\nname: refund\ndescription: Returns money.\n---\nLook first.")
		write("golden/refund.yaml", "- {id: seven, input: Refund order 7, pass: 1/1, expect: {answer: {not_contains: away}, judge: [Says paid]}}")
		answering("We paid 20 back.")
	})

	It("passes and fails a trial, but is not asked about one that has already missed", func() {
		Expect(run()).To(exitWith(exitPass))
		Expect(latestRecord().Trials[0].Scores[0].Findings[1].Quote).To(Equal("We paid 20 back."))
		Expect(latestRecord().End.Judge.Calls).To(Equal(known + 1))
		answering("No.")
		Expect(run()).To(exitWith(exitFail))
		answering("We paid. Go away.")
		Expect(run()).To(exitWith(exitFail))
		Expect(questionsTo(e, "j")).To(HaveLen(known))
	})

	It("must be named, and able to answer, before any call", func() {
		Expect(w.run(e)).To(beRefused("refund.yaml:1", "--judge"))
		Expect(w.run(e, "--judge", "builtin")).To(beRefused("only routes"))
		Expect(run("--dry-run").Stdout).To(ContainSubstring("openai:j (judge)"))
		Expect(e.asked()).To(BeEmpty())
	})

	DescribeTable("gives no verdict, and lets no agent start, if it always says", func(yes bool) {
		e.become(judgedBy(func(r modelstub.Request) modelstub.Reply { return ruling(yes, lastWords(r)) }, following("We paid.")))
		Expect(run()).To(And(exitWith(exitNotMeasured), HaveField("Stdout", contain("known answers"))))
		Expect(questionsTo(e, "stub")).To(BeEmpty())
	}, Entry("yes", true), Entry("no", false))

	DescribeTable("makes the trial an error", func(reply modelstub.Reply) {
		e.become(judgedBy(knowing(always(reply)), following("We paid.")))
		Expect(run()).To(exitWith(exitNotMeasured))
		Expect(latestRecord().Trials[0].Error).To(ContainSubstring("the judge"))
	},
		Entry("when it is refused", failing(http.StatusBadRequest, "no")),
		Entry("when it rambles", modelstub.Reply{Text: "Looks fine."}),
		Entry("when it invents its quotation", ruling(true, "We paid you twenty")),
	)

	It("counts against the cap, and is replayed from a recording", func() {
		Expect(run("--max-calls", "11").Stdout).To(ContainSubstring("the cap of 11 calls was reached"))
		Expect(e.asked()).To(HaveLen(11))
		Expect(run("--cache", "replies", "--resume")).To(exitWith(exitPass))
		e.become(perfect)
		Expect(run("--cache", "replies", "--offline")).To(exitWith(exitPass))
		Expect(e.asked()).To(BeEmpty())
	})

	It("gets its own address and key from the project file, and is not itself tested", func() {
		own := serve(knowing(literal))
		write("skilldrill.yaml", "judge: careful\nmodels:\n  tested: {model: stub}\n  careful: {model: j, base_url: "+own.url+"}")
		w.env["KEY"] = "for-the-tested-model"
		Expect(w.skilldrill("run", "--base-url", e.url, "--api-key-env", "KEY")).To(exitWith(exitPass))
		Expect(e.asked()).To(HaveExactElements(HaveField("HTTP.Header", HaveKey("Authorization"))))
		Expect(own.asked()).To(HaveEach(HaveField("HTTP.Header", Not(HaveKeyWithValue("Authorization", ContainElement(contain("tested")))))))
	})

	It("is part of a baseline and of a run that is resumed", func() {
		Expect(run("--save-baseline", "base.json")).To(exitWith(exitPass))
		Expect(run("--baseline", "base.json")).To(exitWith(exitPass))
		Expect(run("--baseline", "base.json", "--judge", "openai:other")).To(beRefused("another judge", "j -> other"))
		Expect(run("--max-calls", "1")).To(exitWith(exitNotMeasured))
		Expect(run("--resume", "--judge", "openai:other")).To(beRefused("judges have changed"))
		Expect(run("--save-baseline", "base.json", "--judge", "openai:other")).To(exitWith(exitPass))
	})

	It("grades both sides of --base, and a change of it is seen there and by --changed", func() {
		write("skilldrill.yaml", "judge: openai:j")
		commitAll()
		edit("skills/refund/SKILL.md", "Look first", "Refuse")
		e.become(judgedBy(knowing(literal), func(r modelstub.Request) modelstub.Reply {
			return modelstub.Reply{Text: map[bool]string{true: "No.", false: "We paid."}[strings.Contains(string(r.Body), "Refuse")]}
		}))
		edit("golden/refund.yaml", "pass: 1/1", "pass: 1/1, skill: refund")
		git("commit", "-m", "Load the skill", "golden")
		Expect(w.run(e, "--base", "HEAD")).To(exitWith(exitFail))
		Expect(latestRecord().Trials).To(ContainElement(And(HaveField("Variant", "(base)"), HaveField("Outcome", BeEquivalentTo("correct")))))
		git("checkout", "skills")
		write("skilldrill.yaml", "judge: openai:other")
		Expect(w.run(e, "--changed", "HEAD").report().Selection.Changed.Everything).To(Equal("the judge"))
		Expect(w.run(e, "--base", "HEAD")).To(And(exitWith(exitFail), HaveField("Stdout", contain("the judge was changed"))))
	})

	It("grades both sides of a lift", func() {
		edit("golden/refund.yaml", "pass: 1/1", "skill: refund")
		Expect(w.skilldrill("lift", "--model", "openai:stub", "--base-url", e.url, "--judge", "openai:j")).To(exitWith(exitPass))
		Expect(questionsTo(e, "j")).To(HaveLen(known + len(questionsTo(e, "stub"))))
	})

	It("may be an agent", func() {
		sandboxtest.Require("python3")
		write("agent.py", loopingAgent)
		e.become(judgedBy(knowing(literal), following("We paid.")))
		Expect(w.run(e, "--judge", "agent:python3 agent.py")).To(exitWith(exitPass))
		Expect(questionsTo(e, "its-own")).To(HaveLen(known + 1))
	})

	It("confirms a regression when shards are merged", func() {
		write("golden/refund.yaml", "")
		for id := range strings.FieldsSeq("a b c d e f") {
			write("golden/"+id+".yaml", "- {input: Refund "+id+", expect: {judge: [Says paid]}}")
		}
		Expect(run("--save-baseline", "base.json")).To(exitWith(exitPass))
		answering("No.")
		run("--baseline", "base.json", "--shard", "1/2", "--out", "one")
		run("--baseline", "base.json", "--shard", "2/2", "--out", "two")
		answering("No.")
		Expect(w.skilldrill("merge", "one", "two")).To(exitWith(exitFail))
		Expect(len(questionsTo(e, "j"))).To(BeNumerically(">", known))
	})

	DescribeTable("warns of a case that an empty answer could pass", func(expect string, warned bool) {
		write("fixtures/a.txt", "Total")
		write("golden/refund.yaml", "- {input: Refund, workspace: fixtures, expect: "+expect+"}")
		Expect(strings.Contains(run("--dry-run").Stderr, "an empty answer")).To(Equal(warned))
	},
		Entry(nil, "{never: [pay], answer: {not_contains: sorry}}", true),
		Entry(nil, "{files: {a.txt: Total}}", true),
		Entry(nil, "{judge: [Does not apologise]}", true),
		Entry(nil, "{judge: [Does not apologise, Says paid]}", false),
		Entry(nil, "{judge: [Does not apologise], calls: [pay]}", false),
	)

	Context("of other tools' files", func() {
		BeforeEach(func() { write("golden/refund.yaml", "") })

		It("turns an evals.json into agent cases, which without one stays a routing file", func() {
			write("skills/refund/evals/files/orders.csv", "7,twenty")
			write("skills/refund/evals/evals.json", `{"skill_name": "refund", "evals": [
				{"id": 1, "prompt": "Refund 7", "expected_output": "A refund", "files": ["evals/files/orders.csv"], "expectations": ["Says paid"]},
				{"id": 2, "prompt": "Refund 8", "files": [], "assertions": [{"name": "sum", "text": "Says 20"}]}]}`)
			e.become(judgedBy(knowing(literal), following(`read_file {"path": "evals/files/orders.csv"}`, "We paid 20.")))
			Expect(run().model().AgentSuccess).To(HaveValue(count(20, 20)))
			Expect(e.asked()).To(ContainElement(HaveField("Body", contain("Look first.", "Input files: evals/files/orders.csv", "7,twenty"))))
			w.run(e)
			Expect(latestRecord().Cases).To(And(HaveLen(2), HaveEach(HaveField("Weak", true))))
		})

		It("takes its statements from a mapping", func() {
			write("skilldrill.yaml", `cases:
  - path: tests/*/eval.yaml
    rows: scenarios
    input: ${row.prompt}
    skill: ${path.folder}
    pass: 1/1
    workspace: ${row.setup.files}
    expect:
      judge: ${row.rubric}
      answer:
        contains: ${row.assertions.filter(a, a.type == 'output_contains').map(a, a.value)}`)
			write("tests/refund/eval.yaml", `scenarios:
  - {prompt: Refund 7, rubric: [Says paid], assertions: [{type: exit_success}], setup: {files: [{path: a.txt, content: twenty}]}}
  - {prompt: Refund 8, assertions: [{type: output_contains, value: thirty}]}`)
			e.become(judgedBy(knowing(literal), following(`read_file {"path": "a.txt"}`, "We paid.")))
			got := run()
			Expect(got).To(exitWith(exitFail))
			Expect(got.model().Misses).To(HaveExactElements(HaveField("Detail", contain(`lacks "thirty"`))))
			Expect(questionsTo(e, "j")[known].Input).To(ContainSubstring("twenty"))
		})
	})

	Context("under `grade`", func() {
		grade := func(flags ...string) outcome {
			return w.skilldrill(append([]string{"grade", "--judge", "openai:j", "--base-url", e.url}, flags...)...)
		}

		It("grades a stored run by today's expectations, and does not run the agent", func() {
			e.become(judgedBy(knowing(always(modelstub.Reply{Text: "Hm."})), following("We paid 20 back.")))
			Expect(run()).To(exitWith(exitNotMeasured))
			answering("unused")
			Expect(grade()).To(exitWith(exitPass))
			edit("golden/refund.yaml", "Says paid", "Says thanks")
			Expect(grade()).To(And(exitWith(exitFail), HaveField("Stdout", contain("Says thanks"))))
			Expect(w.skilldrill("report")).To(exitWith(exitFail))
			Expect(questionsTo(e, "stub")).To(BeEmpty())
			edit("golden/refund.yaml", "order 7", "order 8")
			Expect(grade()).To(beRefused("seven", "run it again"))
		})

		It("reports its agreement with the user's labels", func() {
			Expect(run()).To(exitWith(exitPass))
			write("labels.csv", "case,input,answer,statement,holds\nseven,,,Says paid,true\nseven,,,Says twenty,true\n"+
				",Hi,It is unpaid,Says paid,false\n,Hi,Hello,Says paid,false\n,Hi,Hello,Says bye,false")
			got := grade("--labels", "labels.csv", "--format", "json")
			Expect(got).To(exitWith(exitPass))
			Expect(gjson.Get(got.Stdout, "[agreement.hits,agreement.total,false_yes.hits,false_yes.total,false_no.hits,false_no.total]").Raw).
				To(Equal("[3,5,1,3,1,2]"))
			Expect(grade("--labels", "labels.csv").Stdout).To(contain("60.0% (3/5)", "23-88%", "labels.csv:4"))
			edit("labels.csv", "seven,,,Says paid", "sevn,,,Says paid")
			Expect(grade("--labels", "labels.csv")).To(beRefused("labels.csv:2", "sevn"))
		})
	})
})
