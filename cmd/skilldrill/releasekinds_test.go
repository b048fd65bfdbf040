package main

import (
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

var _ = Describe("Releasing", func() {
	var w *workspace
	BeforeEach(func() { w = newGreeter() })
	// earn does what refusals ask, as a user would.
	earn := func(name string) {
		GinkgoHelper()
		w.obey(w.promote(name).missing())
		w.must("skill", "promote", name, "--to", "live")
	}

	Describe("a Go program whose code and data lie outside its folder", func() {
		BeforeEach(func() {
			write("go.mod", "module example.com/greeter\n\ngo 1.22\n")
			write("programs/words/words.go", "package words\n\nconst Word = \"one\"\n")
			write("programs/greet/a.txt", "")
			write("programs/greet/main.go", `package main

import (
	"embed"
	"fmt"
	"os"

	"example.com/greeter/programs/words"
)

//go:embed *.txt
var texts embed.FS

func main() {
	data, _ := os.ReadFile(os.Args[1] + "/name")
	embedded, _ := texts.ReadDir(".")
	fmt.Printf("{\"by\": \"%s %d %s\"}", words.Word, len(embedded), data)
}
`)
			write("data/name", "ana")
		})

		DescribeTable("runs the kept code on the project's data", func(manifest string, define func()) {
			define()
			earn("greet")
			edit("programs/words/words.go", "one", "two")
			write("programs/greet/b.txt", "")
			write("data/name", "bo")
			Expect(w.skilldrill("skill", "status")).To(failWith("no longer matches the evidence of live 1.0.0"))
			edit(manifest, "1.0.0", "1.0.1")
			w.must("skill", "status")
			Expect(w.served("greet")).To(Equal("one 1 bo"))
			earn("greet")
			Expect(w.served("greet")).To(Equal("two 2 bo"))
			w.must("skill", "rollback", "greet")
			Expect(os.RemoveAll(".skilldrill")).To(Succeed())
			Expect(w.served("greet")).To(Equal("one 1 bo"))
		},
			Entry("from a manifest", greetManifest, func() {
				writeManifest("greet", "version: 1.0.0\nauth: {scope: read_only}\nexecutor: {command: {go: ../../programs/greet, args: [../../data], read: [../../data]}}")
			}),
			Entry("from a list at the top of the project", "skills.yaml", func() {
				Expect(os.RemoveAll("skills")).To(Succeed())
				write("golden/runs.yaml", "{skill: greet, cases: [{id: runs, input: {}}]}")
				write("skills.yaml", "skills: [{name: greet, version: 1.0.0, description: The greet skill., auth: {scope: read_only}, executor: {command: {go: programs/greet, args: [./data], read: [data]}}}]")
			}),
		)

		It("counts a file that its command names as content", func() {
			writeManifest("greet", "auth: {scope: read_only}\nexecutor: {command: {go: ../../programs/greet, args: [../../data, ../../data/name], read: [../../data]}}")
			earn("greet")
			write("data/name", "bo")
			Expect(w.served("greet")).To(Equal("one 1 ana"))
			Expect(w.skilldrill("skill", "status")).To(failWith("no longer matches"))
		})
	})

	It("runs shared code as it was released, on the project's data beside it", func() {
		writeManifest("greet", "version: 1.0.0\nauth: {scope: read_only}\nexecutor: {command: {run: [sh, ./greet.sh], read: [../../lib]}}")
		write("skills/greet/greet.sh", `lib=$SKILLDRILL_SKILL_DIR/../../lib; . "$lib/word.sh"; echo "{\"by\": \"$word $(cat "$lib/name")\"}"`)
		write("lib/word.sh", "word=one")
		write("lib/name", "ana")
		earn("greet")
		write("lib/name", "bo")
		w.must("skill", "status")
		write("lib/word.sh", "word=two")
		Expect(w.skilldrill("skill", "status")).To(failWith("no longer matches the evidence of live 1.0.0"))
		Expect(w.served("greet")).To(Equal("one bo"))
	})

	It("runs no shared code that was added after its release, in a new folder or a linked one", func() {
		writeManifest("greet", "version: 1.0.0\nauth: {scope: read_only}\n"+
			"executor: {command: {run: [sh, ./greet.sh], read: [../../lib, ../../words]}}")
		write("skills/greet/greet.sh", `cd "$SKILLDRILL_SKILL_DIR/../../lib"; for f in */*.sh; do . "./$f"; done
echo "{\"by\": \"$word $(cat more/name)\"}"`)
		write("words/word.sh", "word=one")
		write("lib/more/name", "ana")
		Expect(os.Symlink("../words", "lib/linked")).To(Succeed())
		earn("greet")
		Expect(w.served("greet")).To(Equal("one ana"))
		write("lib/more/late.sh", "word=late")
		write("lib/new/late.sh", "word=new")
		Expect(w.skilldrill("skill", "status")).To(failWith("no longer matches the evidence of live 1.0.0"))
		write("words/word.sh", "word=two")
		write("lib/more/name", "bo")
		Expect(w.served("greet")).To(Equal("one bo"))
	})

	It("runs the modules beside a list of skills as they were released", func() {
		Expect(os.RemoveAll("skills")).To(Succeed())
		write("golden/runs.yaml", "{skill: greet, cases: [{id: runs, input: {}}]}")
		write("skills.yaml", "skills: [{name: greet, version: 1.0.0, description: The greet skill., "+
			"executor: {command: [sh, ./greet.sh]}}]")
		write("greet.sh", `. "$SKILLDRILL_SKILL_DIR/word.sh"; echo "{\"by\": \"$word\"}"`)
		write("word.sh", "word=one")
		earn("greet")
		write("word.sh", "word=two")
		Expect(w.skilldrill("skill", "status")).To(failWith("no longer matches the evidence of live 1.0.0"))
		Expect(w.served("greet")).To(Equal("one"))
	})

	Describe("an HTTP skill", func() {
		var remote *backend
		BeforeEach(func() {
			remote, w.env["TOKEN"] = newBackend(answering(`{"by": "real"}`)), "token"
			write("skilldrill.yaml", read("skilldrill.yaml")+"release: {model: builtin}\n")
			writeHTTPSkill("greet", "read_only", "version: 1.0.0\noutput_schema: {required: [by], properties: {by: {type: string}}}")
			write("stubs.yaml", "routes: [{skill: greet, replies: [{json: {by: stub}}]}]")
			write("workflows/hello.yaml", "{name: hello, steps: [{id: s, skill: greet}]}")
			write("workflows/hello.cases.yaml", "{workflow: hello, cases: [{id: runs, input: {}}]}")
		})

		It("is not drilled while a write of it is never reached, unless a waiver accepts that", func() {
			edit(greetManifest, "read_only", "write")
			edit("workflows/hello.yaml", "skill: greet", "skill: greet, when: 1 > 2")
			w.must("run")
			Expect(w.drill("--skill", "greet")).To(exitWith(exitNotMeasured))
			Expect(w.promote("greet").missing()).To(lack("drills", "was not drilled"))
			write("skilldrill.yaml", read("skilldrill.yaml")+"\ndrills: {waive: [{step: greet, fault: clean_run, reason: Switched off.}]}\n")
			w.must("drill", "--skill", "greet")
			Expect(w.promote("greet").missing()).NotTo(lack("drills", ""))
		})

		It("needs its real backend and its drills, and rolls back its definition", func() {
			w.must("run")
			missing := w.promote("greet").missing()
			Expect(missing).To(And(lack("executed", "stubbed its backend"), lack("drills", "not been drilled")))
			Expect(remote.received()).To(BeEmpty())
			w.obey(missing)
			w.must("skill", "promote", "greet", "--to", "live")
			Expect(stagesOf("greet", "test").Live.Evidence.Drills.Total).To(BeNumerically(">", 0))

			edit(greetManifest, "1.0.0", "1.0.1")
			edit(greetManifest, "headers: {", "headers: {X-New: 'yes', ")
			Expect(w.promote("greet").missing()).To(lack("drills", "stale"))
			earn("greet")
			sent := func() string {
				Expect(w.served("hello")).To(Equal("real"))
				return remote.received()[len(remote.received())-1].Header.Get("X-New")
			}
			Expect(sent()).To(Equal("yes"))
			w.must("skill", "rollback", "greet")
			Expect(sent()).To(BeEmpty())
		})

		It("does not rest on some of its drills", func() {
			w.must("run", "--live-skill", "greet")
			w.must("drill", "--skill", "greet", "--id", "*rate_limit*")
			Expect(w.promote("greet").missing()).To(And(HaveLen(1), lack("drills", "partial")))
		})

		It("sends no write for the sake of a workflow that holds it", func() {
			edit(greetManifest, "read_only", "write")
			edit("workflows/hello.yaml", "steps", "description: The hello skill., steps")
			edit("stubs.yaml", "replies", "idempotency_key: honoured, replies")
			writeCases(10, "hello")
			earn("hello")
			Expect(remote.received()).To(BeEmpty())
		})
	})

	It("is refused if it would commit a file that git ignores", func() {
		write(".gitignore", "/skills/greet/token.txt\n")
		commitAll()
		write("skills/greet/token.txt", "private")
		w.must("run")
		Expect(w.promote("greet").missing()).To(lack("keeping", "git ignores", "token.txt"))
	})

	It("a prompt runs its kept text on the release model", func() {
		onModel(serve(func(request modelstub.Request) modelstub.Reply {
			if _, word, isPrompt := strings.Cut(request.Input, "Say "); isPrompt {
				return modelstub.Reply{Text: `{"by": "` + word[:3] + `"}`}
			}
			return perfect(request)
		}), "")
		writeManifest("greet", "output_schema: {required: [by], properties: {by: {type: string}}}\nexecutor: {model: {prompt: Say one}}")
		write("stubs.yaml", `model: [{text: '{"by": "stub"}'}]`)
		earn("greet")
		edit(greetManifest, "Say one", "Say two")
		Expect(w.served("greet")).To(Equal("one"))
	})

	It("a workflow file runs its kept steps", func() {
		writeManifest("plain", "executor: {transform: {by: plain}}")
		write("workflows/hello.yaml", "{name: hello, version: 1.0.0, description: The hello skill., steps: [{id: s, skill: greet}]}")
		write("workflows/hello.cases.yaml", "{workflow: hello, cases: [{id: runs, input: {}}]}")
		writeCases(10, "hello")
		earn("hello")
		edit("workflows/hello.yaml", "skill: greet", "skill: plain")
		Expect(w.skilldrill("skill", "status")).To(failWith("hello.yaml no longer matches"))
		edit("workflows/hello.yaml", "1.0.0", "1.0.1")
		Expect(w.served("hello")).To(Equal("v1.0.0"))
		earn("hello")
		Expect(w.served("hello")).To(Equal("plain"))
		w.must("skill", "rollback", "hello")
		Expect(w.served("hello")).To(Equal("v1.0.0"))
	})

	Describe("a SKILL.md skill", func() {
		const file, first = "skills/notes/SKILL.md", "---\nname: notes\ndescription: The notes skill.\n---\nBe brief.\n"
		BeforeEach(func() {
			write(file, first)
			write("skills/notes/guide", "old")
			write("skills/notes/.private", "mine")
			writeCases(10, "notes")
			earn("notes")
			edit(file, "brief", "thorough")
			Expect(os.Remove("skills/notes/guide")).To(Succeed())
		})

		It("rests on routing alone, and gets its files back", func() {
			write("skills/notes/guide/new.md", "new")
			Expect(w.skilldrill("skill", "status")).To(failWith("no longer matches"))
			earn("notes")
			w.must("skill", "rollback", "notes")
			Expect([]string{read(file), read("skills/notes/guide"), read("skills/notes/.private")}).To(Equal([]string{first, "old", "mine"}))
			Expect(textUnder(".releases/kept")).To(contain("thorough", "new"))
			w.must("skill", "status")
		})

		It("keeps an edit that was never released, and then fails its status", func() {
			earn("notes")
			edit(file, "thorough", "unsaved")
			Expect(w.must("skill", "rollback", "notes").Stdout).To(ContainSubstring("agent hosts still read"))
			Expect(read(file)).To(ContainSubstring("unsaved"))
			Expect(w.skilldrill("skill", "status")).To(exitWith(exitFail))
		})

		It("puts nothing back through a link", func() {
			write("common.md", "shared")
			Expect(os.Symlink("../../common.md", "skills/notes/guide")).To(Succeed())
			earn("notes")
			w.must("skill", "rollback", "notes")
			Expect(read("common.md")).To(Equal("shared"))
			Expect(w.skilldrill("skill", "status")).To(failWith("agent hosts read"))
		})

		It("is refused with a linked folder, whose edits would go unseen", func() {
			Expect(os.Symlink("../../golden", "skills/notes/references")).To(Succeed())
			Expect(w.promote("notes").missing()).To(lack("keeping", "references is a link"))
		})
	})
})
