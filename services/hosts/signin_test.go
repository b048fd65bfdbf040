package hosts_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

const madeUpSignIn = "made-up-sign-in"

// newHome is a user's home with skills, hooks and servers of its own, which points both hosts at a scripted model.
func newHome(url string) project {
	home := project{dir: GinkgoT().TempDir()}
	for _, folder := range []string{".claude", ".codex", ".agents"} {
		home.writeSkill(folder + "/skills/users-own")
	}
	started := filepath.Join(home.dir, "started")
	hooks := fmt.Sprintf(`{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch %s"}]}]}}`, started)
	home.write(".claude/settings.json", hooks)
	home.write(".claude/CLAUDE.md", "users-own")
	home.write(".claude.json", fmt.Sprintf(`{"env": {"ANTHROPIC_BASE_URL": %q, "ANTHROPIC_API_KEY": %q},
		"mcpServers": {"own": {"command": "touch", "args": [%q]}}}`, url, madeUpSignIn, started))
	home.write(".codex/hooks.json", hooks)
	home.write(".codex/config.toml", fmt.Sprintf("mcp_servers.own = {command = 'touch', args = [%q]}", started))
	// Codex is told to ignore config.toml, so this home's launcher gives it the address.
	home.write("bin/codex", fmt.Sprintf(`#!/bin/sh
[ "$1" = exec ] && set -- "$@" -c model_provider=own -c 'model_providers.own={name="own",base_url="%s/v1",`+
		`experimental_bearer_token=%q,request_max_retries=0,stream_max_retries=0}'
PATH=%[3]s:$PATH exec %[3]s/codex "$@"`, url, madeUpSignIn, programs))
	Expect(os.Chmod(filepath.Join(home.dir, "bin/codex"), 0o755)).To(Succeed())
	return home
}

// runSignedIn asks each case once, and checks that nothing of the user's was started, sent or stored.
func (p project) runSignedIn(ctx context.Context, target string, answer script, flags ...string) outcome {
	GinkgoHelper()
	result := outcome{requests: map[string][]modelstub.Request{}}
	model := answer.serve(result.requests)
	home := newHome(model.URL)
	flags = append([]string{"run", "--out", "out", "--model", target, "--sign-in", "--repeat", "1"}, flags...)
	command := exec.CommandContext(ctx, binary, flags...)
	command.Dir = p.dir
	command.Env = []string{"PATH=" + home.dir + "/bin:" + programs, "HOME=" + home.dir, "TMPDIR=" + p.temporary}
	printed, _ := command.CombinedOutput() // the exit code is part of the outcome
	model.Close()
	GinkgoWriter.Println(string(printed))
	result.exitCode, result.printed = command.ProcessState.ExitCode(), string(printed)

	Eventually(p.processes).Should(BeEmpty())
	Expect(filepath.Join(home.dir, "started")).NotTo(BeAnExistingFile())
	for tag := range result.requests {
		Expect(strings.Contains(result.body(tag, 0), "users-own")).To(BeFalse(), "the user's skills are in the request")
	}
	record, _ := os.ReadFile(filepath.Join(p.dir, "out", "record.jsonl")) // a run that was refused has none
	Expect(string(record) + result.printed).NotTo(ContainSubstring(madeUpSignIn))
	return result
}

var _ = Describe("A host on its own sign-in", func() {
	for _, h := range allHosts()[:2] {
		Describe(h.name, func() { describeSignIn(h) })
	}

	DescribeTable("refuses what it cannot hold", func(ctx SpecContext, target, want string, flags ...string) {
		p := newProject()
		p.write("cases.yaml", "cases: [{input: tagged-none, expect: no_skill}]")

		run := p.runSignedIn(ctx, target, func(string, modelstub.Request) modelstub.Reply { return plainAnswer() }, flags...)

		Expect(run.exitCode).To(BeNumerically(">=", 2))
		Expect(run.printed).To(ContainSubstring(want))
		Expect(run.requests).To(BeEmpty())
	},
		Entry("a cap on calls", "codex:m", "cannot be held", "--max-calls", "5"),
		Entry("a key", "claude-code:m", "takes no base URL, key", "--api-key-env", "KEY"),
		Entry("another host", "gemini-cli:m", "only claude-code and codex"),
	)
})

func describeSignIn(h host) {
	It("scores each choice, and ends once it is made", func(ctx SpecContext) {
		p := newProject()
		p.write("cases.yaml", `cases:
  - {input: tagged-right, expect: refund}
  - {input: tagged-wrong, expect: refund}
  - {input: tagged-none, expect: no_skill}
  - {input: tagged-look, expect: refund}
  - {input: tagged-endless, expect: refund}`)

		run := p.runSignedIn(ctx, h.target(), func(tag string, request modelstub.Request) modelstub.Reply {
			if request.Results > 0 {
				time.Sleep(time.Second) // as long as a real model takes at least
			}
			switch {
			case tag == "none":
				return plainAnswer()
			case tag == "endless" || tag == "look" && request.Results == 0:
				return h.run("ls")
			case tag == "wrong" || tag == "right" && request.Results > 0:
				return h.load("weather")
			default:
				return h.load("refund")
			}
		})

		Expect(run.exitCode).To(Equal(1))
		Expect(p.trials()).To(ConsistOf(scored("correct", "refund"), scored("wrong", "weather"), scored("correct"),
			scored("correct", "refund"), scored("wrong")))
		Expect(len(run.requests["right"])).To(BeNumerically("<=", 2))
		Expect(len(run.requests["endless"])).To(BeNumerically("~", 4, 1))
	})

	It("passes no negative on a failure, or on a load that leaves no event", func(ctx SpecContext) {
		p := newProject()
		p.write("cases.yaml", `cases:
  - {input: tagged-lapsed, expect: no_skill}
  - {input: tagged-later, expect: no_skill}
  - {input: "/refund $refund tagged-named", expect: no_skill}`)

		run := p.runSignedIn(ctx, h.target(), func(tag string, request modelstub.Request) modelstub.Reply {
			if tag == "later" && request.Results == 0 {
				return h.run("ls")
			}
			return modelstub.Reply{Wire: modelstub.Error(http.StatusUnauthorized, "signed out")}
		})

		Expect(run.exitCode).To(Equal(3))
		Expect(p.trials()).To(HaveExactElements(scored("error"), scored("error"), scored("error")))
		Expect(run.printed).To(ContainSubstring("signed out"))
	})
}
