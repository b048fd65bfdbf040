package reports

import (
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/skilldrill/skilldrill/harness/audit"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/reports/overview"
)

// WriteAudit draws what each host shows its model of the skills.
func WriteAudit(w io.Writer, report *audit.Result, style Style) error {
	if style.Format == JSON {
		return writeJSON(w, report)
	}
	most := 10
	if style.Verbose {
		most = math.MaxInt
	}
	skills := phrase.Plural(len(report.Hosts[0].Skills), "skill")
	p := page{headline: skills + " on " + phrase.Plural(len(report.Hosts), "host")}
	if report.Against != "" {
		p.status, p.subtitle = passIf(report.Passed()), p.headline
		p.headline = "no skill is shown less than in " + report.Against
	}
	if lost := report.Lost(); lost > 0 {
		p.headline = fmt.Sprintf("%s shown less than in %s", phrase.Plural(lost, "skill"), report.Against)
		if report.Accepted {
			p.headline += ", which was accepted"
		}
	}
	table := section{header: []string{"Host", "Version", "Described", "Cut", "Name only", "Absent"}}
	for _, host := range report.Hosts {
		row := []string{host.Host, host.Version}
		if host.Model != "" {
			row[0] += " (" + host.Model + ")"
		}
		for _, level := range audit.Levels() {
			row = append(row, strconv.Itoa(len(shownAs(host, level))))
		}
		table.rows = append(table.rows, row)
	}
	if len(report.Removed) > 0 {
		table.say("No longer in the project: " + phrase.List(report.Removed, most) + ".")
	}
	p.add(table)
	for _, host := range report.Hosts {
		p.add(auditOfHost(host, most))
	}
	return draw(w, p, style)
}

func shownAs(host audit.Host, level audit.Shown) []audit.Skill {
	return filtered(host.Skills, func(s audit.Skill) bool { return s.Shown == level })
}

func auditOfHost(host audit.Host, most int) section {
	s := section{title: host.Host, uncut: true}
	losses, more := overview.First(host.Losses, most)
	for _, loss := range losses {
		s.items = append(s.items, item{status: gate.Fail, text: loss.String()})
	}
	s.more = more
	for _, level := range audit.Levels()[1:] {
		byCause := overview.Groups(shownAs(host, level), func(s audit.Skill) string { return s.Why })
		groups, more := overview.First(byCause, most)
		for _, group := range groups {
			names := mapped(group, func(s audit.Skill) string { return s.Name })
			entry := item{text: level.Words() + ": " + phrase.List(names, most)}
			if group[0].Why != "" {
				entry.below = []string{"Why: " + group[0].Why}
			}
			s.items = append(s.items, entry)
		}
		s.more += more
	}
	s.say(host.Advice...)
	return s
}
