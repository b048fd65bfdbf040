package main

import (
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/examples/ops/programs/internal/diff"
	"github.com/skilldrill/skilldrill/examples/ops/programs/internal/review"
)

func adding(file, line string) string {
	return fmt.Sprintf("+++ b/%s\n@@ -6,0 +7 @@\n+%s\n", file, line)
}

func findingsIn(change string) []review.Finding {
	GinkgoHelper()
	out, err := slices.Concat(styleRules(), securityRules()).check(checkInput{change})
	Expect(err).NotTo(HaveOccurred())
	return out.Findings
}

var _ = Describe("The rules", func() {
	DescribeTable("tell a faulty line from its sound twin",
		func(name, faulty, sound string) {
			Expect(findingsIn(adding("app.py", faulty))).To(ConsistOf(And(HaveField("Rule", name), HaveField("Line", 7))))
			Expect(findingsIn(adding("app.py", sound))).To(BeEmpty())
		},
		Entry(nil, "bare-except", "  except:", "  except KeyError:"),
		Entry(nil, "none-comparison", "if x == None:", "if x == NoneSuch:"),
		Entry(nil, "debug-output", "  breakpoint()", "set_breakpoint()"),
		Entry(nil, "long-line", strings.Repeat("x", 121), strings.Repeat("长", 120)),
		Entry(nil, "trailing-space", "x = 1 ", "x = 1"),
		Entry(nil, secretRule, `password = "example"`, `password = os.environ["PASSWORD"]`),
		Entry(nil, "sql-injection", `run("SELECT a FROM t WHERE b = " + b)`, `run("SELECT a FROM t WHERE b = %s", (b,))`),
		Entry(nil, "sql-injection", `run(f"DELETE FROM {name}")`, `run("DELETE FROM t")`),
		Entry(nil, "shell-injection", "run(c, shell=True)", "run(c, shell=False)"),
		Entry(nil, "tls-unverified", "get(u, verify=False)", "get(u, verify=True)"),
		Entry(nil, "weak-hash", "hashlib.md5(x)", "hashlib.sha256(x)"),
	)

	It("keep to their language, and to added lines", func() {
		Expect(findingsIn(adding("app.rs", "if x == None {"))).To(BeEmpty())
		Expect(findingsIn("+++ b/app.py\n@@ -1,2 +1 @@\n except:\n-except:\n")).To(BeEmpty())
	})
})

var _ = Describe("rankFindings", func() {
	many := func(count int, severity review.Severity) []review.Finding {
		return slices.Repeat([]review.Finding{{Severity: severity}}, count)
	}

	DescribeTable("lists the top 20",
		func(findings []review.Finding, want reportOutput) {
			Expect(rankFindings(reportInput{findings, 20})).To(Equal(want))
		},
		Entry("worst first, and counts the rest", slices.Concat(many(24, review.Low), many(1, review.High)),
			reportOutput{slices.Concat(many(1, review.High), many(19, review.Low)), 5, true}),
		Entry("and every critical finding beyond", slices.Concat(many(3, review.High), many(22, review.Critical)),
			reportOutput{many(22, review.Critical), 3, true}),
		Entry("and does not block for lesser ones", many(2, review.Medium), reportOutput{many(2, review.Medium), 0, false}),
	)
})

var _ = Describe("suggestFixes", func() {
	It("mends all of a line's findings in one patch, which then passes the rules", func() {
		change := adding("app.py", "ok = get(u, verify=False) == None ")
		const want = "--- a/app.py\n+++ b/app.py\n@@ -7 +7 @@\n-ok = get(u, verify=False) == None \n+ok = get(u, verify=True) is None\n"
		Expect(suggestFixes(autofixInput{change, findingsIn(change)})).To(Equal(autofixOutput{[]patch{{diff.Place{File: "app.py", Line: 7}, want}}}))
		Expect(findingsIn(want)).To(BeEmpty())
	})

	It("leaves alone a line that holds a secret, and one that was not reported", func() {
		change := adding("app.py", `password = "example" `)
		Expect(suggestFixes(autofixInput{change, findingsIn(change)})).To(HaveField("Patches", BeEmpty()))
		Expect(suggestFixes(autofixInput{Diff: adding("app.py", "except:")})).To(HaveField("Patches", BeEmpty()))
	})
})
