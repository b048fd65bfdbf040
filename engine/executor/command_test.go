//go:build unix

package executor_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/executor/conformance"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/sandbox/sandboxtest"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/skills"
)

type files = map[string]string

const programHeading = "name: orders\ndescription: Totals orders.\n"

// folderOf writes files, all executable, into a new folder.
func folderOf(contents files) string {
	GinkgoHelper()
	dir := GinkgoT().TempDir()
	writeInto(dir, contents)
	return dir
}

func writeInto(dir string, contents files) {
	GinkgoHelper()
	for name, text := range contents {
		Expect(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700)).To(Succeed())
		Expect(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700)).To(Succeed())
	}
}

func specIn(dir string) *executor.Spec {
	GinkgoHelper()
	catalogue, err := skills.Load(dir)
	Expect(err).NotTo(HaveOccurred())
	spec, problems := executor.Parse(catalogue.Skills[0])
	Expect(problems).To(BeEmpty())
	return spec
}

// programEnv confines programs wherever that can be done.
func programEnv() executor.Environment {
	return executor.Environment{Secret: os.Getenv, Unconfined: !sandboxtest.CanConfine()}
}

func programIn(dir string) executor.Executor {
	GinkgoHelper()
	return executor.New(specIn(dir), programEnv())
}

// shellSpec is a skill that runs a script, with more keys for its command and more lines for its manifest.
func shellSpec(script, settings string, lines ...string) *executor.Spec {
	GinkgoHelper()
	return specOf(append(lines, "executor: {command: {run: [sh, -c, "+string(jsonvalue.Encode(script))+"], "+settings+"}}")...)
}

func shell(script string, lines ...string) executor.Executor {
	GinkgoHelper()
	return executor.New(shellSpec(script, "", lines...), programEnv())
}

var _ = conformance.Describe("command", conformance.Factory{
	Echo:    func() executor.Executor { return shell("cat") },
	Failing: func() executor.Executor { return shell("exit 1") },
	Hanging: func() executor.Executor { return shell("sleep 60") },
})

