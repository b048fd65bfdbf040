package workflow_test

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/skills"
)

var _ = Describe("A skill's content", func() {
	const markdown = "---\nname: notes\ndescription: Takes notes.\n---\nBe brief.\n"
	var dir string
	put := func(name, text string) {
		path := filepath.Join(dir, name)
		Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
		Expect(os.WriteFile(path, []byte(text), 0o644)).To(Succeed())
	}
	open := func(name string, folders ...string) *workflow.Skill {
		paths := []string{filepath.Join(dir, "skills")}
		for _, folder := range folders {
			paths = append(paths, filepath.Join(dir, folder))
		}
		catalogue, err := skills.Load(paths...)
		Expect(err).NotTo(HaveOccurred())
		library, err := workflow.Load(catalogue, workflow.DefaultPolicy())
		Expect(err).NotTo(HaveOccurred())
		return library.Find(name)
	}
	BeforeEach(func() {
		dir = filepath.Join(GinkgoT().TempDir(), "project")
		put("skilldrill.yaml", "")
		put("skills/notes/SKILL.md", markdown)
		put("skills/tax/main.py", "")
		put("skills/tax/manifest.yaml", "name: tax\ndescription: Computes tax.\n"+
			"executor: {python: {entry: main.py, read: [../../lib, ../../../outside], write: [../../lib/out/]}}")
	})

	DescribeTable("follows the code that it declares it reads",
		func(name, text string, matters bool) {
			before := open("tax")
			content, earlier := before.Content(), before.EarlierContent()
			put(name, text)
			changed := open("tax").Content() != content
			Expect(changed).To(Equal(matters))
			Expect(open("tax").EarlierContent()).To(Equal(earlier))
		},
		Entry(nil, "lib/rates.py", "", true),
		Entry(nil, "lib/deep/RATES.JS", "", true),
		Entry(nil, "lib/bin/rate", "#!/bin/sh", true),
		Entry(nil, "lib/bin/notes", "plain", false),
		Entry(nil, "lib/rates.csv", "", false),
		Entry(nil, "lib/out/made.py", "", false),
		Entry(nil, "lib/node_modules/x/index.js", "", false),
		Entry(nil, "other/rates.py", "", false),
		Entry(nil, "../outside/rates.py", "", false),
	)

	DescribeTable("follows the code that it imports without declaring it:",
		func(skill, name string, matters bool) {
			put("skills/list.yaml", "skills: [{name: fee, description: Fees., executor: {python: fee.py}}]")
			put("skills/fee.py", "import rates")
			put("skills/rates.py", "from tables.eu import VAT")
			put("skills/pay/manifest.yaml", "{name: pay, description: Pays., auth: {scope: write}}")
			put("skills/pay/execute.py", "sys.path.append(HERE + '/../../lib')\nprint('other')")
			before := open(skill).Content()
			put(name, "edited")
			changed := open(skill).Content() != before
			Expect(changed).To(Equal(matters))
		},
		Entry("beside a list", "fee", "skills/rates.py", true),
		Entry("through another module", "fee", "skills/tables/eu.py", true),
		Entry("but no other neighbour", "fee", "skills/other.py", false),
		Entry("above a program that is not confined", "pay", "lib/rates.py", true),
		Entry("but no folder that it merely mentions", "pay", "other/rates.py", false),
	)

	It("follows a copy for another host once that differs", func() {
		alone := open("notes").Content()
		put(".claude/skills/notes/SKILL.md", markdown)
		Expect(open("notes", ".claude/skills").Content()).To(Equal(alone))
		put(".claude/skills/notes/SKILL.md", markdown+"Rhyme.\n")
		Expect(open("notes", ".claude/skills").Content()).NotTo(Equal(alone))
	})
})
