//go:build unix

package executor_test

import (
	"os"
	"os/exec"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/executor/conformance"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/sandbox/sandboxtest"
	"github.com/skilldrill/skilldrill/skills"
)

func python(source string) executor.Executor {
	GinkgoHelper()
	sandboxtest.Require("python3")
	return programIn(folderOf(files{"manifest.yaml": programHeading, "execute.py": source}))
}

var _ = conformance.Describe("Python", conformance.Factory{
	Echo:    func() executor.Executor { return python("def execute(inputs): return inputs") },
	Failing: func() executor.Executor { return python("def execute(inputs): raise ValueError('no')") },
	Hanging: func() executor.Executor { return python("import time\ndef execute(inputs): time.sleep(60)") },
})

var _ = Describe("a node script", func() {
	BeforeEach(func() { sandboxtest.Require("node") })

	DescribeTable("finds the project's packages and module type, and nothing else of it,", func(command string) {
		sandboxtest.RequireConfinement()
		project := folderOf(files{
			"package.json": `{"type": "module"}`, "node_modules/rate/index.js": "module.exports = 5", ".env": "KEY=1",
			"skills/orders/manifest.yaml": programHeading + "executor: {command: " + command + "}",
			"skills/orders/index.js": `#!/usr/bin/env node
const {readFile} = await import("fs/promises"), rate = await import("rate");
console.log(JSON.stringify([rate.default, await readFile(new URL("../../.env", import.meta.url)).catch(error => error.code)]));`,
		})
		Expect(run(programIn(filepath.Join(project, "skills")), nil)).To(succeedWith([]any{5.0, "EACCES"}))
	}, Entry("when node is named", "node index.js"), Entry("by its first line", "./index.js"))

	It("has its error quoted, and not node's own stack", func() {
		dir := folderOf(files{"manifest.yaml": programHeading + "executor: {command: node index.js}", "index.js": `require("left-pad-missing")`})
		Expect(run(programIn(dir), nil)).To(failWith(failure.Crashed, "Cannot find module 'left-pad-missing'"))
	})
})

var _ = Describe("the Python executor", func() {
	BeforeEach(func() { sandboxtest.Require("python3") })

	DescribeTable("returns the data of",
		func(source string) { Expect(run(python(source), object{"n": 1.0})).To(succeedWith(object{"n": 1.0})) },
		Entry("an async function", "import asyncio\nasync def execute(inputs):\n  await asyncio.sleep(0)\n  return inputs"),
		Entry("an envelope", "def execute(inputs): return {'status': 'success', 'data': inputs, 'error': None}"),
		Entry("a skill that prints", "import os\nprint('loading')\ndef execute(inputs):\n  print('日报')\n  os.system('echo child')\n  return inputs"),
		Entry("a file that is also a script", "def execute(inputs): return inputs\nif __name__ == '__main__': raise SystemExit(1)"),
		Entry("a skill that uses the standard library", `import dataclasses, shutil, sqlite3, ssl, subprocess, sys, tempfile, uuid
@dataclasses.dataclass
class Row:
  n: "int"
def execute(inputs):
  shutil.copy2(__file__, tempfile.mkdtemp())
  sqlite3.connect("db").execute("create table t (n)")
  subprocess.run([sys.executable, "-c", "import json"], check=True, start_new_session=True)
  return dataclasses.asdict(Row(**inputs))`),
	)

	DescribeTable("fails",
		func(source string, kind failure.Kind, words ...string) {
			Expect(run(python(source), nil)).To(failWith(kind, words...))
		},
		Entry("on an exception, at its place in the skill", "import json\ndef execute(inputs):\n  json.loads('')", failure.SkillError, "JSONDecodeError: Expecting value", "(execute.py:3)"),
		Entry("on a syntax error", "\ndef execute(:", failure.Crashed, "SyntaxError", "execute.py:2"),
		Entry("on an exception while it loads", "raise ValueError('no')", failure.Crashed, "ValueError: no"),
		Entry("on a name that is not defined", "def execute(inputs): return tax", failure.Crashed, "NameError"),
		Entry("on an early exit", "import sys\ndef execute(inputs): sys.exit(0)", failure.SkillError, "SystemExit"),
		Entry("with no function", "x = 1", failure.Misconfigured, "defines no execute"),
		Entry("with no result", "def execute(inputs): pass", failure.Malformed, "no result"),
		Entry("with a result that is not JSON", "def execute(inputs): return {'n': {1}}", failure.Malformed, "not JSON", "set"),
		Entry("with NaN", "def execute(inputs): return float('nan')", failure.Malformed, "not JSON"),
	)

	It("imports the modules beside a named entry, and leaves no __pycache__ even where it could", func() {
		dir := folderOf(files{
			"manifest.yaml": programHeading + "auth: {scope: write}\nexecutor: {python: src/main.py}",
			"src/main.py":   "from rates import TAX\ndef execute(inputs): return TAX", "src/rates.py": "TAX = 5",
		})
		Expect(run(programIn(dir), nil)).To(succeedWith(5.0))
		Expect(filepath.Join(dir, "src", "__pycache__")).NotTo(BeAnExistingFile())
	})

	It("is the default for a nested manifest too", func() {
		dir := folderOf(files{"manifest.yaml": programHeading + "runtime: {timeout_seconds: 5}", "execute.py": "def execute(inputs): return 1"})
		Expect(run(programIn(dir), nil)).To(succeedWith(1.0))
	})

	DescribeTable("uses the packages of a venv",
		func(inSkill bool) {
			dir := folderOf(files{"skill/manifest.yaml": programHeading, "skill/execute.py": "import rates\ndef execute(inputs): return rates.TAX"})
			venv := filepath.Join(dir, map[bool]string{true: "skill/.venv", false: "env"}[inSkill])
			Expect(exec.Command("python3", "-m", "venv", "--without-pip", venv).Run()).To(Succeed())
			packages, _ := filepath.Glob(filepath.Join(venv, "lib", "*", "site-packages"))
			writeInto(packages[0], files{"rates.py": "TAX = 5"})
			GinkgoT().Setenv("PATH", filepath.Join(dir, "env", "bin"))
			Expect(run(programIn(filepath.Join(dir, "skill")), nil)).To(succeedWith(5.0))
		},
		Entry("in the skill's folder", true), Entry("that is active", false),
	)
})

