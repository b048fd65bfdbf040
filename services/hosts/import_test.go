package hosts_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

// A trial's host saves nothing, so these start it as a person would. URL stands for the scripted model's.
var _ = DescribeTable("import reads a conversation saved by", func(ctx SpecContext, name, saved, env, command string) {
	var h host
	for _, one := range allHosts() {
		if one.name == name {
			h = one
		}
	}
	p, home := newProject(), project{dir: GinkgoT().TempDir()}
	p.write("cases.yaml", "[{input: Will it rain, expect: weather}]")
	p.writeSkill(h.folder + "/skills/refund")
	model := script(func(_ string, request modelstub.Request) modelstub.Reply {
		if request.Results == 0 {
			return h.load("refund")
		}
		return modelstub.Reply{Text: "It is paid back."}
	}).serve(map[string][]modelstub.Request{})
	defer model.Close()
	home.write(".codex/config.toml", `model_provider = "own"
check_for_update_on_startup = false
analytics.enabled = false
features = {plugins = false, apps = false}
model_providers.own = {name = "own", env_key = "KEY", wire_api = "responses", base_url = "`+model.URL+`/v1"}`)
	home.write(".gemini/settings.json",
		`{"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}}`)
	start := func(program string, args ...string) {
		cmd := exec.CommandContext(ctx, program, args...)
		cmd.Dir, cmd.Stdin = p.dir, strings.NewReader("Send my money back. I am kim@example.com")
		cmd.Env = append(strings.Fields(strings.ReplaceAll(env, "=URL", "="+model.URL)),
			"PATH="+programs, "HOME="+home.dir, "TMPDIR="+p.temporary)
		printed, err := cmd.CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), "%s", printed)
	}
	words := strings.Fields(command)
	start(filepath.Join(programs, words[0]), append(words[1:], "--model="+h.model)...)

	start(binary, "import", filepath.Join(home.dir, saved))

	Expect(os.ReadFile(filepath.Join(p.dir, "observed.cases.yaml"))).To(And(
		MatchRegexp(`\n\n- input: "Send my money back. I am \[email\]"\n.*\n  expect: refund\n`),
		Not(MatchRegexp(`(?s)- input.*- input`))))
},
	Entry("Claude Code", "claude-code", ".claude/projects",
		"ANTHROPIC_BASE_URL=URL ANTHROPIC_API_KEY=made-up CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"claude --print --allowedTools=Skill"),
	Entry("Codex", "codex", ".codex/sessions", "KEY=made-up", "codex exec --skip-git-repo-check"),
	Entry("Gemini CLI", "gemini-cli", ".gemini/tmp",
		"GOOGLE_GEMINI_BASE_URL=URL GEMINI_API_KEY=made-up GEMINI_CLI_NO_RELAUNCH=true GEMINI_FORCE_FILE_STORAGE=true",
		"gemini --skip-trust --approval-mode=yolo"),
	Entry("Copilot", "copilot", ".copilot/session-state",
		"COPILOT_OFFLINE=true COPILOT_AUTO_UPDATE=false COPILOT_PROVIDER_BASE_URL=URL/v1 COPILOT_PROVIDER_API_KEY=made-up",
		"copilot --no-ask-user --disable-client-telemetry"),
)
