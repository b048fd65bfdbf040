package diff_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/examples/ops/programs/internal/diff"
)

var _ = Describe("Added", func() {
	line := func(file string, number int, text string) diff.Line {
		return diff.Line{Place: diff.Place{File: file, Line: number}, Text: text}
	}

	It("numbers lines as in the new file, across hunks and files", func() {
		Expect(diff.Added("--- a/a.go\n+++ b/a.go\n@@ -1,3 +1,3 @@\n one\n\n-old\n+new\n@@ -9,0 +10 @@\n+ten\n" +
			"--- /dev/null\n+++ b.go\t2026-03-10\n@@ -0,0 +1 @@\r\n+first\r\n")).
			To(Equal([]diff.Line{line("a.go", 3, "new"), line("a.go", 10, "ten"), line("b.go", 1, "first")}))
	})

	It("does not take an added line for a file's header", func() {
		Expect(diff.Added("+++ b/a.c\n@@ -0,0 +1,2 @@\n+++ i;\n+j;\n")).To(Equal([]diff.Line{line("a.c", 1, "++ i;"), line("a.c", 2, "j;")}))
	})

	DescribeTable("refuses",
		func(text, message string) {
			Expect(diff.Added(text)).Error().To(MatchError(ContainSubstring(message)))
		},
		Entry("plain code", "x := 1\n", "no hunk"),
		Entry("a diff that ends early", "+++ b/a.go\n@@ -0,0 +1,2 @@\n+x\n", "cut off at a.go:2"),
		Entry("a hunk that runs into the next", "+++ b/a.go\n@@ -0,0 +1,2 @@\n+x\n@@ -5,0 +7 @@\n+y\n", "cut off at a.go:2"),
	)
})
