package main

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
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
