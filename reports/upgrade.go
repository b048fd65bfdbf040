package reports

import (
	"cmp"
	"fmt"
	"io"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/advice"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/reports/overview"
)

// WriteUpgrades draws some of a run's upgrade requests in full.
func WriteUpgrades(w io.Writer, result *harness.Result, requests []advice.Request, style Style) error {
	if style.Format == JSON {
		return writeJSON(w, struct {
			FormatVersion int              `json:"format_version"`
			Run           string           `json:"run"`
			Upgrades      []advice.Request `json:"upgrades"`
		}{jsonVersion, result.Run.ID, requests})
	}
	p := page{headline: phrase.Plural(len(requests), "upgrade request"), subtitle: "run " + result.Run.ID}
	if len(requests) == 0 {
		p.headline = "No upgrade requests: no skill's failures share a pattern"
	}
	if reason := result.Run.Unfinished(); reason != "" {
		p.subtitle += ", which stopped early (" + reason + ")"
	}
	for _, request := range requests {
		p.add(section{title: addressee(&request), items: []item{
			{text: overview.Prefix(result, request.Model) + request.Summary, below: quotes(&request)}, {text: "Try: " + request.Try},
		}})
	}
	style.Verbose = true
	return draw(w, p, style)
}

// upgradeSection is one line where the report must fit a screen.
func upgradeSection(result *harness.Result, space room) section {
	if len(result.Upgrades) == 0 {
		return section{}
	}
	if space.skills == 0 {
		bySkill := overview.Groups(result.Upgrades, func(request advice.Request) string { return request.Skill })
		names := mapped(bySkill, func(requests []advice.Request) string { return requests[0].Skill })
		return section{items: []item{{text: fmt.Sprintf("%s, for %s: see `skilldrill upgrades`.",
			phrase.Plural(len(result.Upgrades), "upgrade request"), phrase.List(names, space.names))}}}
	}
	requests, more := overview.First(result.Upgrades, space.confusions)
	s := section{title: "Upgrade requests", more: more}
	for _, request := range requests {
		s.items = append(s.items, item{text: overview.Prefix(result, request.Model) + addressee(&request) + ": " + request.Summary, below: append(quotes(&request), "Try: "+request.Try)})
	}
	return s
}

func addressee(request *advice.Request) string {
	text := request.Skill
	if request.Source.Path != "" {
		text += " (" + request.Source.String() + ")"
	}
	if request.Owner != "" {
		text += ", for " + request.Owner
	}
	return text
}

func quotes(request *advice.Request) (lines []string) {
	const longestQuote = 200
	for _, quote := range request.Evidence {
		line := cmp.Or(quote.Source.String(), quote.Case) + " > " + clip(Plain(quote.Input), longestQuote)
		if quote.Input == "" {
			line = quote.Case
		}
		if quote.Detail != "" {
			line += " < " + clip(Plain(quote.Detail), longestQuote)
		}
		lines = append(lines, line)
	}
	return lines
}