var _ = Describe("the command executor", func() {
	DescribeTable("takes as the data",
		func(output string, data any, lines ...string) {
			Expect(run(shell("echo '"+output+"'", lines...), nil)).To(succeedWith(data))
		},
		Entry("a bare value", `[1]`, []any{1.0}),
		Entry("the inside of an envelope", `{"status": "success", "data": {"n": 1}, "error": null}`, object{"n": 1.0}),
		Entry("the inside of an envelope that says ok", `{"status": "ok", "data": {"n": 1}}`, object{"n": 1.0}),
		Entry("a failed status with no error", `{"status": "failed"}`, object{"status": "failed"}),
		Entry("a failed status that the output schema describes", `{"status": "failed", "error": "declined"}`, object{"status": "failed", "error": "declined"},
			"output_schema: {properties: {status: {}, error: {}}}"),
		Entry("an object with a status of its own", `{"status": "shipped", "data": 1}`, object{"status": "shipped", "data": 1.0}),
		Entry("an envelope that the output schema describes", `{"status": "success", "data": 1}`, object{"status": "success", "data": 1.0},
			"output_schema: {properties: {status: {}, data: {}}}"),
	)

	DescribeTable("fails",
		func(script string, kind failure.Kind, words ...string) {
			Expect(run(shell(script), nil)).To(failWith(kind, words...))
		},
		Entry("on exit 0 with no output", `echo idle >&2`, failure.Malformed, "no result", "idle"),
		Entry("on exit 0 with null", `echo null`, failure.Malformed, "no result"),
		Entry("on exit 0 with text", `echo Done.`, failure.Malformed, "not one JSON value", "Done."),
		Entry("on exit 0 with two values", `echo {} {}`, failure.Malformed, "not one JSON value"),
		Entry("on exit 0 with the status error", `echo '{"status": "error", "error": "no stock"}'`, failure.SkillError, "no stock"),
		Entry("on exit 0 with the status failed", `echo '{"status": "failed", "data": null, "error": "no stock"}'`, failure.SkillError, "no stock"),
		Entry("with the kind that the program chooses", `echo '{"status": "error", "error": {"kind": "rate_limited", "message": "slow down"}}'; exit 1`,
			failure.RateLimited, "slow down"),
		Entry("on another exit status, whatever the output", `echo {}; echo broken >&2; exit 3`, failure.Crashed, "exit status 3", "broken"),
		Entry("on output without end", `yes`, failure.Malformed, "4 MiB"),
	)

	It("says that a program in the skill's folder is not executable", func() {
		dir := folderOf(files{"manifest.yaml": programHeading + "executor: {command: total.sh}", "total.sh": "#!/bin/sh\necho 1"})
		Expect(os.Chmod(filepath.Join(dir, "total.sh"), 0o600)).To(Succeed())
		Expect(run(programIn(dir), nil)).To(failWith(failure.Misconfigured, "total.sh", "permission denied"))
	})

	It("logs the exit status and the end of standard error", func() {
		result := run(shell(`yes chatter | head -n 200000 >&2; echo last words >&2; exit 2`), nil)
		Expect(result.Exchanges).To(ConsistOf(And(HaveField("Target", "sh"), HaveField("Status", 2), HaveField("Body", HaveSuffix("last words")))))
		Expect(len(result.Error.Message)).To(BeNumerically("<", 1000))
	})

	It("does not need its input to be read", func() {
		Expect(run(shell("echo 1"), object{"text": strings.Repeat("x", 1<<20)})).To(succeedWith(1.0))
	})

	It("gives each call a work folder, which is also its home, and removes it", func() {
		result := run(shell(`mkdir -m 500 locked; test "$HOME" = "$TMPDIR" -a "$HOME" -ef . && echo "\"$HOME\""`), nil)
		Expect(result).To(HaveField("Data", ContainSubstring("skilldrill-")))
		Expect(result.Data).NotTo(BeAnExistingFile())
	})

	It("tells the program which attempt it is", func(ctx SpecContext) {
		subject := shell(`echo "\"$SKILLDRILL_TASK $SKILLDRILL_STEP $SKILLDRILL_ATTEMPT $SKILLDRILL_IDEMPOTENCY_KEY\""`)
		Expect(subject.Execute(ctx, executor.Call{Task: "t1", Step: "send", Attempt: 2, IdempotencyKey: "k"})).To(succeedWith("t1 send 2 k"))
	})

	DescribeTable("starts the same from any folder",
		func(command string) {
			dir := folderOf(files{
				"skill/manifest.yaml": programHeading + "executor: {command: " + command + "}",
				"skill/run.sh":        "#!/bin/sh\ncat \"$1\"", "skill/my data.json": "1", "shared/data.json": "1",
			})
			GinkgoT().Chdir(dir)
			subject := programIn("skill")
			GinkgoT().Chdir(folderOf(files{"run.sh": "#!/bin/sh\necho 2", "my data.json": "2"}))
			Expect(run(subject, nil)).To(succeedWith(1.0))
		},
		Entry("as a list", `[./run.sh, my data.json]`),
		Entry("as a string", `sh run.sh 'my data.json'`),
		Entry("by a bare name", `{run: run.sh, args: [my data.json]}`),
		Entry("with a file of the project", `[cat, ../shared/data.json]`),
	)

	It("says which program is missing", func() {
		Expect(run(executor.New(specOf("executor: {command: [no-such-program]}"), programEnv()), nil)).To(failWith(failure.Misconfigured, "no-such-program"))
	})

	Describe("with variables", func() {
		const settings = `env: [SHOP_REGION, SHOP_TOKEN, {A: "${vars.A}", B: "Bearer ${secret.SHOP_B}", C: 1.10}]`
		var env executor.Environment
		BeforeEach(func() {
			GinkgoT().Setenv("SHOP_REGION", "north")
			GinkgoT().Setenv("SHOP_TOKEN", "t0ken-1234")
			GinkgoT().Setenv("SHOP_B", token)
			env = programEnv()
			env.Vars = map[string]string{"A": "a"}
		})

		It("sets them, and keeps secrets out of the data", func() {
			Expect(run(executor.New(shellSpec(`echo "\"$SHOP_REGION $SHOP_TOKEN $A $C\""`, settings), env), nil)).To(succeedWith("north [secret] a 1.10"))
		})

		DescribeTable("takes a variable for secret, and leaves the data as it is:",
			func(name, value string, isSecret bool) {
				GinkgoT().Setenv(name, value)
				env.Privacy.PlainVariables = []string{"SORT_KEY"}
				declared := "env: [" + name + "]"
				echoed := run(executor.New(shellSpec(`echo "\"in $`+name+`\""`, declared), env), nil)
				Expect(echoed).To(succeedWith("in " + value))
				failed := run(executor.New(shellSpec(`echo "in $`+name+`" >&2; exit 1`, declared), env), nil)
				if isSecret {
					Expect(echoed.Secrets).To(ConsistOf(value))
					Expect(failed).To(failWith(failure.Crashed, "in [secret]"))
				} else {
					Expect(echoed.Secrets).To(BeEmpty())
					Expect(failed).To(failWith(failure.Crashed, "in "+value))
				}
			},
			Entry("whatever its name", "MYSQL_PWD", "open-sesame", true),
			Entry("a credential so short that data may hold it by chance", "SHOP_TOKEN", "test", true),
			Entry("but not if the project says so", "SORT_KEY", "created_at", false),
			Entry("nor if it describes the machine", "TZ", "Asia/Shanghai", false),
			Entry("nor a digit", "AUTH_ENABLED", "1", false),
			Entry("nor true", "DEBUG", "True", false),
		)

		It("keeps secrets out of messages and logs", func() {
			result := run(executor.New(shellSpec(`echo "$B" >&2; exit 1`, settings), env), nil)
			Expect(result).To(failWith(failure.Crashed, "Bearer [secret]"))
			Expect(result.Exchanges).To(ConsistOf(HaveField("Body", "Bearer [secret]")))
		})

		It("starts nothing if one is not set", func() {
			env.Vars = nil
			Expect(run(executor.New(shellSpec("echo 1", settings), env), nil)).To(And(failWith(failure.Misconfigured, "vars.A"), HaveField("Exchanges", BeEmpty())))
		})

		It("says why it leaves out the words of a skill with sensitive fields", func() {
			env.Private = true
			result := run(executor.New(shellSpec(`echo '{"status": "error", "error": "555"}'`, ""), env), nil)
			Expect(result.Error.Message).To(Equal("sh reports a failure; the details are withheld because of sensitive fields"))
		})

		It("gives the error of a call whose input holds a secret variable, and masks that", func() {
			call := executor.Call{Secrets: []string{"eu-west-9"}}
			result := executor.New(shellSpec(`echo no bucket in eu-west-9 >&2; exit 1`, ""), env).Execute(context.Background(), call)
			Expect(result.Error.Message).To(Equal("sh ended with exit status 1: no bucket in [secret]"))
		})

		It("says only once that it withholds output and a log", func() {
			env.Private = true
			result := run(executor.New(shellSpec(`echo card 555; echo 555 >&2`, ""), env), nil)
			Expect(result.Error.Message).To(Equal("the output of sh is not one JSON value; the details are withheld because of sensitive fields"))
		})

		It("quotes nothing of a skill with sensitive fields", func() {
			env.Private = true
			result := run(executor.New(shellSpec(`echo 555; echo 555 >&2; exit 1`, ""), env), nil)
			Expect(result.Error.Message).To(Equal("sh ended with exit status 1; the details are withheld because of sensitive fields"))
			Expect(result.Exchanges).To(ConsistOf(HaveField("Body", "")))
		})
	})
})

