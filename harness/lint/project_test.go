package lint_test

import (
	"fmt"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/lint"
	"github.com/skilldrill/skilldrill/harness/project"
)

func withCases(lines ...string) files {
	return files{"skills.yaml": twoGood, "cases.yaml": "cases:\n  - {" + strings.Join(lines, "}\n  - {") + "}\n"}
}

var _ = Describe("Cases", func() {
	It("that are lacking altogether are one finding", func() {
		Expect(found(files{"skills.yaml": twoGood})).To(ConsistOf(HavePrefix("no-cases")))
	})

	DescribeTable("cover each skill both ways",
		func(all files, want ...string) { Expect(found(all)).To(ConsistOf(want)) },
		Entry("with no_skill", withCases("input: a, expect: orders", "input: b, expect: parcels", "input: c, expect: no_skill")),
		Entry("not by a negative alone", withCases("input: a, expect: orders", "input: b, not: [orders, parcels]"), "no-cases skills.yaml:3"),
		Entry("not by another's negative", withCases("input: a, expect: orders", "input: b, expect: parcels, not: orders"), "no-negatives skills.yaml:3"),
		Entry("and no negative at all is one finding", withCases("input: a, expect: orders", "input: b, expect: parcels"), "no-negatives skills.yaml:2"),
		Entry("and a typo is not also a lack", withCases("input: a, expect: orders", "input: b, expect: parcel"), "load-error cases.yaml:3"),
	)

	DescribeTable("of one request",
		func(first, second string, want ...string) {
			Expect(found(withCases("input: a b, "+first, "input: a  b, "+second), "no-cases", "no-negatives")).To(ConsistOf(want))
		},
		Entry("may not repeat", "expect: orders", "id: x, tags: [t], expect: orders", "duplicate-case cases.yaml:3"),
		Entry("may not expect different skills", "expect: orders", "expect: parcels", "contradictory-cases cases.yaml:2"),
		Entry("nor a skill and none", "expect: orders", "expect: no_skill", "contradictory-cases cases.yaml:2"),
		Entry("nor forbid what is expected", "expect: orders", "not: orders", "contradictory-cases cases.yaml:3"),
		Entry("may forbid another", "expect: orders", "not: parcels"),
		Entry("may forbid one of two answers", "expect: [orders, parcels]", "not: parcels"),
		Entry("may each forbid a skill", "not: orders", "not: parcels"),
	)
})

var _ = Describe("A host's budget", func() {
	It("is one finding for SKILL.md files that do not fit, and none once another is named", func() {
		all := files{}
		for i := range 20 {
			all[fmt.Sprintf("skills/s%d/SKILL.md", i)] = markdown(fmt.Sprint("s", i), strings.Repeat("y", 1000))
		}
		Expect(found(all, "no-cases", "no-when", "collision")).To(ConsistOf(HavePrefix("host-budget")))
		all["skilldrill.yaml"] = "lint: {budget: gemini-cli}"
		Expect(found(all, "no-cases", "no-when", "collision")).To(BeEmpty())
	})

	It("applies to other formats when it is named", func() {
		result, err := try(files{"skills.yaml": twoGood}, lint.Options{Budget: "70"})
		Expect(err).NotTo(HaveOccurred())
		Expect(result.Findings).To(ContainElement(HaveField("Message", ContainSubstring("hides 1 (parcels)"))))
	})
})

