package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("Releasing leaves files, and skill status", func() {
	const stages = ".releases/default.json"
	var w *workspace
	var copied string
	BeforeEach(func() {
		w = newGreeter()
		write("skills/greet/notes.txt", "one\ntwo\n")
		w.shipGreet("1.0.0", "1.1.0")
		copied = ".releases/kept/greet/1.1.0_" + stagesOf("greet", "").Live.Content
	})

	It("passes in a fresh checkout with CRLF line endings, and after an edit to cases or dot files", func() {
		Expect(os.RemoveAll(".skilldrill")).To(Succeed())
		Expect(filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				write(path, strings.ReplaceAll(read(path), "\n", "\r\n"))
			}
			return err
		})).To(Succeed())
		edit("skills/greet/cases.yaml", "answers", "replies")
		write("skills/greet/.DS_Store", "x")
		w.must("skill", "status")
		w.must("skill", "rollback", "greet")
		Expect(w.served("greet")).To(Equal("v1.0.0"))
	})

	It("fails for other content under the live number, which no task runs and no run can release", func() {
		edit(greetManifest, "by: v", "by: w")
		Expect(w.skilldrill("skill", "status")).To(failWith("no longer matches the evidence of live 1.1.0"))
		Expect(w.served("greet")).To(Equal("v1.1.0"))
		w.must("run")
		Expect(w.promote("greet").missing()).To(lack("version", "1.1.1"))
	})

	DescribeTable("fails for a copy that no task will run, and that a rollback gets past, when it is", func(damage func()) {
		damage()
		Expect(w.skilldrill("skill", "status")).To(failWith("kept copy of greet@1.1.0"))
		Expect(w.start("greet")).To(beRefused("restore it from version control"))
		w.must("skill", "rollback", "greet")
		Expect(w.served("greet")).To(Equal("v1.0.0"))
	},
		Entry("edited", func() { edit(copied+"/files/manifest.yaml", "by: v", "by: w") }),
		Entry("short of a file", func() { Expect(os.Remove(copied + "/files/notes.txt")).To(Succeed()) }),
		Entry("gone", func() { Expect(os.RemoveAll(copied)).To(Succeed()) }),
		Entry("of a newer format", func() { edit(copied+"/kept.json", `"format_version": 1`, `"format_version": 2`) }),
	)

	DescribeTable("refuses, as do tasks and changes of stage, a file of stages that", func(old, replacement, words string) {
		edit(stages, old, replacement)
		before := textUnder(".releases")
		for _, args := range []string{"skill status", "task start greet", "skill promote greet", "skill rollback greet"} {
			Expect(w.skilldrill(strings.Fields(args)...)).To(beRefused("default.json", words))
		}
		Expect(textUnder(".releases")).To(Equal(before))
	},
		Entry("is not JSON", `"skills": {`, `"skills": `, "not a file of stages"),
		Entry("has a merge conflict", "{\n", "{\n<<<<<<< HEAD\n", "merge conflict"),
		Entry("is newer", `"format_version": 1`, `"format_version": 2`, "newer skilldrill"),
		Entry("has a release with no evidence", `"skills": {`, `"skills": {"x": {"live": {"name": "x", "content": "0"}},`, "damaged"),
	)

	It("fails for stages that no environment uses", func() {
		write("skilldrill.yaml", "release: {model: builtin}\nenvironments: {production: {A: a}}\n")
		Expect(w.skilldrill("skill", "status")).To(failWith(`no environment "default"`))
		Expect(os.Rename(stages, ".releases/production.json")).To(Succeed())
		w.must("skill", "status")
	})

	It("fails for a skill that has left the project, until it is retired", func() {
		writeManifest("plain", "executor: {transform: {by: plain}}")
		write("workflows/hello.yaml", "{name: hello, steps: [{id: s, skill: greet}]}")
		Expect(w.skilldrill("skill", "retire", "greet")).To(beRefused("remove it first"))
		Expect(os.RemoveAll("skills/greet")).To(Succeed())
		Expect(w.skilldrill("skill", "status")).To(failWith("skilldrill skill retire greet"))
		Expect(w.skilldrill("skill", "retire", "greet")).To(beRefused("hello still needs it"))
		Expect(os.RemoveAll("workflows")).To(Succeed())
		w.must("skill", "retire", "greet")
		w.must("skill", "status")
		Expect(".releases/kept/greet").NotTo(BeADirectory())
	})
})
