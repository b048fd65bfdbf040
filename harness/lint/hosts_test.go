package lint_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/lint"
)

func messagesOf(rule string, all files, host string) (messages []string) {
	GinkgoHelper()
	result, err := try(all, lint.Options{Budget: host})
	Expect(err).NotTo(HaveOccurred())
	for _, finding := range result.Findings {
		if finding.Rule == rule {
			messages = append(messages, finding.Message)
		}
	}
	return messages
}

var _ = Describe("A skill that a host would not load", func() {
	orders := markdown("orders", good)

	DescribeTable("gets one finding that names the hosts",
		func(path, text, want string) {
			Expect(messagesOf("host-skips", files{path: text}, "")).To(ConsistOf("orders is not loaded by " + want))
		},
		Entry(nil, "skills/orders/skill.md", orders,
			"Claude Code, Codex, Gemini CLI, OpenCode, Copilot: the file is named skill.md, not SKILL.md"),
		Entry(nil, "skills/orders/SKILL.md", "\n"+orders, `Codex, Gemini CLI, OpenCode, Copilot: "---" is not on line 1`),
		Entry(nil, "skills/.off/orders/SKILL.md", orders,
			"Claude Code: it lies 2 folders below skills/; nor by Codex, Gemini CLI: it lies in the dot folder .off"),
		Entry(nil, ".claude/skills/shop/orders/SKILL.md", orders, "Claude Code: it lies 2 folders below skills/"),
	)

	It("is judged for the named host alone", func() {
		Expect(messagesOf("host-skips", files{"skills/shop/orders/SKILL.md": orders}, "codex")).To(BeEmpty())
		apart := files{".claude/skills/orders/SKILL.md": orders, ".agents/skills/b/SKILL.md": markdown("b", "Boils eggs.")}
		Expect(messagesOf("host-skips", apart, "")).To(BeEmpty())
		Expect(messagesOf("host-skips", apart, "codex")).To(ConsistOf(ContainSubstring("it lies in .claude")))
	})

	It("has its switches checked only for a named host", func() {
		all := files{
			"skills/orders/SKILL.md":           orders,
			"skills/orders/agents/openai.yaml": "policy: {allow_implicit_invocation: false}",
			"skills/deploy/SKILL.md":           markdown("deploy", "Ships a build.\ndisable-model-invocation: true"),
		}
		Expect(messagesOf("host-switch", all, "")).To(BeEmpty())
		Expect(messagesOf("host-switch", all, "claude-code")).To(BeEmpty())
		Expect(messagesOf("host-switch", all, "codex")).To(ConsistOf(
			HavePrefix("Codex offers deploy all the same"), HavePrefix("Codex does not offer orders")))
	})
})

var _ = Describe("Plugins", func() {
	// shipped lays out 20 skills with one long description, in so many plugins.
	shipped := func(plugins int) files {
		all := files{}
		for i := range 20 {
			name := fmt.Sprint("s", i)
			path := fmt.Sprintf("plugins/p%d/skills/%s/SKILL.md", i%plugins, name)
			all[path] = markdown(name, good+strings.Repeat(" More.", 150))
		}
		return all
	}

	It("are not pooled for pairs or budgets, and their skills' names are judged without the prefix", func() {
		Expect(found(shipped(20), "no-cases")).To(BeEmpty())
	})

	It("are each held to the budgets, with a word on Codex's default", func() {
		Expect(messagesOf("host-budget", shipped(1), "")).To(ConsistOf(And(
			HavePrefix("of 20 skills in the plugin p0, copilot lists 6 by name only"),
			ContainSubstring("by default Codex shows no descriptions"))))
		Expect(messagesOf("collision", shipped(10), "")).To(HaveLen(10))
	})

	It("may each expect their own skill for one request", func() {
		cases := files{"cases.yaml": "- {input: Go, expect: s0}\n- {input: Go, expect: s1}\n"}
		for plugins, contradictions := range map[int]int{1: 1, 2: 0} {
			all := shipped(plugins)
			all["cases.yaml"] = cases["cases.yaml"]
			Expect(messagesOf("contradictory-cases", all, "")).To(HaveLen(contradictions))
		}
	})
})

var _ = Describe("Links in a body", func() {
	with := func(body string) files {
		return files{"skills/orders/SKILL.md": markdown("orders", good) + body, "skills/orders/references/a b.md": "A"}
	}

	It("give a skill one finding, on the line of the first that is broken", func() {
		body := "# Orders\n[ok](references/a%20b.md)\n[x](gone.md#top) ![y](img/a.png \"A\")\n[z]: ../gone.txt\n`references/c.md`\n"
		Expect(found(with(body), "no-cases")).To(ConsistOf("missing-link skills/orders/SKILL.md:7"))
		Expect(messagesOf("missing-link", with(body), "")).To(ConsistOf(
			"orders links to 4 missing files: gone.md, img/a.png, ../gone.txt and 1 more"))
	})

	DescribeTable("are let be",
		func(body string) { Expect(found(with(body), "no-cases")).To(BeEmpty()) },
		Entry("to what exists", "[a](<references/a b.md>) [b](./references/) [c](SKILL.md#top)"),
		Entry("to the web or a heading", "[a](https://example.com/a.md) [b](#top) [c](mailto:a@example.com)"),
		Entry("as placeholders", "[a](url) [b]({dir}/a.md) [c](path/to/a.md) [d](${ROOT}/a.md)"),
		Entry("in code and comments", "`[a](a.md)`\n````md\n```\n[b](b.md)\n```\n````\n<!--\n[c](c.md)\n-->\n"),
		Entry("as paths in the user's project", "Run `scripts/build.sh`."),
	)
})
