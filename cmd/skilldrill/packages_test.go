package main

import (
	"os/exec"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/sandbox/sandboxtest"
)

var _ = Describe("A package as its author wrote it", func() {
	const manifest = "name: tidy\ndescription: Tidies meeting notes.\nexecution:\n  entry: main.py\n"
	const code = "def execute(inputs):\n    return {'text': 'tidy'}\n"
	var w *workspace
	BeforeEach(func() {
		sandboxtest.RequireConfinement()
		sandboxtest.Require("python3")
		w = newWorkspace()
		write("skills/tidy/skill.yaml", manifest)
		write("skills/tidy/main.py", code)
	})

	It("reads and writes in the folders under allow_filesystem, and no others", func() {
		write("notes/in.txt", "hi")
		write("skills/tidy/skill.yaml", manifest+"  allow_filesystem: [../../notes]\n")
		write("skills/tidy/main.py", "def execute(inputs):\n    open(inputs['to'], 'w').write('done')\n    return {}\n")
		writeTo := func(path string) outcome {
			path, _ = filepath.Abs(path)
			return w.skilldrill("task", "start", "tidy", "--input", `{"to": "`+path+`"}`)
		}
		Expect(writeTo("notes/out.txt")).To(exitWith(exitPass))
		Expect(read("notes/out.txt")).To(Equal("done"))
		Expect(writeTo("out.txt")).To(And(exitWith(exitFail), HaveField("Stdout", contain("forbidden"))))
	})

	DescribeTable("has its own tests run by skill test", func(file, text string, code int, words string) {
		write(".env", "A=1")
		write("skills/tidy/"+file, text)
		Expect(w.skilldrill("skill", "test", "tidy")).To(And(exitWith(code), HaveField("Stdout", contain(words))))
	},
		Entry("which pass", "tests/test_a.py", "import main\ndef test_a():\n    open('scratch', 'w')\n    assert main.execute({})\n", exitPass, "PASS"),
		Entry("which fail", "tests/test_a.py", "def test_a():\n    pass\ndef test_b():\n    assert 1 == 2\n", exitFail, "test_b"),
		Entry("of unittest", "tests/test_a.py", "import unittest\nclass A(unittest.TestCase):\n    def test_c(self):\n        self.fail()\n", exitFail, "test_c"),
		Entry("which are async", "tests/test_a.py",
			"import unittest\nclass A(unittest.TestCase):\n    async def test_c(self):\n        self.fail()\n", exitFail, "test_c"),
		Entry("of which there are none", "tests/test_a.py", "x = 1\n", exitFail, "no test ran"),
		Entry("which exit before the end", "tests/test_a.py", "import os\nos._exit(0)\n", exitFail, "gave no result"),
		Entry("which return false", "tests/test_a.py", "def test_a():\n    return False\n", exitFail, "returned False"),
		Entry("in a folder within", "tests/unit/a_test.py", "def test_a():\n    assert 0\n", exitFail, "test_a"),
		Entry("which count their failures", "tests/test_a.py",
			"import sys\nbad = []\ndef test_a():\n    bad.append(1)\nif __name__ == '__main__':\n    test_a()\n    sys.exit(len(bad))\n",
			exitFail, "exit status 1"),
		Entry("as a script", "tests/test_a.py", "import main\nassert main.execute({})\n", exitPass, "PASS"),
		Entry("as a script that fails", "tests/test_a.py", "import main\nassert not main.execute({})\n", exitFail, "AssertionError"),
		Entry("as a function that returns a list", "main.py", code+"def self_test():\n    return ['bad']\n", exitNotMeasured, "not a list"),
		Entry("confined", "tests/test_a.py", "def test_a():\n    open(__file__ + '.new', 'w')\n", exitFail, "Permission denied"),
		Entry("as a function", "main.py", code+"def self_test():\n    return True\n", exitPass, "PASS"),
		Entry("as a function that fails", "main.py", code+"def self_test():\n    return False\n", exitFail, "returned False"),
		Entry("behind a flag", "main.py", code+"import sys\nif '--self-test' in sys.argv:\n    sys.exit(4)\n", exitFail, "SystemExit: 4"),
	)

	DescribeTable("is routed to but not executed with a key that would change what it does", func(file, text string) {
		write("skills/other/"+file, "name: other\ndescription: Archives invoices.\n"+text)
		write("skills/other/execute.py", code)
		write("golden/cases.yaml", "[{input: archive these invoices, expect: other}]")
		Expect(w.skilldrill("run")).To(And(exitWith(exitPass), HaveField("Stderr", contain(file+":3", "not executed"))))
		Expect(w.skilldrill("task", "start", "other")).To(And(exitWith(exitFail), HaveField("Stdout", contain("does not carry out"))))
	},
		Entry(nil, "manifest.yaml", "error_handler: handle.py\nretryable: true"),
		Entry(nil, "manifest.yaml", "post_processor: {file: post.py}\nexecutor: {transform: {a: 1}}"),
		Entry(nil, "skill.yaml", "execution: {entry: execute.py, preProcessors: [a]}"),
	)

	It("is not executed when its registry entry has such a key", func() {
		write("skills/registry.yaml", "skills: [{name: tidy, post_processor: post.py}]")
		Expect(w.skilldrill("task", "start", "tidy")).To(HaveField("Stdout", contain("does not carry out")))
	})

	It("cannot put such a key in a workflow file", func() {
		write("workflows/a.yaml", "{name: a, description: Does it., post_processor: x, steps: [{id: a, skill: tidy}]}")
		Expect(w.skilldrill("task", "start", "a")).To(beRefused("post_processor"))
	})

	It("has its tests run by a Python with no pytest", func() {
		Expect(exec.Command("python3", "-m", "venv", "--without-pip", "skills/tidy/.venv").Run()).To(Succeed())
		for text, code := range map[string]int{
			"def test_a():\n    pass\n": exitPass, "def test_a():\n    assert 0\n": exitFail, "x = 1\n": exitFail,
			"import unittest\n@unittest.skip('')\nclass A(unittest.TestCase):\n    def test_a(self): pass\n": exitFail,
			"import pytest\n": exitNotMeasured,
		} {
			write("skills/tidy/tests/test_a.py", text)
			Expect(w.skilldrill("skill", "test")).To(exitWith(code), text)
		}
	})

	It("runs when such a key is turned off", func() {
		write("skills/tidy/skill.yaml", manifest+"error_handler: null\nrequires_approval: no\nhooks: {pre: []}\nrollback: false\n")
		Expect(w.skilldrill("task", "start", "tidy")).To(exitWith(exitPass))
	})
})