var _ = Describe("Switches", func() {
	under := func(settings string) files {
		return files{"skills.yaml": "skills:\n  - {name: a, description: Adds.}\n  - {name: b, description: Boils.}\n", "skilldrill.yaml": "lint:\n" + settings}
	}

	It("act on the project, or on one skill", func() {
		Expect(found(under("  disable: [no-when, no-cases]"))).To(BeEmpty())
		Expect(found(under("  skills: {a: {disable: no-when}}"), "no-cases")).To(ConsistOf("no-when skills.yaml:3"))
		Expect(found(under("  disable: no-when\n  skills: {a: {enable: no-when}}"), "no-cases")).To(ConsistOf("no-when skills.yaml:2"))
	})

	It("yield to flags, and count what they hide", func() {
		result, err := try(under("  disable: [no-when, no-cases]"), lint.Options{LintSwitches: project.LintSwitches{Enable: []string{"no-when"}}})
		Expect(err).NotTo(HaveOccurred())
		Expect(result).To(And(HaveField("Findings", HaveLen(2)), HaveField("SwitchedOff", 1)))
	})

	It("name the line of an unknown rule, and the nearest", func() {
		Expect(try(under("  skills:\n    a:\n      disable:\n        - no-cases\n        - colision"), lint.Options{})).Error().
			To(MatchError(`skilldrill.yaml:6: unknown lint rule "colision"; did you mean "collision"?`))
	})

	It("may not name an unknown skill", func() {
		Expect(found(under("  skills:\n    c: {disable: no-when}"), "no-cases", "no-when")).To(ConsistOf("load-error skilldrill.yaml:3"))
	})

	It("do not hide a keyword that stops a run", func() {
		Expect(found(files{"skills/o/manifest.yaml": manifest + "input_schema: {min_length: 1}"}, "no-cases", "schema-keyword")).
			To(ConsistOf("load-error skills/o/manifest.yaml:3"))
	})
})

var _ = Describe("Loading", func() {
	It("reports the mistakes of every file at once, beside the rules' findings", func() {
		Expect(found(files{
			"skilldrill.yaml": "repeet: 2", "skills/a/manifest.yaml": manifest + "exampels: []", "cases.yaml": "cases: [{input: a, expect: c}]",
			"skills/b/SKILL.md": markdown("b", "Boils.\nverison: 1"),
		})).To(ConsistOf("load-error skilldrill.yaml:1", "load-error skills/a/manifest.yaml:3", "load-error cases.yaml:1",
			"no-when skills/b/SKILL.md:3", "load-warning skills/b/SKILL.md:4"))
	})

	DescribeTable("reaches for nothing, and takes unknown names for those of unread skills",
		func(settings string) {
			all := withCases("input: a, expect: orders, not: remote", "input: b, expect: parcels", "input: c, expect: no_skill", "input: d, expct: orders, not: orders")
			all["skilldrill.yaml"] = settings
			all["workflows/w.yaml"] = "name: w\nsteps: [{id: one, skill: remote}]\n"
			all["stubs.yaml"] = "routes: [{skill: remote, replies: [{json: {}}]}]\n"
			result, err := try(all, lint.Options{})
			Expect(err).NotTo(HaveOccurred())
			Expect(placesOf(result)).To(ConsistOf("load-error cases.yaml:5"), "%+v", result)
			Expect(result).To(And(HaveField("Unread", HaveLen(1)), HaveField("Cases", BeNumerically(">=", 3))))
			Expect(os.ReadDir(".")).To(HaveLen(len(all)))
		},
		Entry("an MCP server", "mcp_servers: {s: {command: [touch, started], tools: [remote]}}"),
		Entry("shared skills", "shared_skills: [{git: ../absent}]"),
	)

	DescribeTable("finds nothing, even when strict, in",
		func(dir string) {
			result, err := lint.Run(project.Flags{Config: dir}, lint.Options{Strict: true}, noEnvironment)
			Expect(err).NotTo(HaveOccurred())
			Expect(result.Findings).To(BeEmpty())
			Expect(result.Cases).To(BeNumerically(">", 5))
		},
		Entry("the quickstart", "../../examples/quickstart"),
		Entry("the ops example", "../../examples/ops"),
		Entry("the starter", "../project/starter/templates"),
	)
})

var _ = It("has each rule in its manual", func() {
	manual, err := os.ReadFile("../../docs/lint.md")
	Expect(err).NotTo(HaveOccurred())
	for _, id := range lint.RuleIDs() {
		Expect(string(manual)).To(ContainSubstring("| `" + id + "` |"))
	}
})
