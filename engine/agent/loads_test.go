package agent_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/agent"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/skills"
)

var _ = Describe("Reading loads", func() {
	installed := []agent.Skill{
		{Name: "docs:pdf", Plugin: "docs"},
		{Name: "scan:pdf", Plugin: "scan"},
		{Name: "refund"},
		{Name: "re-fund"},
		{Name: "Trip Planner", Below: []string{"travel", "trips"}},
		{Name: "天気1"},
		{Name: "返金1"},
	}
	var loads agent.Loads
	BeforeEach(func() {
		var listings []skills.Listing
		for _, skill := range installed {
			listings = append(listings, skills.Listing{Name: skill.Name, Prefix: skill.Plugin})
		}
		loads = agent.NewLoads(listings)
		loads.LearnFolders(installed)
	})
	// names marks a skill that is not the project's with a question mark.
	names := func(chosen []agent.Load) (all []string) {
		for _, load := range chosen {
			all = append(all, load.Skill+map[bool]string{false: "?"}[load.Known])
		}
		return all
	}

	DescribeTable("from a call", func(tool, arguments string, want ...string) {
		Expect(names(loads.Of(transcript.ToolCall{Name: tool, Arguments: arguments}))).To(HaveExactElements(want))
	},
		Entry("the loading tool", "Skill", `{"skill":"refund","args":"7"}`, "refund"),
		Entry("a name that differs only by a dash", "skill", `{"name":"re-fund"}`, "re-fund"),
		Entry("a name in another script", "skill", `{"name":"天気1"}`, "天気1"),
		Entry("a plugin's skill", "Skill", `{"skill":"scan:pdf"}`, "scan:pdf"),
		Entry("the first of two namesakes", "activate_skill", `{"name":"pdf"}`, "docs:pdf"),
		Entry("a built-in skill", "Skill", `{"skill":"code-review"}`, "code-review?"),
		Entry("a read", "Read", `{"file_path":"/w/.claude/skills/refund/SKILL.md"}`, "refund"),
		Entry("a path of Windows", "view", `{"path":"C:\\w\\skills\\refund\\SKILL.md"}`, "refund"),
		Entry("a script", "exec", `await tools.exec_command({cmd: "sed -n 1,200p r1/refund/SKILL.md"})`, "refund"),
		Entry("the second of two namesakes", "exec_command", `{"cmd":"cat r1/scan/skills/pdf/SKILL.md"}`, "scan:pdf"),
		Entry("a folder of another name", "exec_command", `{"cmd":"cat skills/travel/trips/SKILL.md"}`, "Trip Planner"),
		Entry("a read after a listing", "exec_command", `{"cmd":"ls -a && cat skills/refund/SKILL.md"}`, "refund"),
		Entry("a read after cd", "exec_command", `{"cmd":"cd .agents/skills/refund && cat SKILL.md"}`, "refund"),
		Entry("a read in a folder", "exec_command", `{"cmd":"cat ./SKILL.md","workdir":"/w/skills/refund/"}`, "refund"),
		Entry("two in braces", "exec_command", `{"cmd":"cat skills/{refund,re-fund}/SKILL.md"}`, "refund", "re-fund"),
		Entry("Codex's own", "exec_command", `{"cmd":"cat /h/.codex/skills/.system/imagegen/SKILL.md"}`, "imagegen?"),
		Entry("not a listing", "exec_command", `{"cmd":"ls -l .agents/skills/refund/SKILL.md"}`),
		Entry("not a search", "exec", `await tools.exec_command({cmd: 'rg -n pay skills/refund/SKILL.md'})`),
		Entry("not a read of all", "Bash", `{"command":"head .claude/skills/*/SKILL.md"}`),
		Entry("not a remark", "Bash", `{"command":"pwd","description":"Before skills/refund/SKILL.md"}`),
		Entry("not a write", "Write", `{"file_path":"skills/new/SKILL.md","content":"x"}`),
		Entry("not a file of the user's", "Read", `{"file_path":"drafts/mine/SKILL.md"}`),
		Entry("not a host's tool with a skill's name", "refund", `{}`),
	)

	It("finds those that a host made for the prompt, but not its list of skills", func() {
		Expect(names(loads.Invoked([]byte(`"<command-name>/scan:pdf</command-name>"`)))).To(HaveExactElements("scan:pdf"))
		Expect(names(loads.Invoked([]byte(`"<skill>\n<name>refund</name>\n<path>"`)))).To(HaveExactElements("refund"))
		Expect(loads.Invoked([]byte(`"<skill>\n<name>refund</name>\n<description>"`))).To(BeEmpty())
	})
})
