package main

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// copyOfVersion1 is a project with files in the first formats. Users have committed files like
// these, so they are never written again: a later format gets a folder of its own.
func copyOfVersion1() *workspace {
	GinkgoHelper()
	source, err := filepath.Abs(filepath.Join("testdata", "v1"))
	Expect(err).NotTo(HaveOccurred())
	w := newWorkspace()
	Expect(os.CopyFS(".", os.DirFS(source))).To(Succeed())
	return w
}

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
