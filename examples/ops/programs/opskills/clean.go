package main

import (
	"html"
	"regexp"
	"slices"
	"strings"
)

var (
	lineBreakTag = regexp.MustCompile(`(?i)<br\s*/?>|</(?:p|div|li|h[1-6])>`)
	noise        = regexp.MustCompile(`</?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>]*)?>` + // a tag
		`|\[\d{1,2}:\d{2}(?::\d{2})?\]` + // a transcript's time stamp
		`|\b(?:[Uu]m+|[Uu]h+|[Ee]rm)(?:,|\s|$)|[嗯呃]+[，,]?` + // a filler
		`|[\x{200B}\x{FEFF}]`) // an invisible character
)

type cleanInput struct {
	Content string `json:"content"`
}

type cleanOutput struct {
	CleanText string `json:"clean_text"`
}

// clean removes markup, time stamps, fillers, blank lines and a line that repeats the one before.
func clean(in cleanInput) (cleanOutput, error) {
	text := noise.ReplaceAllString(lineBreakTag.ReplaceAllString(in.Content, "\n"), "")
	var lines []string
	for line := range strings.Lines(html.UnescapeString(text)) {
		if line = oneLine(line); line != "" {
			lines = append(lines, line)
		}
	}
	return cleanOutput{strings.Join(slices.Compact(lines), "\n")}, nil
}
