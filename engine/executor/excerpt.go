package executor

import "strings"

const excerptLength = 200

// excerpt returns the start of a reply, on one line.
func excerpt(text string) string {
	return oneLine(shorten(text, excerptLength))
}

func oneLine(text string) string {
	return strings.Join(strings.Fields(strings.ToValidUTF8(text, "\uFFFD")), " ")
}

// shorten returns at most so many characters, the last of which marks a cut.
func shorten(text string, most int) string {
	count, last := 0, 0
	for at := range text {
		if count == most {
			return text[:last] + "…"
		}
		count, last = count+1, at
	}
	return text
}
