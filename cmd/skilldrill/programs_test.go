//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/sandbox/sandboxtest"
)

var _ = Describe("skills that are programs", func() {
	const (
		heading = "name: count_words\nversion: 1.0.0\ndescription: Counts the words of a file.\n"
		nested  = heading + "input_schema: {type: object, properties: {path: {type: string}}}\n"
		foreign = heading + "inputs: {path: {type: string, default: tests/fixtures/notes.txt}}\noutputs: {words: {type: integer}}\n"

		inPython = "def execute(inputs):\n    return {'status': 'success', 'data': {'words': len(open(inputs['path']).read().split())}}"
		inShell  = `words=$(wc -w < "$(cut -d '"' -f 4)") && echo "{\"words\": $words}"`
		inNode   = `const fs = require("fs");
console.log(JSON.stringify({words: fs.readFileSync(JSON.parse(fs.readFileSync(0)).path, "utf8").split(" ").length}));`
		inGo = "package main\nimport \"fmt\"\nfunc main() { fmt.Print(`{\"words\": 3}`) }"
	)
	var w *workspace
	expectThreeWordsIn := func(path string) {
		write("skills/count/test_cases.json", `[{"name": "three", "input": {"path": `+strconv.Quote(path)+`}, "expected_output": {"words": 3}}]`)
	}
	BeforeEach(func() {
		sandboxtest.RequireConfinement()
		w = newWorkspace()
		write("skills/count/tests/fixtures/notes.txt", "one two three")
		expectThreeWordsIn("tests/fixtures/notes.txt")
	})

	DescribeTable("pass skill test, and fail it once they go wrong,",
		func(interpreter, manifestName, manifest, entry, source string) {
			sandboxtest.Require(interpreter)
			write("skills/count/"+manifestName, manifest)
			write("skills/count/"+entry, source)
			write("skills/count/PROMPT.md", "Use this for plain text.")
			Expect(w.skilldrill("skill", "test", "count_words")).To(exitWith(0))
			write("skills/count/tests/fixtures/notes.txt", "one two")
			Expect(w.skilldrill("skill", "test", "count_words")).To(And(exitWith(1), HaveField("Stdout", contain("words"))))
		},
		Entry("with a nested manifest", "sh", "manifest.yaml", nested+"executor: {command: sh count.sh}", "count.sh", inShell),
		Entry("with a flat manifest", "python3", "manifest.yaml", nested+"timeout_seconds: 20\nretryable: true", "execute.py", inPython),
		Entry("with a skill.yaml for Python", "python3", "skill.yaml", foreign+"execution: {language: python, entry: main.py, timeout: 20}", "main.py", inPython),
		Entry("with a skill.yaml for node", "node", "skill.yaml", foreign+"execution: {language: node, entry: index.js}", "index.js", inNode),
		Entry("with a skill.yaml for bash", "bash", "skill.yaml", foreign+"execution: {language: bash, entry: run.sh}", "run.sh", inShell),
	)

	It("are confined unless the project turns the sandbox off", func() {
		write("skills/count/manifest.yaml", nested+"executor: {command: sh count.sh}")
		write("skills/count/count.sh", inShell)
		write("diary.txt", "my three words")
		diary, err := filepath.Abs("diary.txt")
		Expect(err).NotTo(HaveOccurred())
		expectThreeWordsIn(diary)
		Expect(w.skilldrill("skill", "test")).To(And(exitWith(1), HaveField("Stdout", contain("forbidden"))))
		write("skilldrill.yaml", "sandbox: off")
		Expect(w.skilldrill("skill", "test")).To(exitWith(0))
		write("skilldrill.yaml", "sandbox: maybe")
		Expect(w.skilldrill("skill", "test")).To(beRefused("skilldrill.yaml:1", "neither on nor off"))
	})

	It("are stopped at the timeout of their skill.yaml", func() {
		sandboxtest.Require("bash")
		write("skills/count/skill.yaml", foreign+"execution: {entry: run.sh, timeout: 0.05}")
		write("skills/count/run.sh", "sleep 60")
		Expect(w.skilldrill("skill", "test")).To(And(exitWith(1), HaveField("Stdout", contain("timeout"))))
	})

	It("can still be routed to in a language that cannot be run", func() {
		write("skills/count/skill.yaml", foreign+"execution: {language: cobol, entry: run.cob}")
		Expect(os.Remove("skills/count/test_cases.json")).To(Succeed())
		write("golden/routing.yaml", "cases: [{input: Count the words of this file, expect: count_words}]")
		Expect(w.skilldrill("run")).To(exitWith(0))
	})

	DescribeTable("name a slow Go build, which no timeout counts,",
		func(args ...string) {
			tools := GinkgoT().TempDir()
			const slowGo = "#!/bin/sh\nsleep 3\nprintf '#!/bin/sh\\necho %s' \"'{\\\"words\\\": 3}'\" > \"$4\" && chmod +x \"$4\""
			Expect(os.WriteFile(filepath.Join(tools, "go"), []byte(slowGo), 0o700)).To(Succeed())
			GinkgoT().Setenv("PATH", tools+":"+os.Getenv("PATH"))
			GinkgoT().Setenv("XDG_CACHE_HOME", GinkgoT().TempDir())
			write("skills/count/manifest.yaml", nested+"runtime: {timeout_seconds: 2}\nexecutor: {command: {go: ../../counter}}")
			write("counter/main.go", inGo)
			write("workflows/both.yaml", "name: both\nsteps: [{id: all, timeout_seconds: 2, parallel: [{id: a, skill: count_words, on_failure: fail}, {id: b, skill: count_words}]}]")
			got := w.skilldrill(args...)
			Expect(got).To(exitWith(0))
			Expect(got.Stderr).To(MatchRegexp(`building the Go program \S+/counter\n`))
			Expect(strings.Count(got.Stderr, "building")).To(Equal(1))
		},
		Entry("in a skill's case", "skill", "test", "count_words"),
		Entry("in a task's group", "task", "start", "both"),
	)

	It("are run again by --changed when their Go package changes", func() {
		goCache, err := exec.Command("go", "env", "GOCACHE").Output()
		Expect(err).NotTo(HaveOccurred())
		GinkgoT().Setenv("GOCACHE", strings.TrimSpace(string(goCache)))
		GinkgoT().Setenv("XDG_CACHE_HOME", GinkgoT().TempDir())
		write("skills/count/manifest.yaml", nested+"executor: {command: {go: ../../tools}}")
		write("tools/go.mod", "module tools\ngo 1.26\n")
		write("tools/main.go", inGo)
		commitAll()
		Expect(w.skilldrill("skill", "test")).To(exitWith(0))
		Expect(w.skilldrill("run", "--changed", "HEAD").Stdout).NotTo(ContainSubstring("three"))
		edit("tools/main.go", "3", "4")
		Expect(w.skilldrill("run", "--changed", "HEAD")).To(And(exitWith(1), HaveField("Stdout", contain("three"))))
	})
})
