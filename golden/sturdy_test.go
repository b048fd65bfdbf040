package golden_test

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/skills"
)

var _ = Describe("A folder of cases", func() {
	var project string
	BeforeEach(func() { project = GinkgoT().TempDir() })
	put := func(name, text string) {
		Expect(os.MkdirAll(filepath.Dir(filepath.Join(project, name)), 0o755)).To(Succeed())
		Expect(os.WriteFile(filepath.Join(project, name), []byte(text), 0o644)).To(Succeed())
	}
	read := func() (*golden.Suite, error) {
		put("skills/track/SKILL.md", "---\nname: track\ndescription: Finds parcels.\n---\n")
		catalogue, err := skills.Load(filepath.Join(project, "skills"))
		Expect(err).NotTo(HaveOccurred())
		return golden.Load(catalogue, filepath.Join(project, "golden"))
	}

	refusal := func() error {
		_, err := read()
		return err
	}

	It("keeps its cases when it holds a link to the project around it", func() {
		put("golden/routing.yaml", "- {input: Where is it, expect: track}")
		if err := os.Symlink("..", filepath.Join(project, "golden", "up")); err != nil {
			Skip("no symbolic links here: " + err.Error())
		}
		Expect(read()).To(And(HaveField("Cases", HaveLen(1)), HaveField("Warnings", BeEmpty())))
	})

	It("takes a role with space around it", func() {
		put("golden/routing.yaml", `- {input: And now, expect: track, history: [{role: " User ", content: Hi}]}`)
		Expect(read()).To(HaveField("Cases", ConsistOf(HaveField("Context.History", ConsistOf(HaveField("Role", "user"))))))
	})

	DescribeTable("refuses rows with too many values before it reads one", func(name, row string) {
		put(name, strings.Repeat(row, 2_000_001))
		Expect(refusal()).To(MatchError(HaveSuffix("limit of 4 million values; split it into smaller files")))
	},
		Entry("in JSON Lines", "golden/big.jsonl", "{}\n"),
		Entry("in a table", "golden/big.csv", "a,b\n"),
	)

	It("refuses a request that no model could read", func() {
		put("golden/long.json", `[{"expect": "track", "input": "`+strings.Repeat("a", 4<<20+1)+`"}]`)
		Expect(refusal()).To(MatchError(HaveSuffix("over the limit of 4 MiB")))
	})

	It("refuses too wide a row once", func() {
		put("golden/wide.csv", "input,expect\n"+strings.Repeat("a,", 20_000))
		Expect(refusal()).To(And(HaveLen(1), MatchError(HaveSuffix("limit of 16384 columns"))))
	})

	It("says once that a file is of another kind", func() {
		put("golden/other.yaml", "{gates: {}, lint: {}, repeat: 3}")
		Expect(refusal()).To(MatchError(MatchRegexp(`^.*: this looks like a project file, but a case file is needed here$`)))
	})

	DescribeTable("suggests no mapping for one of skilldrill's other files", func(name, text, kind string) {
		put("golden/"+name, text)
		Expect(refusal()).To(MatchError(HaveSuffix("this looks like " + kind + ", but a case file is needed here")))
	},
		Entry(nil, "a.yaml", "{name: w, steps: [{id: a, skill: orders}, {id: b, fail: Nothing to do}]}", "a workflow"),
		Entry(nil, "a.yaml", "model: [{text: Hello}, {text: Bye}]", "a stub file"),
		Entry(nil, "a.yaml", "[{input: a, statement: b, holds: true}, {input: c, statement: d, holds: true}]",
			"a file of judge labels"),
		Entry(nil, "a.json", `{"format_version": 1, "verdict": "pass", "gates": [], "models": [{"text": "a"}]}`, "a report"),
		Entry(nil, "a.jsonl", `{"format_version": 3, "started": "x", "models": []}`+"\n"+`{"end": {}}`, "a run record"),
	)

	DescribeTable("gives up on rows of some other data", func(name, head, row string) {
		put(name, head+strings.Repeat(row, 30_000))
		_, err := read()
		Expect(err).To(HaveLen(10_001))
		Expect(strings.SplitN(err.Error(), "\n", 2)[0]).To(HaveSuffix("reading stopped at the limit of 10000 mistakes; is this a case file?"))
	},
		Entry("in JSON Lines", "golden/log.jsonl", "", "started\n"),
		Entry("in a table", "golden/log.csv", "input,expect\n", "started,\n"),
	)
})

var _ = Describe("A table of judge labels", func() {
	inScratchFolder()

	It("may have a column of notes, but no misspelt one", func() {
		const rows = "\na,b,TRUE,2\n"
		Expect(golden.ReadJudgeLabels(writeFile("a.csv", "case,statement,holds,remarks"+rows))).To(HaveLen(1))
		_, err := golden.ReadJudgeLabels(writeFile("b.csv", "case,statement,holds,repaet"+rows))
		Expect(err).To(MatchError(HaveSuffix(`did you mean "repeat"?`)))
	})
})

var _ = Describe("Skills too long to index", func() {
	inScratchFolder()

	It("are refused", func() {
		list := `{"skills": [{"name": "a", "description": "b", "examples": ["` + strings.Repeat("c", 16<<20) + `"]}]}`
		_, err := skills.Load(writeFile("skills.json", list))
		Expect(err).To(MatchError(ContainSubstring("limit of 16 MiB")))
	})
})
