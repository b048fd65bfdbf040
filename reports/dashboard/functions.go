package dashboard

import (
	"fmt"
	"html/template"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/harness/history"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/reports/overview"
)

func functions() template.FuncMap {
	return template.FuncMap{
		"percent": phrase.Percent, "number": phrase.Number, "plural": phrase.Plural, "list": phrase.List, "join": strings.Join,
		"json": jsonvalue.Text, "segment": url.PathEscape,
		"words": words, "tone": tone, "duration": duration, "clip": clip,
		"interval": interval,
		"at":       at,
		"share":    func(part, whole int) string { return at(float64(part) / float64(max(whole, 1))) },
		"heat":     func(count, most int) int { return (4*count + most - 1) / most },
		"when":     func(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04:05 UTC") },
		"less":     func(a, b int) int { return a - b },
		"bar":      barOf, "charts": chartsOf,
		"timeline": history.TimelineOf, "drills": overview.DrillsOf, "drillsPassed": overview.DrillsPassed,
		"prefix": overview.Prefix, "expects": overview.Expectation,
	}
}

// at places a share along a chart. Charts are SVG attributes, since the policy allows no style attribute.
func at(share float64) string { return strconv.FormatFloat(100*share, 'f', 1, 64) + "%" }

func interval(low, high float64) string {
	if high-low < 0.03 {
		return strings.TrimSuffix(phrase.Percent(low), "%") + "–" + phrase.Percent(high)
	}
	return fmt.Sprintf("%.0f–%.0f%%", 100*low, 100*high)
}

func words(name any) string { return strings.ReplaceAll(fmt.Sprint(name), "_", " ") }

// tone is the colour of a gate's status, a task's state or a step's status.
func tone(status any) string {
	switch strings.ToLower(fmt.Sprint(status)) {
	case "pass", "done":
		return "good"
	case "fail", "failed", "rejected":
		return "bad"
	case "warn", "missed", "partly_undone", "human_approval", "awaiting", "retrying", "backing_off":
		return "warn"
	case "inconclusive":
		return "unsure"
	default:
		return "plain"
	}
}

func duration(d time.Duration) string {
	switch {
	case d >= time.Minute:
		return d.Round(time.Second).String()
	case d >= time.Second:
		return fmt.Sprintf("%.2f s", d.Seconds())
	case d >= 10*time.Millisecond:
		return fmt.Sprintf("%.0f ms", 1000*d.Seconds())
	case d < 100*time.Microsecond:
		return "<0.1 ms"
	default:
		return fmt.Sprintf("%.1f ms", 1000*d.Seconds())
	}
}

// clip keeps the start of a text, and says that it did.
func clip(most int, text string) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "… (" + phrase.Plural(len(text)-most, "more byte") + ")"
}

// bar is a span of a timeline, wide enough to be seen however short.
type bar struct{ X, Width string }

func barOf(span history.Span, line history.Timeline) bar {
	const thinnest = 0.005
	whole := float64(max(line.Took, 1))
	width := min(max(float64(span.Took)/whole, thinnest), 1)
	return bar{X: at(max(min(float64(span.After)/whole, 1-width), 0)), Width: at(width)}
}
