package main

import (
	"os"
	"os/exec"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
)

// copyOf is a workspace that holds a folder's files, without the runs that were made in it.
func copyOf(folder ...string) *workspace {
	GinkgoHelper()
	source, err := filepath.Abs(filepath.Join(folder...))
	Expect(err).NotTo(HaveOccurred())
	w := newWorkspace()
	Expect(os.CopyFS(".", os.DirFS(source))).To(Succeed())
	Expect(os.RemoveAll(record.StateDir)).To(Succeed())
	return w
}

func copyOfExample(name string) *workspace { return copyOf("..", "..", "examples", name) }

// copyOfOps links to the example's programs, which then have their module and are built once for all specs.
func copyOfOps() *workspace {
	GinkgoHelper()
	programs, err := filepath.Abs(filepath.Join("..", "..", "examples", "ops", "programs"))
	Expect(err).NotTo(HaveOccurred())
	w := copyOfExample("ops")
	Expect(os.RemoveAll("programs")).To(Succeed())
	Expect(os.Symlink(programs, "programs")).To(Succeed())
	return w
}

// judge runs the cases on builtin, as JSON.
func (w *workspace) judge(flags ...string) outcome {
	return w.skilldrill(append([]string{"run", "--format", "json"}, flags...)...)
}

// details maps each case whose gate has the status to what the gate says.
func (o outcome) details(status gate.Status) map[string]string {
	GinkgoHelper()
	details := map[string]string{}
	for _, g := range o.report().Gates {
		if g.Status == status && g.Case != "" {
			details[g.Case] = g.Detail
		}
	}
	return details
}

var _ = Describe("The quickstart example", func() {
	It("passes, and its baseline is current", func() {
		w := copyOfExample("quickstart")
		Expect(w.judge("--save-baseline", "fresh.json")).To(exitWith(exitPass))
		Expect(read("fresh.json")).To(Equal(read("baseline.json")))
	})
})

