package reports

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/lint"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/reports/overview"
)

// mostInComment keeps the Markdown of a large catalogue small enough for a pull-request comment.
const mostInComment = 60

// WriteLint draws lint's findings, rule by rule.
func WriteLint(w io.Writer, result *lint.Result, style Style) error {
	errorCount, warningCount := result.Count(lint.Error), result.Count(lint.Warning)
	p := page{status: passIf(result.Passed()), headline: "no findings"}
	if style.Format == JSON {
		return writeJSON(w, map[string]any{
			"format_version": jsonVersion, "verdict": p.status, "skills": result.Skills, "cases": result.Cases,
			"errors": errorCount, "warnings": warningCount, "switched_off": result.SwitchedOff,
			"findings": append([]lint.Finding{}, result.Findings...), "unread": append([]string{}, result.Unread...),
		})
	}
	if len(result.Findings) > 0 {
		p.headline = phrase.Plural(errorCount, "error") + ", " + phrase.Plural(warningCount, "warning")
	}
	p.subtitle = phrase.Plural(result.Skills, "skill") + ", " + phrase.Plural(result.Cases, "case")
	if result.SwitchedOff > 0 {
		p.subtitle += "; " + phrase.Plural(result.SwitchedOff, "finding") + " switched off"
	}
	groups := byRule(result.Findings)
	for _, findings := range groups {
		s := section{title: fmt.Sprintf("%s: %s", findings[0].Rule, phrase.Plural(len(findings), string(findings[0].Severity))), uncut: true}
		if !style.Verbose {
			findings, s.more = overview.First(findings, mostShown(findings, len(groups), style))
		}
		for i, finding := range findings {
			entry := item{status: gate.Status(finding.Severity), text: strings.TrimPrefix(finding.String()+": ", ": ") + finding.Message}
			if i == len(findings)-1 || findings[i+1].Fix != finding.Fix {
				entry.below = []string{"Fix: " + finding.Fix}
			}
			s.items = append(s.items, entry)
		}
		p.add(s)
	}
	if len(result.Unread) > 0 {
		p.add(section{items: []item{{text: "Not read, since lint is offline: " + strings.Join(result.Unread, "; ") + ". Unknown skill names are taken to be theirs."}}})
	}
	return draw(w, p, style)
}

// mostShown folds a warning that repeats, since its first few findings show the pattern.
func mostShown(findings []lint.Finding, rules int, style Style) int {
	const foldsAbove, shownOfFolded = 10, 5
	most := len(findings)
	if most > foldsAbove && findings[0].Severity == lint.Warning {
		most = shownOfFolded
	}
	if style.Format == Markdown {
		return min(most, max(mostInComment/rules, 1))
	}
	return most
}

// byRule puts errors first, and then the rarest findings, which a long list would bury.
func byRule(findings []lint.Finding) [][]lint.Finding {
	groups := overview.Groups(findings, func(finding lint.Finding) string { return finding.Rule })
	return slices.SortedFunc(slices.Values(groups), func(a, b []lint.Finding) int {
		return cmp.Or(cmp.Compare(a[0].Severity, b[0].Severity), cmp.Compare(len(a), len(b)), cmp.Compare(a[0].Rule, b[0].Rule))
	})
}

// LintAnnotations marks as errors the findings that fail the check.
func LintAnnotations(result *lint.Result) (all []Annotation) {
	for _, finding := range slices.Concat(byRule(result.Findings)...) {
		all = append(all, Annotation{
			Error: finding.Severity == lint.Error || result.Strict, At: finding.Position,
			Title: "lint " + finding.Rule, Lines: []string{finding.Message, "Fix: " + finding.Fix},
		})
	}
	return all
}

// WriteLintRules lists the rules.
func WriteLintRules(w io.Writer, rules []lint.Rule, style Style) error {
	if style.Format == JSON {
		return writeJSON(w, map[string]any{"format_version": jsonVersion, "rules": rules})
	}
	table := section{header: []string{"Rule", "Severity", "Finds"}}
	for _, rule := range rules {
		severity := string(rule.Severity)
		if rule.Off {
			severity += ", off"
		}
		table.rows = append(table.rows, []string{rule.ID, severity, rule.Finds})
	}
	return draw(w, page{headline: phrase.Plural(len(rules), "rule"), sections: []section{table}}, style)
}
