//go:build unix

package agent_test

import (
	"context"
	"os"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/agent"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

// These specs use a script in place of a host. services/hosts has the real ones.
var _ = Describe("A host", func() {
	var programs string
	var launch agent.Launch
	getenv := func(name string) string { return map[string]string{"PATH": programs}[name] }
	write := func(path, text string) {
		Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
		Expect(os.WriteFile(path, []byte(text), 0o755)).To(Succeed())
	}
	run := func(ctx context.Context, script string) (string, error) {
		write(filepath.Join(programs, "gemini"), "#!/bin/sh\n[ \"$1\" = --version ] && echo 1.2.3 && exit\n"+script)
		host := agent.NewHost(hosts.GeminiCLI, getenv)
		defer host.Close()
		Expect(host.Prepare(ctx)).To(Equal("1.2.3"))
		return host.Run(ctx, launch)
	}
	installed := func(path string) (string, error) {
		text, err := os.ReadFile(filepath.Join(launch.Workspace, ".agents", "skills", path))
		return string(text), err
	}
	skillOf := func(file, text string) agent.Skill {
		skill := agent.Skill{Name: "refund", Dir: GinkgoT().TempDir(), Files: []string{file}}
		write(filepath.Join(skill.Dir, file), text)
		return skill
	}
	BeforeEach(func() {
		programs = GinkgoT().TempDir()
		launch = agent.Launch{Prompt: "hello", Workspace: filepath.Join(GinkgoT().TempDir(), "work"), Unconfined: true}
		Expect(os.Mkdir(launch.Workspace, 0o755)).To(Succeed())
	})

	It("that is missing is named in one line, and so is a program that it needs", func() {
		Expect(agent.MissingHost(hosts.Codex, getenv)).To(MatchError(
			"codex is not on PATH; install Codex with `npm install --global @openai/codex`"))
		write(filepath.Join(programs, "opencode"), "#!/bin/sh")
		Expect(agent.MissingHost(hosts.OpenCode, getenv)).To(MatchError(HavePrefix("rg is not on PATH")))
	})

	It("gets the prompt on standard input, and no variable of the user's", func(ctx SpecContext) {
		GinkgoT().Setenv("USERS_OWN", "leaked")
		Expect(run(ctx, `echo '{"type":"message","role":"assistant","content":"'"$(cat)$USERS_OWN"'"}'`)).To(Equal("hello"))
	})

	It("fails when it says so, though it exits with 0", func(ctx SpecContext) {
		Expect(run(ctx, `echo '{"type":"result","error":{"message":"no quota"}}'`)).Error().To(
			MatchError("Gemini CLI failed: no quota"))
	})

	It("ends with its context", func(ctx SpecContext) {
		launch.Env = []string{"BEGUN=" + filepath.Join(programs, "begun")}
		stopped, stop := context.WithCancel(ctx)
		go func() {
			defer GinkgoRecover()
			defer stop()
			begun := filepath.Join(programs, "begun")
			Eventually(begun, time.Minute).Should(BeAnExistingFile())
		}()
		Expect(run(stopped, `touch "$BEGUN"; sleep 600`)).Error().To(MatchError(context.Canceled))
	})

	DescribeTable("with no sandbox is not started", func(ctx SpecContext, change func(), why string) {
		change()
		Expect(run(ctx, "touch started")).Error().To(MatchError(ContainSubstring(why)))
		Expect(filepath.Join(launch.Workspace, "started")).NotTo(BeAnExistingFile())
	},
		Entry("to act", func() { launch.Acts = true }, "only in the sandbox"),
		Entry("below a folder of skills", func() { write(launch.Workspace+"/../.agents/skills/a/SKILL.md", "") }, "TMPDIR"),
		Entry("on a prompt that attaches a file of the user's", func() {
			launch.Prompt = "Sum up @" + programs + "/gemini."
		}, "would send the file"),
	)

	DescribeTable("finds a SKILL.md", func(ctx SpecContext, text, description, want string) {
		launch.Skills = []agent.Skill{skillOf("SKILL.md", text)}
		launch.Skills[0].Description = description
		Expect(run(ctx, "true")).Error().NotTo(HaveOccurred())
		Expect(installed("refund/SKILL.md")).To(Equal(want))
	},
		Entry("byte for byte", "\ufeff---\r\nname: a\r\n---\r\n", "", "\ufeff---\r\nname: a\r\n---\r\n"),
		Entry("with another description",
			"---\r\ndescription: >\r\n  old\r\n\r\n  text\r\nname: a\r\nwhen_to_use:\r\n- then\r\n---\r\ndescription: body\r\n---\r\n",
			`New: "it"`, "---\nname: a\ndescription: \"New: \\\"it\\\"\"\n---\ndescription: body\n---\n"),
	)

	It("finds one written for a skill in another format, unless that is hidden", func(ctx SpecContext) {
		launch.Skills = []agent.Skill{{Name: "../a b", Description: "Does it"}, {Name: "secret", Hidden: true}}
		Expect(run(ctx, "true")).Error().NotTo(HaveOccurred())
		Expect(installed("-.-a-b/SKILL.md")).To(HavePrefix("---\nname: \"../a b\"\ndescription: \"Does it\"\n---\n"))
		Expect(installed("secret/SKILL.md")).Error().To(MatchError(os.ErrNotExist))
	})

	It("finds a skill.md in lower case as it is, and a nested skill as deep as it lies", func(ctx SpecContext) {
		launch.Skills = []agent.Skill{skillOf("skill.md", "text")}
		launch.Skills[0].Below = []string{"money", "back"}
		Expect(run(ctx, "true")).Error().NotTo(HaveOccurred())
		Expect(filepath.Glob(launch.Workspace + "/.agents/skills/money/back/*")).To(HaveExactElements(HaveSuffix("/skill.md")))
	})

	It("that gives no prefixes finds one of two namesakes, the project's own first", func(ctx SpecContext) {
		launch.Skills = []agent.Skill{{Name: "docs:pdf", Plugin: "docs", Description: "Theirs"}, {Name: "pdf", Description: "Ours"}}
		Expect(run(ctx, "true")).Error().NotTo(HaveOccurred())
		Expect(installed("pdf/SKILL.md")).To(ContainSubstring("Ours"))
		Expect(os.ReadDir(launch.Workspace + "/.agents/skills")).To(HaveLen(1))
	})
})
