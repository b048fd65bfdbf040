package main

import (
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/sandbox/sandboxtest"
	"github.com/skilldrill/skilldrill/faults/modelstub"
)

var _ = Describe("The verdict on a user's own agent", func() {
	var w *workspace
	run := func(e *endpoint, flags ...string) outcome {
		return w.skilldrill(append([]string{"run", "--base-url", e.url}, flags...)...)
	}
	BeforeEach(func() {
		sandboxtest.Require("python3")
		w = newShop()
		writeCases(1, "refunds", "no_skill")
		write("agent.py", loopingAgent)
		write(".gitignore", "environment.txt\n__pycache__\n")
		write("skilldrill.yaml", "models: {mine: {agent: python3 agent.py}}")
	})

	DescribeTable("passes no negative", func(reply modelstub.Reply, code int, words string) {
		got := run(serve(always(reply)), "--id", "no_skill-1")
		Expect(got).To(And(exitWith(code), HaveField("Stdout", contain(words))))
	},
		Entry("on a call left in the text", modelstub.Reply{Text: "<tool_call>refunds"}, exitFail, "unparsed"),
		Entry("on a made-up tool", calling("pay"), exitFail, "not on offer"),
		Entry("on a skill called beside another tool", modelstub.Reply{Calls: []string{"search", "refunds"}}, exitFail, "refunds"),
		Entry("on an empty reply", modelstub.Reply{Text: " "}, exitNotMeasured, "the reply is empty"),
	)

	It("ends within seconds on a rate limit that never clears", func() {
		writeCases(10, "no_skill")
		started := time.Now()
		Expect(run(serve(always(failing(http.StatusTooManyRequests, "slow down"))))).To(exitWith(exitNotMeasured))
		Expect(time.Since(started)).To(BeNumerically("<", 20*time.Second))
	})

	It("ends an agent that hangs, and does not wait for a child that it leaves", func() {
		write("agent.py", "import time; time.sleep(600)")
		Expect(run(serve(perfect), "--timeout", "100ms")).To(And(exitWith(exitNotMeasured), HaveField("Stdout", contain("did not end"))))
		write("agent.py", "import os, time\nif os.fork() == 0: os.setsid(); time.sleep(600)"+loopingAgent)
		Expect(run(serve(perfect))).To(exitWith(exitPass))
	})

	It("stores no part of a secret that a crash prints", func() {
		w.env["TOKEN"] = strings.Repeat("hush", 30)
		write("skilldrill.yaml", "models: {mine: {agent: python3 agent.py, env: [TOKEN]}}")
		write("agent.py", "import os, sys; sys.exit(os.environ['TOKEN'] + ' and' * 90)")
		Expect(run(serve(perfect), "--out", "out")).To(exitWith(exitNotMeasured))
		Expect(read("out/record.jsonl")).To(And(ContainSubstring("and and"), Not(ContainSubstring("hush"))))
	})

	It("sends a named key only to the maker of the entry's api", func() {
		e := serve(perfect)
		w.env["OPENAI_BASE_URL"], w.env["ANTHROPIC_BASE_URL"], w.env["MINE"] = e.url, e.url, "an-anthropic-key"
		write("skilldrill.yaml", "models: {mine: {agent: python3 agent.py, api: anthropic, api_key_env: MINE}}")
		Expect(w.skilldrill("run")).To(exitWith(exitPass))
		Expect(e.asked()).To(HaveEach(HaveField("HTTP.Header", Not(HaveKey("Authorization")))))
	})

	DescribeTable("fails after an edit that breaks the agent", func(entry string, flags ...string) {
		writeCases(10, "refunds")
		write("skilldrill.yaml", "models: {mine: {agent: "+entry+"}}")
		write("main.py", "import agent")
		e := serve(func(request modelstub.Request) modelstub.Reply {
			if request.Tools[1].Name != "refunds" {
				return modelstub.Reply{Text: "No."}
			}
			return perfect(request)
		})
		Expect(run(e, "--save-baseline", "b.json")).To(exitWith(exitPass))
		commitAll()
		edit("agent.py", `"refunds"`, `"other"`)
		Expect(run(e, flags...)).To(And(exitWith(exitFail), HaveField("Stdout", contain("accuracy regression"))))
	},
		Entry("with --base", "python3 agent.py", "--base", "HEAD"),
		Entry("with --base, in a module that it imports", "python3 main.py", "--base", "HEAD"),
		Entry("with --changed", "python3 agent.py", "--baseline", "b.json", "--changed=HEAD"),
		Entry("with --changed, in a module that it imports", "python3 main.py", "--baseline", "b.json", "--changed=HEAD"),
	)

	It("is the same from shards", func() {
		e := serve(always(calling("refunds")))
		run(e, "--shard", "1/2", "--out", "one")
		run(e, "--shard", "2/2", "--out", "two")
		Expect(w.skilldrill("merge", "one", "two")).To(exitWith(exitFail))
	})

	It("starts nothing for --dry-run, and answers route", func() {
		e := serve(always(calling("refunds")))
		Expect(run(e, "--dry-run")).To(exitWith(exitPass))
		Expect("environment.txt").NotTo(BeAnExistingFile())
		Expect(w.skilldrill("route", "--base-url", e.url, "Money back").Stdout).To(contain("refunds"))
	})
})
