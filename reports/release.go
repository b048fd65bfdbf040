package reports

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/release"
	"github.com/skilldrill/skilldrill/harness/release/breaking"
	"github.com/skilldrill/skilldrill/harness/release/stage"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

func passIf(sound bool) gate.Status {
	if sound {
		return gate.Pass
	}
	return gate.Fail
}

func checkItems(prefix string, checks []release.Check) (items []item) {
	for _, check := range checks {
		entry := item{status: check.Status, text: prefix + check.Name + ": " + check.Detail}
		if check.Command != "" {
			entry.below = []string{check.Command}
		}
		items = append(items, entry)
	}
	return items
}

func stageWords(to stage.Stage, rollout *stage.Rollout) string {
	if rollout != nil {
		return fmt.Sprintf("%s for %s", to, rollout)
	}
	return strings.ReplaceAll(string(to), "_", " ")
}

// WritePromotion draws what was promoted, or all that stands in the way.
func WritePromotion(w io.Writer, outcome *release.Outcome, style Style) error {
	if style.Format == JSON {
		return writeVersioned(w, outcome)
	}
	p := page{status: passIf(outcome.Allowed), headline: "promoted; commit " + stage.Dir + "/", subtitle: "environment " + outcome.Environment}
	switch {
	case !outcome.Allowed:
		p.headline = "promotion refused, and nothing was changed"
	case !slices.ContainsFunc(outcome.Promotions, func(m *release.Promotion) bool { return m.From != stage.Live }):
		p.headline = "live already, so nothing was changed"
	case outcome.DryRun:
		p.headline = "the evidence allows it; nothing was changed"
	}
	p.add(section{title: "Evidence", items: checkItems("", outcome.Checks), uncut: true})
	for _, m := range outcome.Promotions {
		title := fmt.Sprintf("%s: %s -> %s", m.Key, stageWords(m.From, nil), stageWords(m.To, m.Rollout))
		p.sections = append(p.sections, section{title: title, items: checkItems("", m.Checks), uncut: true})
		if m.Change != nil {
			p.add(contractSection(*m.Change))
		}
	}
	return draw(w, p, style)
}

// WriteRollback draws what going back did.
func WriteRollback(w io.Writer, done *release.Rollback, style Style) error {
	if style.Format == JSON {
		return writeVersioned(w, done)
	}
	var withdrawn []string
	for _, key := range done.Withdrawn {
		withdrawn = append(withdrawn, key.Label())
	}
	now := "no version is live"
	if done.Live != nil {
		now = done.Live.Label() + " is live"
	}
	p := page{headline: fmt.Sprintf("%s: rolled back %s, and %s; commit %s/", done.Skill, strings.Join(withdrawn, ", "), now, stage.Dir), subtitle: "environment " + done.Environment}
	s := section{items: checkItems("", done.Checks), uncut: true}
	if done.Restored != "" {
		s.say("The files in " + done.Restored + " are the live ones again; commit them too.")
	}
	p.add(s)
	return draw(w, p, style)
}

// WriteChange draws how a skill's contract changed.
func WriteChange(w io.Writer, change breaking.Report, style Style) error {
	if style.Format == JSON {
		return writeVersioned(w, change)
	}
	p := page{status: passIf(release.Harmless(change)), headline: fmt.Sprintf("%s: %s; %s", change.Skill, bumpWords(change), phrase.Plural(len(change.Breaks), "broken step"))}
	p.add(contractSection(change))
	return draw(w, p, style)
}

func bumpWords(change breaking.Report) string {
	switch {
	case change.Needs == "none":
		return "no change"
	case change.Version == "":
		return fmt.Sprintf("a %s change", change.Needs)
	case change.Enough:
		return fmt.Sprintf("a %s change since %s, for which %s is enough", change.Needs, change.From, change.To)
	default:
		return fmt.Sprintf("a %s change since %s, which needs version %s, not %s", change.Needs, change.From, change.Version, cmp.Or(change.To, "none"))
	}
}

func contractSection(change breaking.Report) section {
	s := section{title: change.Skill + ": " + bumpWords(change), uncut: true}
	for _, one := range change.Changes {
		text := one.Path + ": " + one.What
		if one.Breaking {
			text = "breaking: " + text
		}
		s.say(text)
	}
	for _, broke := range change.Breaks {
		s.items = append(s.items, item{status: gate.Fail, text: fmt.Sprintf("breaks %s: %s", strings.TrimSuffix(broke.Workflow+"/"+broke.Step, "/"), broke.Why), below: []string{broke.At.String()}})
	}
	return s
}

// WriteAssignments writes a line for each user: the id, the version and its stage, with tabs between.
func WriteAssignments(w io.Writer, assigned []release.Assignment, style Style) error {
	if style.Format == JSON {
		return writeJSON(w, map[string]any{"format_version": jsonVersion, "users": assigned})
	}
	out := bufio.NewWriter(w)
	for _, one := range assigned {
		_, _ = fmt.Fprintf(out, "%s\t%s\t%s\n", cmp.Or(Plain(one.User), "-"), cmp.Or(Plain(one.Version), "-"), cmp.Or(one.Stage, "-"))
	}
	return out.Flush()
}
