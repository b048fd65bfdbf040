package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

// underActions makes the current folder a checkout.
func (w *workspace) underActions() {
	runner := GinkgoT().TempDir()
	w.env["GITHUB_ACTIONS"] = "true"
	w.env["GITHUB_WORKSPACE"], _ = os.Getwd()
	w.env["GITHUB_STEP_SUMMARY"], w.env["GITHUB_OUTPUT"] = filepath.Join(runner, "summary"), filepath.Join(runner, "output")
}

func (o outcome) commands(level string) []string {
	return regexp.MustCompile(`(?m)^\s*::`+level+`.*$`).FindAllString(o.Stderr, -1)
}

var _ = Describe("Under GitHub Actions", func() {
	var w *workspace
	stepSummary := func() string { return read(w.env["GITHUB_STEP_SUMMARY"]) }
	BeforeEach(func() {
		w = newShop()
		w.underActions()
	})

	It("annotates the skill's and the case's line, and leaves standard output to the report", func() {
		got := w.run(serve(perfectBut(calling("shipping"), "refunds")))
		Expect(got.report().Verdict).To(Equal("fail"))
		Expect(got.commands("error")).To(ContainElements(
			HavePrefix("::error file=skills.yaml,line=3,title=FAIL refunds%3A accuracy::"),
			"::error file=golden/refunds.yaml,line=2,title=wrong skill%3A expected refunds%2C got shipping::> refunds 1"))
		Expect(stepSummary()).To(HavePrefix("## FAIL"))
		Expect(read(w.env["GITHUB_OUTPUT"])).To(ContainSubstring("verdict=fail\n"))
	})

	It("gives paths from the top of the checkout, and none for a file outside it", func() {
		e := serve(perfectBut(calling("shipping"), "refunds 1"))
		top := w.env["GITHUB_WORKSPACE"]
		w.env["GITHUB_WORKSPACE"] = filepath.Dir(top)
		Expect(w.run(e).Stderr).To(ContainSubstring("file=%s/golden/refunds.yaml,", filepath.Base(top)))
		w.env["GITHUB_WORKSPACE"] = GinkgoT().TempDir()
		Expect(w.run(e).Stderr).To(And(ContainSubstring("refunds.yaml:2"), Not(ContainSubstring("file="))))
	})

	It("only warns in a run that passes, and not of a miss that the baseline had", func() {
		e := serve(perfectBut(calling("shipping"), "refunds 1"))
		got := w.run(e, "--save-baseline", "baseline.json")
		Expect(got).To(exitWith(exitPass))
		Expect(got.commands("error")).To(BeEmpty())
		Expect(got.commands("warning")).To(ContainElement(ContainSubstring("refunds 1")))
		Expect(w.run(e, "--baseline", "baseline.json").Stderr).NotTo(ContainSubstring("refunds 1"))
	})

	It("keeps within the limits on annotations and on the summary, and says so", func() {
		write(w.env["GITHUB_STEP_SUMMARY"], strings.Repeat("x", 1<<20-300))
		got := w.run(serve(always(calling("refunds", "shipping"))))
		Expect(got.commands("error")).To(HaveLen(9))
		Expect(got.commands("notice")).To(ConsistOf(ContainSubstring("more than GitHub would show")))
		Expect(len(stepSummary())).To(BeNumerically("<=", 1<<20))
		Expect(stepSummary()[1<<20-300:]).To(contain("## FAIL", "cut to fit"))
	})

	It("puts a mistake in a file on its line", func() {
		edit("golden/refunds.yaml", "expect: refunds", "expect: refund")
		Expect(w.skilldrill("run").commands("error")).To(ConsistOf(HavePrefix("::error file=golden/refunds.yaml,line=2,")))
		Expect(stepSummary()).To(contain("## ERROR", "refunds.yaml:2"))
	})

	It("keeps its verdict when the summary cannot be written", func() {
		w.env["GITHUB_STEP_SUMMARY"] = "no/such/folder"
		Expect(w.run(serve(perfect))).To(And(exitWith(exitPass), HaveField("Stderr", ContainSubstring("warning: GITHUB_STEP_SUMMARY"))))
	})

	It("can be turned off", func() {
		w.env["SKILLDRILL_GITHUB"] = "off"
		Expect(w.run(serve(always(calling("refunds")))).commands("")).To(BeEmpty())
		Expect(w.env["GITHUB_STEP_SUMMARY"]).NotTo(BeAnExistingFile())
	})

	DescribeTable("a prompt, description or reply stays text",
		func(text string) {
			quoted, _ := json.Marshal("x " + text)
			bare, _ := json.Marshal(text)
			write("golden/odd.json", `[{"id":`+string(bare)+`,"input":`+string(bare)+`,"expect":"refunds","critical":true}]`)
			e := serve(perfect)
			w.run(e, "--save-baseline", "baseline.json")
			Expect(os.Remove("skills.yaml")).To(Succeed())
			write("skills.json", `{"skills":[{"name":"invoices","description":"Bills."},{"name":"shipping","description":"Parcels."},{"name":"refunds","description":`+string(quoted)+`}]}`)
			e.become(always(modelstub.Reply{Text: text, Served: text}))
			for _, format := range []string{"table", "markdown", "junit", "json"} {
				got := w.run(e, "--baseline", "baseline.json", "--verbose", "--format", format)
				Expect(got).To(And(exitWith(exitFail), HaveField("Stdout", ContainSubstring("forged"))))
				Expect(got.Stdout+got.Stderr+stepSummary()).NotTo(MatchRegexp(`[\x00-\x08\x0b-\x1f\x7f-\x9f\x{202e}]|#\p{Cf}*#(vso)?\[`), format)
				Expect(got.Stdout+stepSummary()).NotTo(MatchRegexp(`(?m)^[\s\p{Cf}]*::`), format)
				Expect(got.commands("")).To(HaveEach(MatchRegexp(`^::(error|warning|notice) (file=[\w/.]+,line=\d+,)?title=[^:,]*::`)))
				Expect(got.commands("error")).To(ContainElement(ContainSubstring("forged")))
				Expect(got.Stderr).NotTo(ContainSubstring("forged%0A::"))
			}
			Expect(stepSummary()).NotTo(MatchRegexp("[^\\\\][<\\[`]|@team|://|#12"))
			Expect(w.run(e).report().Gates).To(ContainElement(HaveField("Case", text)), "JSON holds the text as it was")
		},
		Entry("HTML", `<script>forged</script><!-- <img src=x>`),
		Entry("Markdown", "[forged](https://x.test) `a` | @team #12\n# b"),
		Entry("XML control characters", "forged\x01\x08\x0b]]>\uffff"),
		Entry("terminal escapes", "\x1b]0;forged\x07\u009b2J\u202e\x7f"),
		Entry("workflow commands", "::add-mask::forged\r\n::stop-commands::x ##[error]y ##vso[task.z]"),
		Entry("commands behind invisible characters", "\u200b::error::forged #\u200b#[error]"),
		Entry("the runner's own escapes", "forged%0A::error,file=a::b"),
		Entry("a formula", `=HYPERLINK("forged")`),
	)
})

