package reports

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/worddiff"
)

const longestMarkdownLine = 700

var (
	// An underscore inside a word is not emphasis, and skill names are full of them.
	markdownSyntax = lazy.Regexp("[\\\\`*\\[\\]<>|~&$#]|\\b_+|_+\\b|^[-+=]")
	// GitHub links mentions, issue numbers and addresses even when they are escaped, but not across a word joiner.
	markdownLink = lazy.Regexp(`(?i)(@|://|\bwww\.|#\d|\bgh-\d)`)
)

func escapeMarkdown(text string) string {
	text = markdownSyntax().ReplaceAllStringFunc(Plain(text), func(marks string) string {
		return `\` + strings.Join(strings.Split(marks, ""), `\`)
	})
	return markdownLink().ReplaceAllStringFunc(text, func(start string) string { return start[:1] + "&#8288;" + start[1:] })
}

func drawMarkdown(out *bytes.Buffer, p page, style Style) error {
	out.WriteString("## ")
	if p.status != "" {
		out.WriteString(label(p.status) + ": ")
	}
	fmt.Fprintf(out, "%s\n", escapeMarkdown(p.headline))
	if p.subtitle != "" {
		fmt.Fprintf(out, "\n%s\n", escapeMarkdown(p.subtitle))
	}
	for _, s := range p.sections {
		if s.title != "" {
			fmt.Fprintf(out, "\n### %s\n", escapeMarkdown(s.title))
		}
		if len(s.rows) > 0 {
			fmt.Fprintf(out, "\n| %s |\n|%s\n", strings.Join(mapped(s.header, escapeMarkdown), " | "), strings.Repeat("---|", len(s.header)))
		}
		for _, row := range s.rows {
			fmt.Fprintf(out, "| %s |\n", strings.Join(mapped(row, escapeMarkdown), " | "))
		}
		drawMarkdownList(out, s.items, style)
		if s.more > 0 {
			fmt.Fprintf(out, "\n... and %d more\n", s.more)
		}
	}
	return nil
}

func drawMarkdownList(out *bytes.Buffer, items []item, style Style) {
	fit := func(text string) string {
		if text = Plain(text); !style.Verbose && worddiff.IsLine(text) {
			text = worddiff.Shorten(text, longestMarkdownLine)
		} else if !style.Verbose {
			text = clip(text, longestMarkdownLine)
		}
		return escapeMarkdown(text)
	}
	if len(items) > 0 {
		out.WriteByte('\n')
	}
	for _, entry := range items {
		out.WriteString("- ")
		if entry.status != "" {
			fmt.Fprintf(out, "**%s** ", label(entry.status))
		}
		fmt.Fprintln(out, fit(entry.text))
		for _, line := range entry.below {
			fmt.Fprintf(out, "  - %s\n", fit(line))
		}
	}
}