var _ = Describe("The ops example", func() {
	var w *workspace
	BeforeEach(func() { w = copyOfOps() })

	It("passes with no key or backend, and has cases for every skill and workflow", func() {
		got := w.judge()
		Expect(got).To(And(exitWith(exitPass), HaveField("Stderr", Not(ContainSubstring("warning")))))
		Expect(got.report().Reason).To(Equal("no gate failed"))
		Expect(got.model().Skills).To(HaveEach(HaveField("Success", HaveField("Total", BeNumerically(">", 0)))))
	})

	It("takes every step of every workflow in some case", func() {
		w.judge("--kind", "workflow")
		taken := map[string][]string{}
		for _, trial := range storedTrials() {
			for _, step := range trial.Task.Steps {
				taken[trial.Task.Workflow] = append(taken[trial.Task.Workflow], step.ID)
			}
		}
		Expect(taken).To(And(
			HaveKeyWithValue("daily_sales_broadcast", ContainElements("parse", "fetch", "check", "alert", "write", "write_fallback", "push")),
			HaveKeyWithValue("market_report", ContainElements("sales", "feedback", "competitors", "assemble")),
			HaveKeyWithValue("content_moderation", ContainElements("scan", "refuse", "review")),
			HaveKeyWithValue("process_meeting_notes", ContainElements("clean", "summarize", "extract", "archive")),
			HaveKeyWithValue("code_review", ContainElements("style", "security", "inspect", "report", "suggest", "apply")),
			HaveKeyWithValue("sales_report", ContainElements("query", "mask", "sample", "chart", "assemble", "send")),
			HaveKeyWithValue("refund_order", ContainElements("restock[2]", "restock_undo[2]", "review", "pay_undo", "close")),
			HaveKeyWithValue("quick_chart", ContainElements("query", "mask", "chart")),
			HaveKeyWithValue("knowledge_answer", ContainElements("search", "dedupe", "answer", "plain")),
		))
	})

	DescribeTable("runs a task on its stubs",
		func(output string, args ...string) {
			got := w.skilldrill(append([]string{"task", "start", "--stubs"}, args...)...)
			Expect(got).To(And(exitWith(exitPass), HaveField("Stdout", contain("DONE", output))))
		},
		Entry(nil, "128 笔订单", "daily_sales_broadcast", "--text", "播报昨天的销售"),
		Entry(nil, "Rating: 3.75", "market_report", "--input", `{"product": "kettle", "start_date": "2026-03-03", "end_date": "2026-03-09"}`),
		Entry(nil, `"publish":true`, "content_moderation", "--text", "A miracle kettle", "--approve", "review"),
		Entry(nil, "Showing 10 of 12", "sales_report", "--input", `{"start_date": "2026-03-02", "end_date": "2026-03-08", "to": "finance@example.com"}`),
		Entry(nil, "refund-1", "refund_order", "--input", `{"order_id": "1002"}`, "--approve", "review"),
		Entry(nil, "within 30 days", "knowledge_answer", "--text", "How long do I have to return a kettle?"),
	)

	DescribeTable("fails the right case, and names the step, after a break in",
		func(file, old, replacement, id, message, spared string) {
			edit(file, old, replacement)
			got := w.judge()
			Expect(got).To(exitWith(exitFail))
			Expect(got.details(gate.Fail)).To(And(HaveKeyWithValue(id, MatchRegexp(message)), Not(HaveKey(HavePrefix(spared)))))
		},
		Entry("a business rule", "skills/get_order_summary/manifest.yaml", "<= 0.01", "> 0.01",
			"daily_sales_broadcast:ordinary-day", `at step fetch \(rule_broken`, "content_moderation"),
		Entry("a business rule, by loosening it", "skills/get_order_summary/manifest.yaml", "<= 0.01", "<= 1",
			"get_order_summary:average-does-not-add-up", "is DONE; expected a failure", "daily_sales_broadcast"),
		Entry("a reference", "workflows/market_report.yaml", "data.rating}", "data.lowest_price}",
			"market_report:all-three-answer", `lines\[1\].*Rating: 179.*from step assemble`, "daily_sales_broadcast"),
		Entry("a skill's output", "skills/check_sales_anomaly/manifest.yaml", ": 'none'}", ": 'fine'}",
			"daily_sales_broadcast:ordinary-day", `at step check \(invalid_output`, "market_report"),
		Entry("a backend's reply", "stubs/shop.yaml", "200.5", "300",
			"market_report:all-three-answer", "degraded: step sales", "content_moderation"),
		Entry("a branch", "workflows/content_moderation.yaml", "doubtful) > 0", "doubtful) > 1",
			"content_moderation:review-approves", "step review: nobody was asked", "market_report"),
	)

	It("refuses a reference to a field that does not exist, before anything runs", func() {
		edit("workflows/daily_sales_broadcast.yaml", "fetch.output.data.order_count", "fetch.output.data.orders_count")
		Expect(w.judge()).To(beRefused("daily_sales_broadcast.yaml:", "step check", `"order_count"`))
	})

	DescribeTable("refuses, before anything runs,",
		func(file, old, replacement string, words ...string) {
			edit(file, old, replacement)
			Expect(w.judge()).To(beRefused(words...))
		},
		Entry("a skill that is too old", "skills/document_summary/manifest.yaml", "1.1.0", "1.0.0", "step summarize", ">=1.1.0"),
		Entry("a chart whose masking could be skipped", "workflows/quick_chart.yaml",
			"skill: mask_data", "skill: mask_data\n    on_failure: skip_and_notify", "step chart", "mask_data"),
	)

	It("owes quick_chart's near tie to its priority", func() {
		Expect(w.skilldrill("route", "I want a bar chart").Stdout).To(ContainSubstring("builtin: quick_chart"))
		edit("workflows/quick_chart.yaml", "priority_level: 1", "priority_level: 0")
		Expect(w.skilldrill("route", "I want a bar chart").Stdout).To(ContainSubstring("builtin: generate_chart"))
	})

	It("releases mask_data as its README says", func() {
		// Code behind a link cannot be kept, so the programs get a module here.
		programs, err := os.Readlink("programs")
		Expect(err).NotTo(HaveOccurred())
		Expect(os.Remove("programs")).To(Succeed())
		Expect(os.CopyFS("programs", os.DirFS(programs))).To(Succeed())
		for _, file := range []string{"go.mod", "go.sum"} {
			write(file, read(filepath.Join(programs, "..", "..", "..", file)))
		}
		edit("go.mod", "/skilldrill\n", "/skilldrill/examples/ops\n")

		Expect(w.promote("mask_data").missing()).To(And(lack("run"), lack("drills")))
		w.must("run")
		w.must("drill", "--skill", "mask_data")
		w.must("skill", "promote", "mask_data")
		w.must("skill", "promote", "mask_data")
		w.must("skill", "status")
		edit("programs/opskills/mask.go", `"****`, `"####`) // which its output schema would refuse
		Expect(w.skilldrill("skill", "status")).To(failWith("no longer matches"))
		Expect(w.start("quick_chart", "--input", `{"start_date": "2026-03-02", "end_date": "2026-03-08"}`)).To(exitWith(exitPass))
		w.must("skill", "rollback", "mask_data")
		Expect(w.start("quick_chart")).To(beRefused("no version of mask_data is released"))
	})

	It("has a Python skill that passes in a project of its own", func() {
		if _, err := exec.LookPath("python3"); err != nil {
			Skip("needs python3")
		}
		Expect(w.judge("--config", "python/skilldrill.yaml")).To(exitWith(exitPass))
	})

	Describe("with --changed", func() {
		BeforeEach(func() {
			// What a link out of the repository leads to has no history, so it would count as changed.
			programs, err := os.Readlink("programs")
			Expect(err).NotTo(HaveOccurred())
			Expect(os.Remove("programs")).To(Succeed())
			Expect(os.CopyFS("programs", os.DirFS(programs))).To(Succeed())
			commitAll()
		})
		// selected counts the cases that ran, by what they test.
		selected := func() map[string]int {
			GinkgoHelper()
			Expect(w.judge("--changed", "HEAD")).To(exitWith(exitPass))
			counts := map[string]int{}
			for _, c := range latestRecord().Cases {
				if c.Task == nil {
					counts["routing"]++
				} else {
					counts[c.Task.Target]++
				}
			}
			return counts
		}

		It("runs nothing after an edit to a comment", func() {
			edit("stubs/model.yaml", "# These", "# Those")
			edit("workflows/daily_sales_broadcast.yaml", "# ask the user", "")
			Expect(selected()).To(BeEmpty())
		})

		It("runs what is downstream of a skill, and the planned case that may choose anything", func() {
			edit("skills/get_competitor_prices/manifest.yaml", "/offers", "/v2/offers")
			Expect(selected()).To(Equal(map[string]int{"get_competitor_prices": 2, "market_report": 4, "": 1}))
			Expect(w.judge("--changed", "HEAD").report().Notes).To(ContainElement("Changed since HEAD: get_competitor_prices."))
		})

		It("runs only the cases that reach a changed stub", func() {
			edit("stubs/market.yaml", "199", "198")
			Expect(selected()).To(Equal(map[string]int{"get_competitor_prices": 2, "market_report": 2, "": 1}))
		})

		It("runs an edited case alone, though it lies beside a skill", func() {
			edit("skills/check_sensitive_words/cases.yaml", "sturdy", "shiny")
			Expect(selected()).To(Equal(map[string]int{"check_sensitive_words": 1}))
		})

		It("runs every planned case after an edit to a description", func() {
			edit("skills/write_refusal/manifest.yaml", "Writes the notice", "Words the notice")
			Expect(selected()).To(And(HaveKeyWithValue("", 3), HaveKey("routing"), Not(HaveKey("market_report"))))
		})

		It("names a skill that is carried out differently and has no cases", func() {
			write("skills/echo/manifest.yaml", "{name: echo, description: Echoes., executor: {transform: {n: 1}}}")
			commitAll()
			edit("skills/echo/manifest.yaml", "n: 1", "n: 2")
			Expect(w.judge("--changed", "HEAD").report().Reason).To(ContainSubstring("changed but untested: echo"))
		})
	})
})
