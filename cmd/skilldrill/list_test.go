package main

import (
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

var _ = Describe("A repository of plugins", func() {
	var w *workspace
	skill := func(dir, description string) {
		write(dir+"/SKILL.md", "---\nname: "+dir[strings.LastIndex(dir, "/")+1:]+"\ndescription: "+description+"\n---\n")
	}
	BeforeEach(func() {
		w = newWorkspace()
		skill("plugins/web/skills/setup", "Sets up the web server.")
		skill("plugins/db/skills/setup", "Sets up the database.")
		skill("plugins/db/skills/query", "Writes SQL queries.")
		write("plugins/db/skills/query/joins/SKILL.md", "# Joins")
		write("cases.yaml", `cases:
  - {input: Set up the web server, expect: "web:setup", not: query}
  - {input: Write SQL queries, expect: query}
  - {input: Tell me a joke, expect: no_skill}
`)
	})

	It("is listed, with what was passed over", func() {
		listed := w.skilldrill("list", "--format", "json")
		Expect(listed).To(exitWith(exitPass))
		Expect(listed.Stdout).To(MatchJSON(`{"cases": 3, "skills": [
			{"name": "db:query", "path": "plugins/db/skills/query/SKILL.md"},
			{"name": "db:setup", "path": "plugins/db/skills/setup/SKILL.md"},
			{"name": "web:setup", "path": "plugins/web/skills/setup/SKILL.md"}
		], "passed_over": [{"path": "plugins/db/skills/query/joins/SKILL.md",
			"why": "part of the skill whose folder holds it, since it has no name or description"}]}`))
	})

	It("is listed with no cases, and with the skills outside --skills", func() {
		Expect(os.Remove("cases.yaml")).To(Succeed())
		listed := w.skilldrill("list", "--skills", "plugins/w*/skills")
		Expect(listed).To(exitWith(exitPass))
		Expect(listed.Stdout).To(contain("1 skill, 0 cases", "outside the paths", "plugins/db/skills/setup/SKILL.md"))
	})

	It("is listed as far as it can be when a file is broken", func() {
		write("plugins/db/skills/setup/SKILL.md", "---\nname: setup\n")
		listed := w.skilldrill("list")
		Expect(listed).To(exitWith(exitBadInput))
		Expect(listed.Stdout).To(contain("web:setup", "no closing"))
	})

	It("takes a short name wherever one skill has it", func() {
		write("skilldrill.yaml", "neutral_skills: [query]\nlint: {skills: {query: {disable: [load-warning]}}}")
		Expect(w.skilldrill("run", "--skill", "query")).To(exitWith(exitPass))
		Expect(latestRecord().Neutral).To(ConsistOf("db:query"))
		Expect(w.skilldrill("run", "--skill", "set*")).To(exitWith(exitPass))
		Expect(w.skilldrill("lint").Stdout).To(And(contain("3 skills"), Not(contain("there is no skill"))))
		Expect(w.skilldrill("skill", "which", "query", "ann")).To(exitWith(exitPass))
		Expect(w.skilldrill("run", "--skill", "setup")).To(beRefused("db:setup or web:setup"))
		Expect(w.skilldrill("skill", "promote", "setup")).To(beRefused("db:setup or web:setup"))
		write("cases.yaml", "cases: [{input: x, expect: setup}]")
		Expect(w.skilldrill("run")).To(beRefused("cases.yaml:1", "db:setup or web:setup"))
	})

	DescribeTable("takes a model's answer", func(offer string, reply modelstub.Reply, code int) {
		write("cases.yaml", "cases: [{input: x, expect: [query, 'db:setup']}]")
		Expect(w.run(serve(always(reply)), "--offer", offer)).To(exitWith(code))
	},
		Entry("as a tool's name", "tools", calling("db_query"), exitPass),
		Entry("as a short tool name", "tools", calling("query"), exitPass),
		Entry("in full", "json", modelstub.Reply{Text: `{"skill": "db:setup"}`}, exitPass),
		Entry("in short", "list", modelstub.Reply{Calls: []string{"load_skill"}, Arguments: `{"name": "query"}`}, exitPass),
		Entry("but not an ambiguous one", "json", modelstub.Reply{Text: `{"skill": "setup"}`}, exitFail),
	)

	It("tests one plugin alone, whatever is wrong with the others", func() {
		write("plugins/db/skills/setup/SKILL.md", "---\nname: setup\n")
		ran := w.skilldrill("run", "--plugin", "web")
		Expect(ran).To(exitWith(exitPass))
		Expect(ran.Stdout).To(contain("1 skill, 2 cases"))
		Expect(ran.Stderr).To(contain("leaves out 1 case"))
		Expect(w.skilldrill("route", "--plugin", "web", "Write SQL queries").Stdout).To(contain("builtin: no_skill"))
		Expect(w.skilldrill("lint", "--plugin", "web").Stdout).To(contain("1 skill, 2 cases"))
		Expect(w.skilldrill("run", "--plugin", "wen")).To(beRefused(`did you mean "web"`))
		Expect(w.skilldrill("run", "--plugin", "db")).To(beRefused("no closing"))
	})

	It("routes within one plugin though the tiers name another's skill", func() {
		write("skilldrill.yaml", "models: {builtin: {tiers: {rules: [{skill: query, keywords: [sql]}]}}}")
		Expect(w.skilldrill("route", "sql").Stdout).To(contain("builtin: db:query"))
		Expect(w.skilldrill("route", "--plugin", "web", "sql").Stdout).To(contain("builtin: no_skill"))
	})

	It("takes a short name among a manifest's look-alikes", func() {
		write("skills/report/manifest.yaml", `name: report
description: Writes a report.
routing: {look_alikes: {query: Only reports have charts., setup: Reports change nothing.}}
`)
		write("cases.yaml", "cases: [{input: x, expect: query}]")
		server := serve(always(calling("db_query")))
		ran := w.run(server)
		Expect(ran.Stderr).To(And(contain("never shown", "db:setup or web:setup"), Not(contain("is not a skill of this project"))))
		Expect(string(server.asked()[0].Body)).To(contain("Not to be confused with db:query: Only reports have charts."))
	})

	It("pairs every case with a baseline that has short names", func() {
		Expect(os.RemoveAll("plugins/web")).To(Succeed())
		write("cases.yaml", `cases:
  - {input: Set up the database, expect: setup, neutral: query}
  - {input: Set up the database, not: query}
`)
		write("plugins/db/skills/query/trigger-eval.json", `[{"query": "Write SQL queries", "should_trigger": true}]`)
		Expect(os.Rename("plugins", "plain")).To(Succeed())
		Expect(w.skilldrill("run", "--skills", "plain", "--save-baseline", "baseline.json")).To(exitWith(exitPass))
		Expect(read("baseline.json")).NotTo(ContainSubstring("db:"))
		Expect(os.Rename("plain", "plugins")).To(Succeed())

		compared := w.skilldrill("run", "--baseline", "baseline.json", "--format", "json").report().Comparison
		Expect(compared.Edits).To(BeEmpty())
		Expect(compared.Models).To(ConsistOf(And(HaveField("Paired", 3), HaveField("Flips", BeEmpty()))))
		skill("plugins/db/skills/query", "Helps.")
		Expect(w.skilldrill("run", "--baseline", "baseline.json", "--format", "json").report().Comparison.Edits).To(
			ConsistOf(HaveField("Skill", "db:query")))
	})

	It("reads the cases beside any copy of a skill, and a copied file once", func() {
		for _, host := range []string{".claude", ".cursor"} {
			skill(host+"/skills/query", "Writes SQL queries.")
		}
		for _, dir := range []string{"plugins/db", ".cursor"} {
			write(dir+"/skills/query/trigger-eval.json", `[{"query": "More SQL queries", "should_trigger": true}]`)
		}
		ran := w.skilldrill("run")
		Expect(ran.Stdout).To(contain("3 skills, 4 cases"))
		Expect(ran.Stderr).To(BeEmpty())
	})

	It("says a warning that repeats once, and refuses an invalid exclusion", func() {
		for _, name := range []string{"a", "b", "c"} {
			skill("drafts/"+name, "Drafts.")
		}
		Expect(w.skilldrill("run").Stderr).To(MatchRegexp(`^warning: drafts/a/SKILL.md: .*\(and 2 more like it\)\n$`))
		write("skilldrill.yaml", "exclude: [drafts]")
		Expect(w.skilldrill("run").Stderr).To(BeEmpty())
		write("skilldrill.yaml", "exclude: ['drafts/[a']")
		Expect(w.skilldrill("run")).To(beRefused("skilldrill.yaml:1", "not a valid pattern"))
	})
})
