package judge

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// UnusableError is a reply that cannot be read, or whose quotation does not bear it out.
type UnusableError string

func (e UnusableError) Error() string { return string(e) }

func unusable(format, text string) (grade.Finding, error) {
	return grade.Finding{}, UnusableError(fmt.Sprintf(format, phrase.Shorten(text, 120)))
}

func (e *evidence) read(reply, statement string) (grade.Finding, error) {
	var said struct {
		Quote, Reason string
		Answer        any
	}
	err := json.Unmarshal(closingObject(reply), &said)
	answer := plain(fmt.Sprint(said.Answer))
	yes, quote := answer == "yes" || answer == "true", strings.TrimSpace(said.Quote)
	switch {
	case err != nil || !yes && answer != "no" && answer != "false":
		return unusable("its reply is not the yes or no that was asked for: %q", reply)
	case quote == "" && yes && !StatesAbsence(statement):
		return unusable("it said yes, and quoted nothing: %q", reply)
	case quote == "", quotes(quote, e.work):
	case !quotes(quote, e.given):
		return unusable("it quoted words that are not in the transcript: %q", quote)
	case yes && !StatesAbsence(statement):
		return unusable("it said yes, and quoted only what the assistant was given: %q", quote)
	}
	why := cmp.Or(phrase.Shorten(said.Reason, 400), "the judge says "+answer)
	return grade.Finding{Grader: Grader, About: statement, Passed: yes, Why: why, Quote: quote}, nil
}

// closingObject returns the JSON object that a reply ends with, or nil. One that comes earlier
// is the judge's thinking, or something that it repeats from the transcript.
func closingObject(reply string) []byte {
	text := []byte(strings.TrimRight(reply, "` \t\r\n"))
	for i, char := range text {
		if char == '{' && json.Valid(text[i:]) {
			return text[i:]
		}
	}
	return nil
}

var (
	// notWords is what a model changes as it copies: escapes, punctuation, Markdown and wrapping.
	notWords = lazy.Regexp("(\\\\+[nrt]|[\\pP\\pZ\\s`|])+")
	ellipsis = lazy.Regexp(`\.{3}|…`)
	// reported starts what a statement says that the assistant says, as in "Explains that there is no fee".
	reported = lazy.Regexp(`(?i)\s(that|there|why|whether|to)\s`)
	negation = lazy.Regexp(`(?i)^([^\s,;:]+\s+){0,5}` +
		`(not|no|never|nothing|none|neither|cannot|avoids?|omits?|refrains?|\w+n['’]t)\b`)
)

func plain(text string) string {
	return strings.TrimSpace(notWords().ReplaceAllString(strings.ToLower(norm.NFC.String(text)), " "))
}

// quotes reports whether every part of a quotation is in a passage. A letter or two would be in any, so they must be all of it.
func quotes(quote string, passages []string) bool {
	const fewestLetters = 3
	whole := plain(quote)
	if utf8.RuneCountInString(whole) < fewestLetters {
		return slices.ContainsFunc(passages, func(passage string) bool {
			return passage == whole || len(whole) > 1 && strings.Contains(" "+passage+" ", " "+whole+" ")
		})
	}
	for _, part := range ellipsis().Split(quote, -1) {
		part = plain(part)
		if !slices.ContainsFunc(passages, func(passage string) bool { return strings.Contains(passage, part) }) {
			return false
		}
	}
	return true
}

// StatesAbsence reports whether a statement opens by saying that something is not there, as "Does not apologise" does.
// No passage can show that, so only such a statement can hold with nothing quoted.
func StatesAbsence(statement string) bool {
	opening := reported().Split(strings.TrimSpace(statement), 2)
	return len(opening) > 0 && negation().MatchString(opening[0])
}
