package target

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// writerTimeout is the least time for one reply unless a flag or the model's entry says otherwise, since writing
// takes far longer than choosing a skill.
const writerTimeout = 2 * time.Minute

// Writer returns the target that writes cases or descriptions: the one named, or else the first of the models
// that answers prompts.
func (c *Config) Writer(models []*Target) (*Target, error) {
	name := c.WriterName
	if i := slices.IndexFunc(models, (*Target).answers); name == "" && i < 0 {
		return nil, errors.New("there is no language model or host to write with; " +
			"name one with --writer, such as --writer openai:NAME")
	} else if name == "" {
		name = models[i].Name
	}
	patient := *c
	patient.Defaults.Timeout = max(c.Defaults.Timeout, writerTimeout)
	return patient.beside(models, "writer", name, problem.Position{})
}

var (
	thinking  = lazy.Regexp(`(?s)<think(?:ing)?>.*?(?:</think(?:ing)?>|\z)`)
	listStart = lazy.Regexp(`\[\s*["{]`)
	listItem  = lazy.Regexp(`(?m)^ {0,3}(?:\d{1,3}[.)]|[-*•])[ \t]+(.+)$`)
)

// ReadTexts finds a list of texts in a writer's reply. It takes the longest JSON list, wherever it stands and even
// if it was cut short, or else numbered or bulleted lines. Prose gives nothing. The texts have no control characters
// other than line breaks.
func ReadTexts(reply string) (texts []string) {
	const mostTried = 50
	reply = thinking().ReplaceAllString(reply, "")
	for _, at := range listStart().FindAllStringIndex(reply, mostTried) {
		if found := jsonTexts(reply[at[0]:]); len(found) > len(texts) {
			texts = found
		}
	}
	if len(texts) == 0 {
		for _, item := range listItem().FindAllStringSubmatch(reply, -1) {
			texts = append(texts, unwrapped(item[1]))
		}
	}
	for i, text := range texts {
		texts[i] = strings.TrimSpace(strings.Map(withoutControls, text))
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// jsonTexts reads a list up to its first mistake. An object that holds exactly one text stands for that text.
func jsonTexts(list string) (texts []string) {
	decoder := json.NewDecoder(strings.NewReader(list))
	for _, err := decoder.Token(); err == nil && decoder.More(); {
		var item any
		err = decoder.Decode(&item)
		values := []any{item}
		if object, isObject := item.(map[string]any); isObject {
			values = slices.Collect(maps.Values(object))
		}
		var found []string
		for _, value := range values {
			if text, isText := value.(string); isText {
				found = append(found, text)
			}
		}
		if len(found) == 1 {
			texts = append(texts, found[0])
		}
	}
	return texts
}

// unwrapped takes off the quotation marks or bold type around a whole line.
func unwrapped(line string) string {
	line = strings.TrimSpace(line)
	for _, marks := range [][2]string{{"**", "**"}, {`"`, `"`}, {`"`, `",`}, {"“", "”"}} {
		rest, opens := strings.CutPrefix(line, marks[0])
		if inner, closes := strings.CutSuffix(rest, marks[1]); opens && closes && !strings.Contains(inner, marks[0]) {
			line = inner
		}
	}
	return line
}

func withoutControls(r rune) rune {
	switch {
	case r == '\t':
		return ' '
	case r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control):
		return -1
	}
	return r
}
