package reports

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/harness/release"
	"github.com/skilldrill/skilldrill/harness/release/stage"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// WriteStatus draws the stages and evidence of each environment.
func WriteStatus(w io.Writer, all []release.Status, style Style) error {
	p := page{status: passIf(release.Sound(all)), headline: "every released version matches its evidence"}
	if style.Format == JSON {
		return writeJSON(w, map[string]any{"format_version": jsonVersion, "verdict": p.status, "environments": all})
	}
	released := false
	for _, status := range all {
		table := section{title: "Environment " + status.Environment, header: []string{"Skill", "Version", "Stage", "Model", "Evidence", "By", "When"}, uncut: true}
		log := section{title: "Changes of stage in " + status.Environment, uncut: true}
		var unpromoted []string
		var changes []section
		for _, skill := range status.Skills {
			if table.items = append(table.items, checkItems(skill.Name+": ", skill.Checks)...); skill.Log == nil && !style.Verbose {
				unpromoted = append(unpromoted, skill.Name)
				continue
			}
			for _, one := range skill.Versions {
				if style.Verbose || one.Stage != stage.Earlier {
					table.rows = append(table.rows, statusRow(one))
				}
			}
			if released = released || skill.Log != nil; skill.Change != nil {
				changes = append(changes, contractSection(*skill.Change))
			}
			for _, entry := range skill.Log {
				log.items = append(log.items, item{text: strings.TrimSuffix(fmt.Sprintf("%s %s@%s -> %s, by %s: %s",
					entry.At.Format(time.DateTime), skill.Name, entry.Version, stageWords(entry.To, entry.Rollout), entry.By, entry.Reason), ": ")})
			}
		}
		if len(unpromoted) > 0 {
			table.say("On trial, and never promoted: " + phrase.List(unpromoted, 10))
		}
		p.add(table)
		for _, change := range changes {
			p.add(change)
		}
		if style.Verbose {
			p.add(log)
		}
	}
	if !release.Sound(all) {
		p.headline = "what is released does not match its evidence, cannot run, or fails its real tasks"
	} else if !released {
		p.headline = "nothing has been promoted"
	}
	return draw(w, p, style)
}

func statusRow(one stage.Staged) []string {
	evidence := one.Evidence
	var figures []string
	for i, count := range []stage.Count{evidence.Routing, evidence.FalseTriggers, evidence.Cases, evidence.Drills} {
		if count.Total > 0 {
			figures = append(figures, fmt.Sprintf("%s %d/%d", []string{"routing", "FT", "cases", "drills"}[i], count.Hits, count.Total))
		}
	}
	when := ""
	if !one.At.IsZero() {
		when = one.At.Format(time.DateOnly)
	}
	return []string{one.Name, one.Label(), stageWords(one.Stage, one.Rollout), cmp.Or(strings.Join(evidence.Served, ", "), evidence.ModelID, evidence.Model), strings.Join(figures, ", "), one.By, when}
}
