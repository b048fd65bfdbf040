package main

import (
	"os"
	"os/exec"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("Releasing a Go program that imports another module on the disk", func() {
	const module, original, vendored = "module example.com/greeter\n\ngo 1.22\n", "lib/words.go", "vendor/example.com/words/words.go"
	var w *workspace
	replaceWith := func(path string) {
		write("go.mod", module+"\nrequire example.com/words v0.0.0\n\nreplace example.com/words => "+path+"\n")
	}
	vendor := func() {
		command := exec.Command("go", "mod", "vendor")
		command.Env = append(command.Environ(), "GOWORK=off")
		Expect(command.Run()).To(Succeed())
	}
	earn := func() {
		GinkgoHelper()
		w.obey(w.promote("greet").missing())
		w.must("skill", "promote", "greet", "--to", "live")
	}
	BeforeEach(func() {
		w = newGreeter()
		GinkgoT().Setenv("GOFLAGS", "")
		replaceWith("./lib")
		write("lib/go.mod", "module example.com/words\n\ngo 1.22\n")
		write(original, "package words\n\nconst Word = `{\"by\": \"one\"}`\n")
		write("programs/greet/main.go", "package main\n\nimport (\n\"fmt\"\n\"example.com/words\"\n)\n\nfunc main() { fmt.Print(words.Word) }\n")
		writeManifest("greet", "version: 1.0.0\nauth: {scope: read_only}\nexecutor: {command: {go: ../../programs/greet}}")
	})

	DescribeTable("counts that code as content, and keeps it", func(file string, prepare func()) {
		prepare()
		w.must("run")
		edit(file, "one", "two")
		Expect(w.promote("greet").missing()).To(lack("run", "has been edited since"))
		earn()
		edit(file, "two", "three")
		Expect(w.skilldrill("skill", "status")).To(failWith("no longer matches"))
		Expect(w.served("greet")).To(Equal("two"))
		vendor()
		Expect(w.served("greet")).To(Equal("two"))
	},
		Entry("by a replacement", original, func() {}),
		Entry("from the vendor folder", vendored, vendor),
		Entry("by a replacement, in a workspace", original, func() {
			write("go.work", "go 1.22\n\nuse .\n")
		}),
	)

	DescribeTable("is refused where a copy would not build from the same code", func(prepare func()) {
		prepare()
		w.must("run")
		Expect(w.promote("greet").missing()).To(lack("keeping", "words.go", "relative `replace`"))
		edit(original, "one", "two")
		Expect(w.promote("greet").missing()).To(lack("run", "stale"))
	},
		Entry("through go.work", func() {
			write("go.mod", module)
			write("go.work", "go 1.22\n\nuse (\n.\n./lib\n)\n")
		}),
		Entry("through an absolute path", func() {
			path, _ := filepath.Abs("lib")
			replaceWith(path)
		}),
		Entry("through a link", func() {
			Expect(os.Symlink("lib", "link")).To(Succeed())
			replaceWith("./link")
		}),
	)

	It("is refused if git would leave that code out of the kept copy", func() {
		write(".gitignore", "vendor/\n")
		commitAll()
		vendor()
		w.must("run")
		Expect(w.promote("greet").missing()).To(lack("keeping", "git would ignore the kept copy", "vendor"))
	})
})
