package observed_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/advice/observed"
	"github.com/skilldrill/skilldrill/internal/fuzztest"
	"github.com/skilldrill/skilldrill/skills"
)

func TestObserved(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "observed")
}

// inProject returns options for a new project with the skills refund and track, and one log.
func inProject(t testing.TB, log string) observed.Options {
	path := fuzztest.File(t, "skills.yaml", "[{name: refund, description: Pays.}, {name: track, description: Finds.}]")
	catalogue, err := skills.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	logs := []string{fuzztest.File(t, "log.jsonl", log)}
	return observed.Options{Paths: logs, Dir: filepath.Dir(path), Catalogue: catalogue, PerSkill: 20, Max: 500}
}

func mustImport(options observed.Options) *observed.Result {
	GinkgoHelper()
	result, err := observed.Import(context.Background(), options)
	Expect(err).NotTo(HaveOccurred())
	return result
}

func fixture(name string) string {
	text, err := os.ReadFile(filepath.Join("testdata", name))
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}

func chat(input, tool string) string {
	return fmt.Sprintf(`{"messages":[{"role":"user","content":%q},`+
		`{"role":"assistant","tool_calls":[{"function":{"name":%q}}]}]}`+"\n", input, tool)
}

type counts = map[observed.Reason]int

var _ = Describe("Import", func() {
	DescribeTable("reads", func(name string, leftOut counts, want ...string) {
		for _, log := range []string{fixture(name), "\uFEFF" + strings.ReplaceAll(fixture(name), "\n", "\r\n")} {
			result := mustImport(inProject(GinkgoTB(), log))
			var got []string
			for _, c := range result.Cases {
				got = append(got, fmt.Sprint(c.Input, " ", c.Expect, " ", len(c.History)))
			}
			Expect(result.Warnings).To(BeEmpty())
			Expect(got).To(ConsistOf(want))
			Expect(result.LeftOut).To(Equal(leftOut))
		}
	},
		Entry("chat logs", "chats.jsonl", counts{observed.NoEnding: 1, observed.NoTools: 1, observed.Foreign: 1},
			"Pay [email] back [refund] 2", "Where is it [track] 0", "Find it and repay [refund track] 0", "Thanks [no_skill] 0"),
		Entry("spans and events", "spans.jsonl", counts{observed.NoText: 1, observed.NoEnding: 1},
			"By a tool span [refund] 0", "Indexed [track] 0", "As log events [refund] 0", "As span events [no_skill] 0"),
		Entry("Claude Code", "claude.jsonl", counts{observed.Invoked: 1, observed.AfterLoad: 1},
			"List the files [no_skill] 0", "Undo the charge [refund] 2"),
		Entry("Codex", "codex.jsonl", counts{observed.Invoked: 1}, "Where is it [track] 0"),
		Entry("OpenCode", "opencode.jsonl", counts{observed.Invoked: 1, observed.NoEnding: 1},
			"Good morning [no_skill] 0", "Undo the charge [refund] 3"),
	)

	const (
		asks      = `{"role":"user","content":"Pay me"}`
		answers   = `{"role":"assistant","content":"Done"}`
		refunds   = `{"role":"assistant","tool_calls":[{"function":{"name":"refund"}}]}`
		withTools = `"tools":[{"name":"refund"}],`
		copilot   = `{"type":"session.start"}{"type":"user.message","data":{"content":"Pay me"}}`
		loads     = `{"type":"assistant.message","data":{"toolRequests":[{"name":"skill","arguments":{"skill":"refund"}}]}}`
		gemini    = `{"projectHash":"a"}{"type":"user",%s}{"type":"gemini","content":"Done"}`
	)
	call := func(settings, reply string) string {
		return `{"request":{` + settings + `"messages":[` + asks + `]},"response":` + reply + `}`
	}
	claude := func(messages ...string) (log string) {
		for _, message := range append([]string{asks}, messages...) {
			log += `{"isSidechain":false,"type":"user","message":` + message + "}\n"
		}
		return log
	}
	uses := func(tool string) string {
		return `{"role":"assistant","content":[{"type":"tool_use","name":"` + tool + `","input":{"skill":"refund"}}]}`
	}
	onFile := func(tool string) string {
		return strings.Replace(uses(tool), `"skill":"refund"`, `"file_path":"skills/refund/SKILL.md"`, 1)
	}
	DescribeTable("gives no label that the log does not show", func(log string, why observed.Reason) {
		result := mustImport(inProject(GinkgoTB(), log))
		Expect(result.Cases).To(BeEmpty())
		Expect(result.LeftOut).To(Equal(counts{why: 1}))
	},
		Entry("no tools, and no model", call("", answers), observed.NoTools),
		Entry("tools that are turned off", call(withTools+`"tool_choice":"none",`, answers), observed.NoTools),
		Entry("the same for Anthropic", call(withTools+`"tool_choice":{"type":"none"},`, answers), observed.NoTools),
		Entry("a forced tool", call(withTools+`"tool_choice":{"function":{"name":"refund"}},`, refunds), observed.Forced),
		Entry("the only tool, when one is required", call(withTools+`"tool_choice":"required",`, refunds), observed.Forced),
		Entry("the same for Gemini", call(`"tools":[{"name":"refund"},{"name":"track"}],"toolConfig":`+
			`{"functionCallingConfig":{"mode":"ANY","allowedFunctionNames":["refund"]}},`, refunds), observed.Forced),
		Entry("tools that are turned off for Gemini",
			call(withTools+`"toolConfig":{"functionCallingConfig":{"mode":"NONE"}},`, answers), observed.NoTools),
		Entry("a skill that was listed but not allowed", call(`"tools":[{"name":"refund"},{"name":"track"}],"tool_choice":`+
			`{"type":"allowed_tools","mode":"auto","tools":[{"name":"track"}]},`, answers), observed.NotOffered),
		Entry("a call that came as text", call(withTools, `{"role":"assistant","content":"<tool_call>refund"}`), observed.UnseenCall),
		Entry("a SKILL.md that is read and then edited", claude(onFile("Read"), onFile("Edit"), answers), observed.SkillWork),
		Entry("or is asked about", strings.Replace(claude(onFile("Read")), "Pay me", "Review my skill", 1), observed.SkillWork),
		Entry("history on the server", call(withTools+`"previous_response_id":"r",`, refunds), observed.NoHistory),
		Entry("a result with no call", `{"messages":[`+asks+`,{"role":"tool"},`+answers+`]}`, observed.UnseenCall),
		Entry("a call in an unknown shape", `{"messages":[`+asks+`,{"role":"assistant","content":[{"type":"tool-call"}]},`+
			answers+`]}`, observed.UnseenCall),
		Entry("a subagent", claude(uses("Agent"), answers), observed.UnseenCall),
		Entry("an interrupted answer", claude(answers, `{"role":"user","content":"[Request interrupted by user]"}`,
			`{"role":"assistant","model":"<synthetic>","content":"No response requested."}`), observed.NoEnding),
		Entry("a turn that was only paused", call(withTools,
			`{"role":"assistant","stop_reason":"pause_turn","content":[{"type":"text","text":"Let me see"}]}`), observed.NoEnding),
		Entry("a load after a notification", claude(answers,
			`{"role":"user","content":"<task-notification>x</task-notification>"}`, uses("Skill")), observed.Prompted),
		Entry("a load after a queued message", claude()+`{"type":"attachment","attachment":{"type":"queued_command"}}`+
			`{"type":"assistant","message":`+uses("Skill")+`}`, observed.Prompted),
		Entry("Copilot's steering", copilot+`{"type":"user.message","data":{"content":"And","delivery":"steering"}}`+loads,
			observed.Prompted),
		Entry("Copilot's attachments", strings.Replace(copilot, `"content"`, `"attachments":[{}],"content"`, 1)+loads,
			observed.Attachment),
		Entry("Gemini's @file", fmt.Sprintf(gemini, `"content":[{"text":"See @a"},`+
			`{"text":"\n--- Content from referenced files ---"},{"text":"private"}]`), observed.Attachment),
		Entry("Gemini's command", fmt.Sprintf(gemini, `"content":"Pay me","displayContent":[{"text":"/pay"}]`), observed.Invoked),
	)

	DescribeTable("says no_skill only if every skill was offered", func(log string) {
		options := inProject(GinkgoTB(), log)
		options.DryRun = true
		for _, skill := range options.Catalogue.Skills {
			skill.HostCopies = make([]skills.HostCopy, 1)
		}
		Expect(mustImport(options).Added).To(Equal(map[string]int{skills.NoSkill: 1}))

		options.Paths = inProject(GinkgoTB(), strings.ReplaceAll(log, "track", "other")).Paths
		result := mustImport(options)
		Expect(result.LeftOut).To(Equal(counts{observed.NotOffered: 1}))
		Expect(result.Warnings.Err()).To(MatchError(MatchRegexp(`^log.jsonl:\d+: the model was not offered track`)))
	},
		Entry("as tools", call(`"tools":[{"name":"mcp__shop__refund"},{"function":{"name":"track"}}],`, answers)),
		Entry("in a whole conversation", `{"functions":[{"name":"refund"},{"name":"track"}],"messages":[`+asks+`,`+answers+`]}`),
		Entry("beside a loading tool", call(`"system":"Skills: refund, track","tools":[{"name":"load_skill"}],`, answers)),
		Entry("in a span", `{"trace_id":"t","attributes":{"gen_ai.tool.definitions":[{"name":"refund"},{"name":"track"}],`+
			`"gen_ai.input.messages":[`+asks+`],"gen_ai.output.messages":[`+answers+`]}}`),
		Entry("by Claude Code", claude()+`{"attachment":{"type":"skill_listing","content":"- refund: Pays.\n- track"}}`+
			`{"type":"assistant","message":`+answers+`}`),
		Entry("by Codex", `{"type":"session_meta"}{"type":"response_item","payload":{"role":"developer","content":[{"text":`+
			`"<skills_instructions>\n- refund: (file: r1/a/SKILL.md)\n- track: Finds. (file: r1/b/SKILL.md)"}]}}`+
			`{"type":"response_item","payload":`+asks+`}{"type":"response_item","payload":`+answers+`}`),
		Entry("by Copilot", copilot+`{"type":"system.message","data":{"content":"<available_skills>\n<name>refund</name>\n`+
			`Additional skills available: a, track\n</available_skills>"}}{"type":"assistant.message","data":{"content":"Done"}}`),
	)

	DescribeTable("gives the label to the request that it belongs to", func(log string) {
		Expect(mustImport(inProject(GinkgoTB(), log)).Cases).To(ConsistOf(
			And(HaveField("Input", "Pay me"), HaveField("Expect", ConsistOf("refund")), HaveField("History", BeEmpty()))))
	},
		Entry("among other people's messages", `{"chat_id":1,`+asks[1:]+`{"chat_id":2,"role":"user","content":"Hello"}`+
			`{"chat_id":1,`+refunds[1:]),
		Entry("a host's MCP tool", claude(uses("Bash"), uses("mcp__shop__refund"), answers)),
		Entry("past Copilot's own messages", copilot+`{"type":"user.message","agentId":"a","data":{"content":"Look"}}`+
			`{"type":"user.message","data":{"content":"A body","source":"skill-pdf"}}`+
			`{"type":"user.message","data":{"content":"Go on","isAutopilotContinuation":true}}`+loads),
	)

	It("names each broken or unknown record, and reads on", func() {
		log := `{"messages":[{"role":"us` + "\n" + chat("One", "track") + "oops {}\n{\"a\":1}\n" + chat("Two", "refund") + `{"a":`
		result := mustImport(inProject(GinkgoTB(), log))

		Expect(result.Cases).To(HaveLen(2))
		Expect(result.Warnings.Err()).To(MatchError(And(ContainSubstring("log.jsonl:1:"), ContainSubstring("log.jsonl:3:"),
			ContainSubstring("log.jsonl:4:"), ContainSubstring("log.jsonl:6:"))))
	})

	It("unpacks gzip, whatever the letter case of the name", func() {
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		Expect(packer.Write([]byte(chat("One", "track")))).Error().NotTo(HaveOccurred())
		Expect(packer.Close()).To(Succeed())
		for _, name := range []string{"log.jsonl.gz", "LOG.JSONL.GZ"} {
			options := inProject(GinkgoTB(), "")
			options.Paths = []string{fuzztest.File(GinkgoTB(), name, packed.String())}
			Expect(mustImport(options).Cases).To(HaveLen(1))
		}
	})

	It("fails when no file is a log", func(ctx SpecContext) {
		result, err := observed.Import(ctx, inProject(GinkgoTB(), `{"name":"a"}`))
		Expect(err).To(HaveOccurred())
		Expect(result.Warnings.Err()).To(MatchError(ContainSubstring("log.jsonl: not read")))
	})

	It("samples each skill by the seed, and adds nothing twice", func() {
		var log strings.Builder
		for i := range 1000 {
			log.WriteString(chat(fmt.Sprintf("x%x", uint64(i)*0x9e3779b97f4a7c15), "refund"))
		}
		options := inProject(GinkgoTB(), log.String()+chat("A rare one", "track"))
		options.PerSkill, options.DryRun = 3, true
		dry := mustImport(options)
		Expect(dry.Path).NotTo(BeAnExistingFile())

		options.DryRun = false
		Expect(mustImport(options)).To(And(HaveField("Cases", dry.Cases), HaveField("Added", map[string]int{"refund": 3, "track": 1})))
		Expect(mustImport(options).Cases).To(BeEmpty())
		options.Seed++
		Expect(mustImport(options).Added).To(Equal(map[string]int{"refund": 3}))
	})
})

// Whatever a log holds, the cases that it gives must load.
func FuzzLogs(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.jsonl")
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, log string) {
		options := inProject(t, log)
		result, err := observed.Import(t.Context(), options)
		fuzztest.Located(t, result.Warnings.Err())
		if len(result.Cases) == 0 {
			return
		}
		suite, ofLoad := golden.Load(options.Catalogue, result.Path)
		if err != nil || ofLoad != nil || len(suite.Cases) != len(result.Cases) {
			t.Fatalf("%d of %d cases load: %v, %v", len(suite.Cases), len(result.Cases), err, ofLoad)
		}
	})
}
