package hosts_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

// bareHost is how a person would start a host on a model of their own. URL stands for that model's address.
type bareHost struct {
	command, env   []string
	file, settings string
}

func (h bareHost) environment(url string) (env []string) {
	for _, variable := range h.env {
		env = append(env, strings.Replace(variable, "=URL", "="+url, 1))
	}
	return env
}

func bareHosts() map[string]bareHost {
	return map[string]bareHost{
		"claude-code": {
			command: []string{"claude", "--print", "--permission-mode=dontAsk", "--allowedTools=Skill", "--no-session-persistence"},
			env:     []string{"ANTHROPIC_BASE_URL=URL", "ANTHROPIC_API_KEY=none", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"},
		},
		"codex": {
			command: []string{"codex", "exec", "--ephemeral", "--skip-git-repo-check", "--sandbox=read-only"},
			file:    ".codex/config.toml",
			settings: "model_provider = 's'\nanalytics.enabled = false\nfeatures = {plugins = false, apps = false}\n" +
				"model_providers.s = {name = 's', base_url = 'URL/v1', wire_api = 'responses'}",
		},
		"gemini-cli": {
			command:  []string{"gemini", "--skip-trust", "--allowed-tools=activate_skill"},
			env:      []string{"GOOGLE_GEMINI_BASE_URL=URL", "GEMINI_API_KEY=none", "GEMINI_CLI_NO_RELAUNCH=true"},
			file:     ".gemini/settings.json",
			settings: `{"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}}`,
		},
		"opencode": {
			command: []string{"opencode", "run", "--pure", "--title=t"},
			env: []string{
				"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
				"npm_config_offline=true",
			},
			file: ".config/opencode/opencode.json",
			settings: `{"provider": {"s": {"npm": "@ai-sdk/openai-compatible", "models": {"gpt-4.1": {}},
				"options": {"baseURL": "URL/v1"}}}}`,
		},
		"copilot": {
			command: []string{"copilot", "--no-auto-update"},
			env:     []string{"COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL=URL/v1"},
		},
	}
}

// bareCPU runs a host by itself, in a new home. Copilot unpacks itself into the cache, and only the first time.
func bareCPU(ctx context.Context, h host, url, workspace, cache string) time.Duration {
	GinkgoHelper()
	bare, home, model := bareHosts()[h.name], GinkgoT().TempDir(), h.model
	if bare.file != "" {
		project{dir: home}.write(bare.file, strings.ReplaceAll(bare.settings, "URL/", url+"/"))
	}
	if h.name == "opencode" {
		model = "s/" + model
	}
	command := exec.CommandContext(ctx, filepath.Join(programs, bare.command[0]), append(bare.command[1:], "--model="+model)...)
	command.Dir, command.Stdin = workspace, strings.NewReader("tagged-cost")
	command.Env = []string{
		"PATH=" + programs + ":/usr/bin:/bin", "HOME=" + home, "TMPDIR=" + GinkgoT().TempDir(), "COPILOT_PKG_CACHE_HOME=" + cache,
	}
	command.Env = append(command.Env, bare.environment(url)...)
	Expect(command.CombinedOutput()).To(ContainSubstring(plainAnswer().Text))
	return command.ProcessState.UserTime() + command.ProcessState.SystemTime()
}

// newLibrary returns a project of 66 skills, nearly all of four files.
func newLibrary() project {
	p := newProject()
	for i := range 64 {
		folder := "skills/skill-" + strconv.Itoa(i)
		p.writeSkill(folder)
		for _, file := range []string{"HISTORY.md", "references/TEMPLATE.md", "references/EXAMPLE.md"} {
			p.write(folder+"/"+file, strings.Repeat("A line of text.\n", 400))
		}
	}
	return p
}

// describeCost compares a trial with the bare host's load and answer.
func describeCost(h host, trials int) {
	It("makes one model call, and takes at most 1.2 times the CPU of the bare "+h.name, func(ctx SpecContext) {
		p, workspace, cache := newLibrary(), GinkgoT().TempDir(), GinkgoT().TempDir()
		Expect(os.CopyFS(filepath.Join(workspace, h.folder, "skills"), os.DirFS(filepath.Join(p.dir, "skills")))).To(Succeed())
		p.write("cases.yaml", "cases: [{input: tagged-cost, expect: refund}]")
		answer := func(_ string, request modelstub.Request) modelstub.Reply {
			if request.Results > 0 {
				return plainAnswer()
			}
			return h.load("refund")
		}
		model := httptest.NewServer(modelstub.Model(func(r modelstub.Request) modelstub.Reply { return answer("", r) }))
		DeferCleanup(model.Close)
		bareCPU(ctx, h, model.URL, workspace, cache)

		// A run's own start is left out, by taking a run of one trial from a longer one.
		var bare time.Duration
		short := p.run(ctx, h.target(), answer)
		for range trials / 2 {
			bare += bareCPU(ctx, h, model.URL, workspace, cache)
		}
		long := p.run(ctx, h.target(), answer, "--repeat", strconv.Itoa(trials+1), "--concurrency", "1")
		for range trials - trials/2 {
			bare += bareCPU(ctx, h, model.URL, workspace, cache)
		}

		ours, count := (long.cpu - short.cpu).Seconds(), float64(trials)
		ratio := ours / bare.Seconds()
		AddReportEntry(fmt.Sprintf("%s: %.2f s a trial, %.2f s bare, %.2f times", h.name, ours/count, bare.Seconds()/count, ratio))
		Expect(long.trials).To(And(HaveLen(trials+1), HaveEach(scored("correct", "refund"))))
		Expect(long.requests["cost"]).To(HaveLen(trials + 1))
		Expect(ratio).To(BeNumerically("<=", 1.2))
	})
}

// CPU time is too noisy on a shared runner to fail a build, so these specs exist only when they are asked for.
var _ = Describe("The cost of a routing trial", Label("cost"), func() {
	if trials, _ := strconv.Atoi(os.Getenv("SKILLDRILL_TEST_HOST_TRIALS")); trials > 0 {
		for _, h := range allHosts() {
			describeCost(h, trials)
		}
	}
})