var _ = Describe("a command that is a Go package", func() {
	const program = "package main\nimport (\"fmt\"; \"os\"; \"shop/rate\")\nfunc main() { fmt.Printf(`[%q, %d]`, os.Args[1], rate.Tax) }"
	var dir string
	BeforeEach(func() {
		useOwnCache()
		dir = folderOf(files{
			"go.mod": "module shop\ngo 1.26\n", "tool/main.go": program, "rate/rate.go": "package rate\nconst Tax = 5",
			"skill/manifest.yaml": programHeading + "executor: {command: {go: ../tool, args: [total]}}",
		})
	})

	It("is built, and built again after a change to a package that it imports", func() {
		Expect(run(programIn(dir), nil)).To(succeedWith([]any{"total", 5.0}))
		writeInto(dir, files{"rate/rate.go": "package rate\nconst Tax = 7"})
		Expect(run(programIn(dir), nil)).To(succeedWith([]any{"total", 7.0}))
	})

	It("is built once for the executors of a run, though the first build was cancelled", func(ctx SpecContext) {
		env := programEnv()
		env.Programs = &executor.Programs{}
		first := executor.New(specIn(dir), env).(executor.Preparer)
		cancelled, cancel := context.WithCancel(ctx)
		cancel()
		first.Prepare(cancelled)
		first.Prepare(ctx)
		GinkgoT().Setenv("PATH", "")
		Expect(run(executor.New(specIn(dir), env), nil)).To(succeedWith([]any{"total", 5.0}))
	})

	sourcesIn := func(dir string) (text string) {
		code, _ := specIn(dir).Sources()
		for _, path := range code {
			content, _ := os.ReadFile(path)
			text += filepath.Base(path) + string(content)
		}
		return text
	}

	It("is built and digested within its own module when a link leads to it", func() {
		project := GinkgoT().TempDir()
		Expect(os.CopyFS(filepath.Join(project, "skill"), os.DirFS(filepath.Join(dir, "skill")))).To(Succeed())
		Expect(os.Symlink(filepath.Join(dir, "tool"), filepath.Join(project, "tool"))).To(Succeed())
		Expect(run(programIn(project), nil)).To(succeedWith([]any{"total", 5.0}))
		before := sourcesIn(project)
		writeInto(dir, files{"rate/rate.go": "package rate\nconst Tax = 7"})
		Expect(sourcesIn(project)).NotTo(Equal(before))
	})

	It("says that Go is missing", func() {
		GinkgoT().Setenv("PATH", "")
		Expect(run(programIn(dir), nil)).To(failWith(failure.Misconfigured, "needs Go"))
	})

	DescribeTable("says why it cannot be built",
		func(source, words string) {
			writeInto(dir, files{"tool/main.go": source})
			Expect(run(programIn(dir), nil)).To(failWith(failure.Misconfigured, words))
		},
		Entry("for a mistake", "package main\nfunc main() { oops() }", "main.go:2:15: undefined: oops"),
		Entry("for a library", "package tool", "package main"),
	)

	DescribeTable("has a digest that follows what it is built from",
		func(name string, matters bool) {
			writeInto(dir, files{"rate/table.go": "package rate\nimport _ \"embed\"\n//go:embed table.csv\nvar table string", "rate/table.csv": ""})
			before := sourcesIn(dir)
			old, _ := os.ReadFile(filepath.Join(dir, name))
			moved := filepath.Join(GinkgoT().TempDir(), "moved")
			Expect(os.Rename(dir, moved)).To(Succeed())
			writeInto(moved, files{name: string(old) + "\n// edited\n"})
			changed := sourcesIn(moved) != before
			Expect(changed).To(Equal(matters))
		},
		Entry(nil, "tool/main.go", true), Entry(nil, "rate/rate.go", true), Entry(nil, "rate/table.csv", true), Entry(nil, "go.mod", true),
		Entry(nil, "tool/main_test.go", false), Entry(nil, "other/other.go", false),
	)
})

// useOwnCache gives the spec a home and cache folder of its own, but spares Go from compiling its library again.
func useOwnCache() (home string) {
	GinkgoHelper()
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	Expect(err).NotTo(HaveOccurred())
	GinkgoT().Setenv("GOCACHE", strings.TrimSpace(string(goCache)))
	home = GinkgoT().TempDir()
	GinkgoT().Setenv("HOME", home)
	GinkgoT().Setenv("XDG_CACHE_HOME", filepath.Join(home, ".cache"))
	return home
}
