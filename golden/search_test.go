package golden_test

import (
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/golden"
)

var _ = Describe("Finding case files", func() {
	inScratchFolder()

	// writeCase writes one case whose input is its file's path.
	writeCase := func(path string) string { return writeFile(path, `[{"input": "`+path+`", "expect": "orders"}]`) }

	BeforeEach(func() {
		for _, skill := range shopCatalogue().Skills {
			Expect(os.MkdirAll(skill.Dir, 0o755)).To(Succeed())
		}
	})

	Describe("beside skills", func() {
		DescribeTable("finds a file by its name",
			func(name string) {
				path := writeCase("skills/orders/" + name)
				if strings.HasSuffix(name, ".csv") {
					writeFile(path, "input,expect\n"+path+",orders")
				} else if strings.HasSuffix(name, ".jsonl") {
					writeFile(path, `{"input": "`+path+`", "expect": "orders"}`)
				}
				Expect(inputsOf(discover())).To(ConsistOf(path))
				Expect(discover().Warnings).To(BeEmpty())
			},
			EntryDescription("%s"),
			Entry(nil, "trigger-eval.json"), Entry(nil, "evals/eval_set.json"), Entry(nil, "eval/eval_queries.json"),
			Entry(nil, "tests/trigger_tests.yaml"), Entry(nil, "cases.csv"), Entry(nil, "golden/eu/sales.cases.jsonl"),
		)

		DescribeTable("leaves alone what belongs to the skill itself",
			func(name string) {
				writeCase("skills/orders/" + name)
				Expect(discover()).To(Equal(&golden.Suite{}))
			},
			EntryDescription("%s"),
			Entry(nil, "manifest.yaml"), Entry(nil, "tests/fixtures/input.json"), Entry(nil, "node_modules/x/cases.json"),
		)

		DescribeTable("says so when it passes over what may hold cases",
			func(name string) {
				path := writeCase("skills/orders/" + name)
				Expect(discover().Cases).To(BeEmpty())
				Expect(messagesOf(discover().Warnings)).To(ConsistOf(HavePrefix(path + ": not read: ")))
			},
			EntryDescription("%s"),
			Entry(nil, "evals/evals.json"), Entry(nil, "evals/queries.json"), Entry(nil, "assets/cases.csv"),
			Entry(nil, "smoke.yaml"),
		)

		It("does not enter a nested skill", func() {
			writeFile("skills/orders/tests/inner/SKILL.md", "")
			writeCase("skills/orders/tests/inner/cases.json")
			Expect(discover().Cases).To(BeEmpty())
		})
	})

	Describe("elsewhere in the project", func() {
		DescribeTable("reads a plainly named file, unless the project names its case files",
			func(path string) {
				writeCase(path)
				Expect(inputsOf(discover())).To(ConsistOf(path))
				Expect(discover().Warnings).To(BeEmpty())
				chosen, err := loadProject(golden.Sources{Chosen: true})
				Expect(err).NotTo(HaveOccurred())
				Expect(chosen.Cases).To(BeEmpty())
				Expect(messagesOf(chosen.Warnings)).To(ConsistOf(HavePrefix(path + ": not read: it holds cases")))
			},
			EntryDescription("%s"),
			Entry(nil, "routing.cases.yaml"), Entry(nil, "Cases.yaml"), Entry(nil, "evals/cases.json"),
			Entry(nil, "plugins/shop/golden/a.yaml"), Entry(nil, ".claude/evals/cases.yaml"),
		)

		DescribeTable("stops at a mistake in such a file",
			func(path, text string) {
				writeFile(path, text)
				_, err := loadProject(golden.Sources{})
				Expect(err).To(MatchError(ContainSubstring(path)))
			},
			Entry(nil, "routing.cases.yaml", "[{input: x, expect: order}]"),
			Entry(nil, "tests/routing.cases.yaml", "[{input: x"),
		)

		DescribeTable("only reports what may not be meant for this run",
			func(path, label string) {
				writeFile(path, `[{"input": "x", "expect": "`+label+`"}]`)
				Expect(discover().Cases).To(BeEmpty())
				Expect(messagesOf(discover().Warnings)).To(ConsistOf(HavePrefix(path + ": not read: ")))
			},
			Entry(nil, "parser/tests/cases.json", "X"), Entry(nil, "examples/a.cases.yaml", "orders"),
			Entry(nil, "qa/smoke.yaml", "orders"),
		)

		It("follows a link to a folder of evals", func() {
			shared := GinkgoT().TempDir()
			path := writeCase(shared + "/cases.yaml")
			Expect(os.Symlink(shared, "evals")).To(Succeed())
			Expect(inputsOf(discover())).To(ConsistOf(path))
		})

		It("gives a trigger set to the skill that its folder is named for", func() {
			writeFile("evals/orders/eval_set.json", triggerSetText)
			Expect(discover().Cases).To(HaveExactElements(
				HaveField("Expect", ConsistOf("orders")), HaveField("Not", ConsistOf("orders"))))
		})
	})

	Describe("in a folder", func() {
		It("reads files of any name at any depth, in order, and names what it cannot read", func() {
			paths := []string{writeCase("golden/a.json"), writeCase("golden/eu/b.yaml")}
			for _, other := range []string{"README.md", ".DS_Store", "~$a.csv", "more.xlsx"} {
				writeFile("golden/"+other, "?")
			}
			suite := mustLoad("golden")
			Expect(inputsOf(suite)).To(Equal(paths))
			Expect(messagesOf(suite.Warnings)).To(ConsistOf(HavePrefix("golden/more.xlsx: not read: ")))
		})

		It("reads only the files beside skills when the folder holds skills, and says what else it saw", func() {
			beside := writeCase("skills/orders/cases.json")
			writeCase("skills/registry.yaml")
			writeCase("golden/routing.yaml")
			suite := mustLoad(".")
			Expect(inputsOf(suite)).To(ConsistOf(beside))
			Expect(messagesOf(suite.Warnings)).To(ConsistOf(HavePrefix("golden/routing.yaml: not read: ")))
		})

		It("enters a dot folder that holds the catalogue's skills", func() {
			catalogue := shopCatalogue()
			catalogue.Find("orders").Dir = ".claude/skills/orders"
			writeFile(".claude/skills/orders/eval_set.json", triggerSetText)
			Expect(golden.Load(catalogue, ".")).To(HaveField("Cases", HaveLen(2)))
		})

		It("reads the cases beside another copy of a skill", func() {
			writeFile("old/orders/SKILL.md", "")
			writeFile("old/orders/evals/eval_set.json", triggerSetText)
			Expect(mustLoad("old").Cases).To(HaveExactElements(HaveField("Expect", ConsistOf("orders")), HaveField("Not", ConsistOf("orders"))))
		})

		It("loads a file once however it is reached, even through a loop of links", func() {
			path := writeCase("golden/a.json")
			Expect(os.Symlink("a.json", "golden/link.json")).To(Succeed())
			Expect(os.Symlink(".", "golden/loop")).To(Succeed())
			suite := mustLoad(path, "golden", "./golden/../golden/a.json")
			Expect(suite.Cases).To(HaveLen(1))
			Expect(suite.Warnings).To(BeEmpty())
		})

		It("is not misled by one skill's link to another's cases", func() {
			path := writeCase("skills/refunds/evals/cases.json")
			Expect(os.Symlink("../refunds/evals", "skills/orders/shared")).To(Succeed())
			Expect(inputsOf(mustLoad("skills"))).To(ConsistOf(path))
		})

		It("warns when it finds nothing", func() {
			Expect(messagesOf(mustLoad("skills").Warnings)).To(ConsistOf("skills: holds no case files"))
		})
	})
})
