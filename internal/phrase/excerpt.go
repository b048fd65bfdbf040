package phrase

import "strings"

// OneLine makes any bytes valid text, with one space for each run of white space.
func OneLine(text string) string {
	return strings.Join(strings.Fields(strings.ToValidUTF8(text, "\uFFFD")), " ")
}

// Shorten returns at most so many characters, the last of which marks a cut.
func Shorten(text string, most int) string {
	count, last := 0, 0
	for at := range text {
		if count == most {
			return text[:last] + "…"
		}
		count, last = count+1, at
	}
	return text
}
