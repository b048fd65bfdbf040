package audit

import (
	"encoding/json"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/skills"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

// judged reads a made-up request that holds one text, and returns each skill's level in order.
func judged(name hosts.Name, text string, listings ...skills.Listing) (levels []Shown, err error) {
	opening := target.Opening{Folders: map[string]string{}}
	opening.Request, _ = json.Marshal(map[string]any{"messages": []string{"skills/b/SKILL.md\n- b: in a tree", text}})
	for _, listing := range listings {
		opening.Folders[listing.Name] = "/w/skills/" + listing.Name
	}
	host, _ := hosts.Find(name)
	found, _, err := judge(host, listings, opening)
	for _, skill := range found {
		levels = append(levels, skill.Shown)
	}
	return levels, err
}

func skill(name, description string) skills.Listing {
	return skills.Listing{Name: name, Description: description}
}

func tagged(name, description, location string) string {
	const form = "<skill>\n<name>%s</name>\n<description>%s</description>\n<location>%s</location>\n</skill>\n"
	return fmt.Sprintf(form, name, description, location)
}

func available(list string) string { return "<available_skills>\n" + list + "</available_skills>" }

var _ = Describe("Reading a list", func() {
	const claude = "The following skills are available:\n\n"
	hiddenB := skills.Listing{Name: "b", Description: "Mine", Hidden: true}
	quoting := "Like this:\n" + tagged("b", "Mine", "/skills/b/SKILL.md") + "and <more>"

	DescribeTable("gives each skill's level", func(host hosts.Name, text string, a, b skills.Listing, want ...Shown) {
		Expect(judged(host, text, a, b)).To(Equal(want))
	},
		Entry("escaped and cut", hosts.ClaudeCode, claude+"- a: x &lt;y&gt; &amp;\n- b: one &l…",
			skill("a", "x <y>\n&amp;"), skill("b", "one <two>"), Described, Cut),
		Entry("named in another's description", hosts.ClaudeCode, claude+"- a: see - b: Mine\n\n- b",
			skill("a", "see\n- b: Mine"), skill("b", "Mine"), Described, Absent),
		Entry("a built-in namesake", hosts.ClaudeCode, claude+"- a\n- b: Theirs",
			skill("a", "One"), skill("b", "Mine"), NameOnly, Absent),
		Entry("a built-in namesake with no description", hosts.ClaudeCode, claude+"- a: One\n- b",
			skill("a", "One"), hiddenB, Described, Absent),
		Entry("a namesake at another path", hosts.Codex, "<skills_instructions>\n- `r0` = `/h`\n- `r1` = `/w/skills`\n"+
			"- b: (file: r0/b/SKILL.md)\n- a: On... (file: r1/a/SKILL.md)\n</skills_instructions>",
			skill("a", "One"), skill("b", "Mine"), Cut, Absent),
		Entry("an entry quoted with no escapes", hosts.GeminiCLI,
			available(tagged("b", "Mine", "/builtin/b/SKILL.md")+tagged("a", quoting, "/w/skills/a/SKILL.md")),
			skill("a", quoting), skill("b", "Mine"), Described, Absent),
		Entry("the last of the bare names", hosts.Copilot,
			available(tagged("b", "Mine", "builtin")+"Additional skills available (by name): ab, a... and 1 more\n"),
			skill("a", "One"), skill("b", "Mine"), NameOnly, Absent),
	)

	It("refuses a request with no list, and does not call every skill absent", func() {
		_, err := judged(hosts.Codex, "a: One", skill("a", "One"))
		Expect(err).To(MatchError(ContainSubstring("no list of skills")))
	})
})