var _ = Describe("a skill.yaml", func() {
	// Each reads the file that the input names.
	readers := files{
		"main.py":  "def execute(inputs): return open(inputs['path']).read()",
		"plain.py": "import json, sys\nprint(json.dumps(open(json.load(sys.stdin)['path']).read()))",
		"main.js":  "const fs = require('fs'); console.log(JSON.stringify(fs.readFileSync(JSON.parse(fs.readFileSync(0)).path, 'utf8')))",
		"main.sh":  "set -e; text=$(cat \"$(cut -d '\"' -f 4)\"); echo \"\\\"$text\\\"\"",
	}
	skillYAML := func(execution string) string {
		dir := folderOf(files{"skill.yaml": programHeading + "execution: {" + execution + "}", "tests/fixtures/notes.txt": "sample", "PROMPT.md": "Check the dates.\n"})
		writeInto(dir, readers)
		return dir
	}

	DescribeTable("reads its fixtures, and other files only with allow_filesystem,",
		func(interpreter, execution string) {
			sandboxtest.Require(interpreter)
			sandboxtest.RequireConfinement()
			subject, outside := programIn(skillYAML(execution)), object{"path": filepath.Join(folderOf(files{"diary": "private"}), "diary")}
			Expect(run(subject, object{"path": "tests/fixtures/notes.txt"})).To(succeedWith("sample"))
			Expect(run(subject, outside)).To(failWith(failure.Forbidden))
			Expect(run(programIn(skillYAML(execution+", allow_filesystem: true")), outside)).To(succeedWith("private"))
		},
		Entry("in a Python function", "python3", "language: python, entry: main.py"),
		Entry("in a Python script", "python3", "language: python, entry: plain.py"),
		Entry("in node", "node", "language: node, entry: main.js"),
		Entry("in bash, known by the file's name", "bash", "entry: main.sh"),
	)

	It("connects only with allow_network", func() {
		sandboxtest.Require("python3")
		sandboxtest.RequireConfinement()
		input := object{"url": serve(answering(200, "hello")).URL}
		fetching := func(execution string) executor.Executor {
			dir := skillYAML(execution)
			writeInto(dir, files{"execute.py": "import urllib.request\ndef execute(inputs): return urllib.request.urlopen(inputs['url']).read().decode()"})
			return programIn(dir)
		}
		Expect(run(fetching("language: python"), input)).To(failWith(failure.Forbidden))
		Expect(run(fetching("allow_network: true"), input)).To(succeedWith("hello"))
	})

	It("keeps its PROMPT.md", func() {
		Expect(specIn(skillYAML("entry: main.sh")).Instructions).To(Equal("Check the dates."))
	})

	DescribeTable("cannot run",
		func(execution, words string) {
			catalogue, err := skills.Load(skillYAML(execution))
			Expect(err).NotTo(HaveOccurred())
			_, problems := executor.Parse(catalogue.Skills[0])
			Expect(problems.Err()).To(MatchError(ContainSubstring(words)))
		},
		Entry("in an unknown language", "language: pyhton, entry: main.py", `"python"`),
		Entry("with no entry", "language: node", "needs an entry"),
		Entry("with an entry that is not there", "entry: gone.py", "gone.py"),
	)
})

var _ = It("counts a folder under allow_filesystem as written, unless it holds the skill's code", func() {
	skill := skillWith("execution: {entry: main.py, allow_filesystem: [out, .]}")
	dir := filepath.Dir(skill.Manifest.Source.Path)
	Expect(os.WriteFile(filepath.Join(dir, "main.py"), nil, 0o600)).To(Succeed())
	spec, problems := executor.Parse(skill)
	Expect(problems).To(BeEmpty())
	_, written := spec.Sources()
	Expect(written).To(ConsistOf(filepath.Join(dir, "out")))
})
