package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
)

// copyOfVersion1 is a project with files in the first formats. Users have committed files like
// these, so they are never written again: a later format gets a folder of its own.
func copyOfVersion1() *workspace { return copyOf("testdata", "v1") }

var _ = Describe("Files of format version 1", func() {
	var w *workspace
	BeforeEach(func() { w = copyOfVersion1() })

	It("are read as a record", func() {
		got := w.skilldrill("report", "after.jsonl", "--format", "json")
		Expect(got.failed()).To(ContainElement("refunds: accuracy regression"))
		Expect(got.model().Accuracy).To(count(7, 14))
	})

	It("are read as a baseline", func() {
		got := w.skilldrill("compare", "baseline.json", "before.jsonl", "--format", "json")
		Expect(got).To(exitWith(exitPass))
		Expect(got.report().Comparison).To(And(HaveField("Edits", BeEmpty()), HaveField("Models", ConsistOf(HaveField("Paired", 18)))))
	})

	It("are read as a recording, under the same key", func() {
		replayed := w.skilldrill("run", "--offline", "--cache", "replies", "--format", "json")
		Expect(replayed.model().Cached).To(Equal(18))
		Expect(replayed.figures()).To(Equal(w.skilldrill("report", "before.jsonl", "--format", "json").figures()))
	})
})

var _ = Describe("Releases of format version 1", func() {
	It("still match their evidence, keep each user's version, and roll back", func() {
		w := copyOf("testdata", "v1", "released")
		Expect(w.must("skill", "status").Stdout).To(contain("canary for 50% of users", "routing 10/10"))
		Expect(w.must("skill", "which", "greet", "ana", "bo", "cy", "di").Stdout).To(Equal("ana\t1.1.0\tlive\nbo\t1.2.0\tcanary\ncy\t1.2.0\tcanary\ndi\t1.2.0\tcanary\n"))
		Expect(w.served("greet", "--use", "greet@canary")).To(Equal("v1.2.0"))
		for _, version := range []string{"v1.1.0", "v1.0.0"} {
			w.must("skill", "rollback", "greet")
			Expect(w.served("greet")).To(Equal(version))
		}
		w.must("run")
		Expect(w.must("skill", "promote", "greet").Stdout).To(ContainSubstring("none against"))
	})
})

var _ = Describe("Files of format version 1 with skill and workflow cases", func() {
	var w *workspace
	BeforeEach(func() { w = copyOf("testdata", "v1-tasks") })

	It("are read as a record", func() {
		got := w.skilldrill("report", "after.jsonl", "--format", "json")
		Expect(got.failed()).To(ConsistOf("count:two-words: skill case", "announce:counted: workflow case"))
		Expect(*got.model().WorkflowSuccess).To(count(1, 3))
	})

	It("are read as a baseline, whose cases still pair and whose replies are found under the same key", func() {
		got := w.judge("--offline", "--cache", "replies", "--baseline", "baseline.json")
		Expect(got).To(exitWith(exitPass))
		Expect(got.model().Cached).To(Equal(2))
		Expect(got.report().Comparison.Models).To(ConsistOf(HaveField("Paired", 3)))
	})
})

// judgement is what a build made of some files: its exit code, figures, and the gates that did not pass.
type judgement struct {
	Code           int
	Verdict        string
	Figures, Gates []string
}

func judgementOf(got outcome) judgement {
	GinkgoHelper()
	var printed struct {
		Models []map[string]any
	}
	Expect(json.Unmarshal([]byte(got.Stdout), &printed)).To(Succeed(), "%+v", got)
	judged := judgement{Code: got.Code, Verdict: got.report().Verdict, Figures: []string{}, Gates: []string{}}
	for _, model := range printed.Models {
		for _, key := range []string{"accuracy", "false_trigger_rate", "argument_rate", "pass_rate"} {
			if rate, ok := model[key].(map[string]any); ok {
				judged.Figures = append(judged.Figures, fmt.Sprint(key, " ", rate["hits"], "/", rate["total"]))
			}
		}
		for _, key := range []string{"errors", "malformed", "extra_trials"} {
			judged.Figures = append(judged.Figures, fmt.Sprint(key, " ", model[key]))
		}
	}
	for _, g := range got.report().Gates {
		if g.Status != gate.Pass {
			words := strings.Fields(fmt.Sprint(g.Status, " ", g.Rule, " ", g.Skill, " ", g.Case))
			judged.Gates = append(judged.Gates, strings.Join(words, " "))
		}
	}
	slices.Sort(judged.Gates)
	return judged
}

// The build that wrote these files also gave the judgements in released.json.
var _ = Describe("Files of format version 2", func() {
	var w *workspace
	BeforeEach(func() { w = copyOf("testdata", "v2") })

	DescribeTable("are judged as they were when they were written",
		// A baseline no longer excuses a threshold that it met, so some warnings are failures now.
		// A skill's test may also want a look that the run never took.
		func(command string, changed ...string) {
			var released map[string]judgement
			Expect(json.Unmarshal([]byte(read("released.json")), &released)).To(Succeed())
			got := w.skilldrill(append(strings.Fields(command), "--format", "json")...)
			want := released[command]
			for _, now := range changed {
				_, title, _ := strings.Cut(now, " ")
				want.Gates[slices.IndexFunc(want.Gates, func(was string) bool { return strings.HasSuffix(was, " "+title) })] = now
			}
			slices.Sort(want.Gates)
			Expect(judgementOf(got)).To(Equal(want))
		},
		Entry("arguments, neutral skills, errors, confirmations and blame", "report blamed.jsonl",
			"fail accuracy", "fail skill_accuracy refunds", "inconclusive skill_accuracy_regression refunds"),
		Entry("a budget that hides skills", "report budget.jsonl"),
		Entry("tiers", "report tiers.jsonl"),
		Entry("an embeddings model", "report embeddings.jsonl"),
		Entry("a user's own router", "report own-router.jsonl"),
		Entry("a run that hit its cap", "report unfinished.jsonl"),
		Entry("faults in front of a model", "report model-faults.jsonl"),
		Entry("drills with a finding and a waiver", "report drills.jsonl"),
		Entry("drills of a user's program", "report exec-drills.jsonl"),
		Entry("two baselines", "compare before.json after.json", "fail accuracy", "fail skill_accuracy refunds"),
		Entry("a baseline and a record", "compare before.json blamed.jsonl", "fail accuracy", "fail skill_accuracy refunds"),
	)

	It("keep an unchanged skill on one row of the history", func() {
		GinkgoT().Chdir("greeter")
		old, err := record.ReadHeader("../greeter.jsonl")
		Expect(err).NotTo(HaveOccurred())
		write(record.Store{Dir: record.StateDir}.Path(old.ID), read("../greeter.jsonl"))
		w.must("run")
		history := w.must("history").Stdout
		Expect(history).To(ContainSubstring("2 runs"))
		Expect(strings.Count(history, "\ngreet ")).To(Equal(1), history)
	})

	It("have no table of skills on a page of drills", func() {
		Expect(w.skilldrill("report", "drills.jsonl", "--format", "html").Stdout).To(
			And(contain(`id="drills"`), Not(contain(`id="skills"`))))
	})
})