var _ = Describe("run --no-model", func() {
	var w *workspace
	var e *endpoint
	BeforeEach(func() {
		w, e = newShop(), serve(perfect)
		write("skilldrill.yaml", "models:\n  hosted: {model: m, api_key_env: KEY, base_url: "+e.url+"}\ngates: {min_accuracy: 100%}\nbaseline: baseline.json\n")
		write("golden/hard.yaml", "cases: [{input: invoices money for faulty goods returns refunds, expect: invoices, critical: true}]")
		w.env["KEY"] = "made-up"
		Expect(w.skilldrill("run", "--save-baseline", "baseline.json")).To(exitWith(exitPass))
		delete(w.env, "KEY")
		e.become(perfect)
		w.underActions()
	})

	It("neither passes, nor fails builtin on the model's baseline and thresholds", func() {
		got := w.skilldrill("run", "--no-model", "--format", "json")
		Expect(got).To(exitWith(exitNotMeasured))
		Expect(got.report().Reason).To(HavePrefix("the model was not measured (hosted)"))
		Expect(got.report().Gates).To(ContainElement(And(HaveField("Rule", "critical_case"), HaveField("Status", BeEquivalentTo("warn")))))
		Expect(read(w.env["GITHUB_STEP_SUMMARY"])).To(HavePrefix("## INCONCLUSIVE: the model was not measured"))
		Expect(read(w.env["GITHUB_OUTPUT"])).To(Equal("verdict=inconclusive\nonly-unmeasured=false\n"))
		Expect(e.asked()).To(BeEmpty())
		Expect(w.skilldrill("report", "--format", "json").report().Reason).To(Equal(got.report().Reason))
	})

	It("fails for what needs no model, and still says that none was measured", func() {
		edit("skills.yaml", "  - {name: shipping, description: Tracks parcels on their way.}\n", "")
		Expect(os.Remove("golden/shipping.yaml")).To(Succeed())
		got := w.skilldrill("run", "--no-model", "--format", "json")
		Expect(got.failed()).To(ConsistOf("shipping: gone"))
		Expect(got.report().Reason).To(ContainSubstring("not measured"))
		Expect(read(w.env["GITHUB_OUTPUT"])).To(ContainSubstring("only-unmeasured=false"))
	})

	It("fails a skill case that needs no model", func() {
		write("count/manifest.yaml", "name: count\nversion: 1.0.0\ndescription: Counts stock.\nauth: {scope: read_only}\nexecutor: {http: {url: "+e.url+"/none}}\n")
		write("golden/count.yaml", "cases: [{id: counts, skill: count, input: {}, expect: {output: {total: 1}}}]")
		got := w.skilldrill("run", "--no-model", "--skills", "skills.yaml", "--skills", "count", "--format", "json")
		Expect(got.failed()).To(ConsistOf("count:counts: skill case"))
	})

	It("judges builtin as ever where it was asked for", func() {
		Expect(w.skilldrill("run", "--no-model", "--model", "hosted,builtin", "--format", "json").failed()).To(ContainElement("accuracy"))
	})

	It("changes nothing where there is no language model", func() {
		Expect(os.Remove("skilldrill.yaml")).To(Succeed())
		Expect(os.Remove("golden/hard.yaml")).To(Succeed())
		Expect(w.skilldrill("run", "--no-model")).To(exitWith(exitPass))
	})

	It("stays unmeasured when shards are merged", func() {
		w.skilldrill("run", "--no-model", "--shard", "1/2", "--out", "a")
		w.skilldrill("run", "--no-model", "--shard", "2/2", "--out", "b")
		Expect(w.skilldrill("merge", "a", "b", "--format", "json").report().Reason).To(HavePrefix("the model was not measured"))
	})

	It("cannot replace the baseline", func() {
		before := read("baseline.json")
		Expect(w.skilldrill("run", "--no-model", "--save-baseline", "baseline.json").Stderr).To(ContainSubstring("baseline not saved"))
		Expect(read("baseline.json")).To(Equal(before))
	})
})
