package lint

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/skills"
)

// The limits of the Agent Skills specification. That on the body is its advice.
const longestName, longestDescription, longestCompatibility, longestBody = 64, 1024, 500, 500

func markdownRules() []Rule {
	return []Rule{
		{
			ID: "name-format", Severity: Error, check: eachMarkdown(checkName),
			Finds: "A SKILL.md name that is missing, or not 1 to 64 lower-case letters, digits and single hyphens",
			Fix:   "name the skill like order-summary; a strict host refuses anything else",
		},
		{
			ID: "name-folder", Severity: Error, check: eachMarkdown(checkFolder),
			Finds: "A SKILL.md name that differs from its folder's", Fix: "give the skill and its folder one name",
		},
		{
			ID: "description-length", Severity: Error, check: eachMarkdown(checkDescriptionLength),
			Finds: "A SKILL.md description that is empty, or over 1,024 characters", Fix: "say in 1 to 1,024 characters what it does and when; detail goes in the body",
		},
		{
			ID: "front-matter-yaml", Severity: Warning, check: eachMarkdown(checkQuotes),
			Finds: "Front matter that can be read only with quotes added", Fix: "put the value in quotes",
		},
		{
			ID: "front-matter-field", Severity: Warning, check: eachMarkdown(checkOptionalFields),
			Finds: "A compatibility, metadata or allowed-tools of the wrong kind or length", Fix: "write it as the Agent Skills specification has it",
		},
		{
			ID: "body-length", Severity: Warning, check: eachMarkdown(checkBody),
			Finds: "A SKILL.md body of over 500 lines", Fix: "move detail into files beside it; the whole body is loaded whenever the skill fires",
		},
	}
}

func eachMarkdown(check func(*skills.Skill, skills.Written, report)) func(*subject, report) {
	return eachSkill(func(skill *skills.Skill, r report) {
		if skill.Written[0].Markdown {
			check(skill, skill.Written[0], r)
		}
	})
}

func checkName(skill *skills.Skill, front skills.Written, r report) {
	written, name := front.Node.Get("name"), norm.NFKC.String(ownName(skill))
	foreign := func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsNumber(r) }
	at := skill.Field("name").At
	switch length := utf8.RuneCountInString(name); {
	case written == nil || strings.TrimSpace(written.Text) == "":
		r.skill(skill, skill.Source, "%s has no name of its own", skill.Name)
	case length > longestName:
		r.skill(skill, at, "the name has %d characters, and may have %d", length, longestName)
	case strings.ContainsFunc(name, foreign):
		first, _ := utf8.DecodeRuneInString(name[strings.IndexFunc(name, foreign):])
		r.skill(skill, at, "the name %q holds %q", ownName(skill), first)
	case name != strings.ToLower(name):
		r.skill(skill, at, "the name %q has capitals", ownName(skill))
	case slices.Contains(strings.Split(name, "-"), ""):
		r.skill(skill, at, "the name %q has a hyphen at an end, or two together", ownName(skill))
	}
}

func checkFolder(skill *skills.Skill, _ skills.Written, r report) {
	dir, err := filepath.Abs(skill.Dir)
	if folder := filepath.Base(dir); skill.Dir != "" && err == nil && norm.NFKC.String(folder) != norm.NFKC.String(ownName(skill)) {
		r.skill(skill, skill.Field("name").At, "the skill %q lies in the folder %q", ownName(skill), folder)
	}
}

func checkDescriptionLength(skill *skills.Skill, front skills.Written, r report) {
	written := front.Node.Get("description")
	if written == nil || !written.IsCollection() && strings.TrimSpace(written.Text) == "" {
		r.skill(skill, skill.Source, "%s has no description", skill.Name)
	} else if length := utf8.RuneCountInString(strings.TrimSpace(written.Text)); length > longestDescription {
		r.skill(skill, descriptionAt(skill), "the description has %d characters, and may have %d", length, longestDescription)
	}
}

func checkQuotes(skill *skills.Skill, front skills.Written, r report) {
	if front.Unquoted.Line > 0 {
		r.skill(skill, front.Unquoted, "YAML does not read this value as text, so a strict host skips the skill")
	}
}

func checkOptionalFields(skill *skills.Skill, front skills.Written, r report) {
	for _, field := range front.Node.Fields {
		value := field.Value
		switch length := utf8.RuneCountInString(strings.TrimSpace(value.Text)); {
		case value.Kind == document.Null:
		case field.Key == "compatibility" && value.IsCollection():
			r.skill(skill, field.At, "compatibility must be text, not %s", value.Kind)
		case field.Key == "compatibility" && (length == 0 || length > longestCompatibility):
			r.skill(skill, field.At, "compatibility has %d characters, and may have 1 to %d", length, longestCompatibility)
		case field.Key == "metadata" && value.Kind != document.Map:
			r.skill(skill, field.At, "metadata must be a map, not %s", value.Kind)
		case field.Key == "allowed-tools" &&
			(value.Kind == document.Map || slices.ContainsFunc(value.Items, (*document.Node).IsCollection)):
			r.skill(skill, field.At, "allowed-tools must be the names of tools")
		}
	}
}

func checkBody(skill *skills.Skill, front skills.Written, r report) {
	if front.BodyLines > longestBody {
		r.skill(skill, skill.Source, "the body has %d lines, where at most %d are advised", front.BodyLines, longestBody)
	}
}
