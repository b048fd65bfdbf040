package starter_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/project/starter"
)

func initialise() starter.Outcome {
	GinkgoHelper()
	outcome, err := starter.Init(".", noEnvironment)
	Expect(err).NotTo(HaveOccurred())
	return outcome
}

func load() *project.Offline {
	GinkgoHelper()
	p, err := project.Open(project.Flags{}, noEnvironment)
	Expect(err).NotTo(HaveOccurred())
	return p.LoadOffline()
}

var _ = Describe("Init", func() {
	It("writes samples where there is no skill", func() {
		enter(files{"package.json": `{"name": "shop"}`, "README.md": "# Shop"})
		initialise()
		Expect(load().Catalogue.Names()).To(ConsistOf("order-lookup", "order-summary"))
	})

	DescribeTable("writes no sample and no case, and names what is there",
		func(there files, told string) {
			enter(there)
			outcome := initialise()
			Expect("skills/order-lookup").NotTo(BeADirectory())
			Expect(load().Cases).To(BeEmpty())
			Expect(strings.Join(append(outcome.Found, outcome.Warnings...), "\n")).To(ContainSubstring(told))
		},
		Entry("for a skill", files{"skills/pdf/SKILL.md": pdfSkill}, "1 skill: pdf"),
		Entry("for a plugin", files{
			".claude-plugin/marketplace.json":  `{"name": "m", "plugins": [{"name": "docs", "source": "./plugins/docs"}]}`,
			"plugins/docs/skills/pdf/SKILL.md": pdfSkill,
		}, "1 skill: docs:pdf\n1 plugin: docs"),
		Entry("for a broken skill", files{"skills/pdf/SKILL.md": "---\nname: [\n"}, "SKILL.md"),
		Entry("for a skill that no run reads", files{"tests/fixtures/pdf/SKILL.md": pdfSkill}, "no run reads"),
		Entry("for a skill in small letters", files{"a/b/c/skill.md": pdfSkill}, "no run reads"),
		Entry("for a list of tools", files{
			"agent/tools.json": `[{"type": "function", "function": {"name": "refund", "description": "Pays back."}}]`,
		}, "tools.json"),
	)

	It("pins no path, so a plugin that is added later is read", func() {
		enter(files{"skills/pdf/SKILL.md": pdfSkill})
		initialise()
		files{
			"plugins/mail/.claude-plugin/plugin.json": `{"name": "mail"}`,
			"plugins/mail/skills/send/SKILL.md":       "---\nname: send\ndescription: Sends mail.\n---\n",
		}.write()
		Expect(load().Catalogue.Names()).To(ContainElement("mail:send"))
	})

	It("suggests the mapping for cases in a format of their own", func() {
		enter(files{"skills/pdf/SKILL.md": pdfSkill, "tests/pdf/eval.yaml": "scenarios: [{prompt: Join these two files}]"})
		outcome := initialise()
		Expect(outcome.Written).To(Equal([]string{project.FileName}))
		Expect(outcome.Next[0]).To(And(ContainSubstring("tests/pdf/eval.yaml"), ContainSubstring("${row.prompt}")))
	})

	It("says that the labels of an evals.json are weak", func() {
		enter(files{"skills/pdf/SKILL.md": pdfSkill, "skills/pdf/evals/evals.json": pdfEvals})
		Expect(initialise().Found).To(ContainElement(ContainSubstring("1 with weak labels")))
	})

	It("counts the cases that are there, and adds none", func() {
		enter(files{"skills/pdf/SKILL.md": pdfSkill, "cases.yaml": "cases: [{input: join these, expect: pdf}]"})
		outcome := initialise()
		Expect(outcome.Written).To(Equal([]string{project.FileName}))
		Expect(outcome.Found).To(ContainElement("1 case in cases.yaml"))
		Expect(outcome.Next[0]).To(Equal("skilldrill run"))
	})
})
