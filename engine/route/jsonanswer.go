package route

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/skills"
)

var (
	errNoAnswer     = errors.New("the reply holds no JSON answer")
	errBrokenAnswer = errors.New("the answer is not valid JSON")
	errAnswerShape  = errors.New("the JSON answer does not name its skills")
	errTwoAnswers   = errors.New("the reply holds several JSON answers that differ")

	reasoning = lazy.Regexp(`(?is)^.*(?:</think(?:ing)?>|</reasoning>|\[/think\])|(?:<think(?:ing)?>|<reasoning>|\[think\]).*$`)
	fence     = lazy.Regexp("^```\\w*|```$")
	// Only these start an answer, so that braces in prose and code are passed over.
	objectStart = lazy.Regexp(`(?:\[\s*)?\{\s*(?:["']|skills?\s*:)`)
)

// readAnswer finds the one answer in what a model wrote. Nothing is repaired or guessed: a wrong guess would be a wrong verdict.
func readAnswer(text string) ([]Call, error) {
	text = strings.TrimSpace(text)
	if !json.Valid([]byte(text)) {
		text = strings.TrimSpace(reasoning().ReplaceAllString(text, ""))
	}
	if whole := bytes.TrimSpace([]byte(fence().ReplaceAllString(text, ""))); json.Valid(whole) && whole[0] == '[' {
		return callsIn(whole)
	}
	var answer []Call
	missing := errNoAnswer
	for at := objectStart().FindStringIndex(text); at != nil; at = objectStart().FindStringIndex(text) {
		var value json.RawMessage
		if json.NewDecoder(strings.NewReader(text[at[0]:])).Decode(&value) != nil {
			return nil, errBrokenAnswer
		}
		text = text[at[0]+len(value):]
		switch calls, err := callsIn(value); {
		case err != nil && missing != nil:
			missing = err
		case err != nil: // other JSON beside the answer
		case missing == nil && !slices.Equal(calls, answer):
			return nil, errTwoAnswers
		default:
			answer, missing = calls, nil
		}
	}
	return answer, missing
}

// callsIn reads a name, a call, a list of either, or an object that holds any of these.
func callsIn(value json.RawMessage) ([]Call, error) {
	var (
		name   string
		items  []json.RawMessage
		object struct{ Skills, Skill, Name, Arguments, Parameters json.RawMessage }
	)
	switch {
	case json.Unmarshal(value, &items) == nil: // null too
		var calls []Call
		for _, item := range items {
			more, err := callsIn(item)
			if err != nil || len(more) == 0 {
				return nil, errAnswerShape
			}
			calls = append(calls, more...)
		}
		return calls, nil
	case json.Unmarshal(value, &name) == nil:
		return []Call{{Skill: strings.TrimSpace(name)}}, nil
	case json.Unmarshal(value, &object) != nil:
		return nil, errAnswerShape
	case string(object.Skill) == "null" && object.Skills == nil && object.Name == nil:
		return []Call{{Skill: skills.NoSkill}}, nil
	}
	named := firstSet(object.Skill, object.Name)
	calls, err := callsIn(firstSet(object.Skills, named))
	if len(calls) == 0 && named != nil { // a skill beside an empty list is no plain abstention
		return nil, errAnswerShape
	}
	if arguments := firstSet(object.Arguments, object.Parameters); len(calls) == 1 && calls[0].Arguments == "" {
		calls[0].Arguments = ArgumentsText(arguments)
	}
	return calls, err
}

func firstSet(first, second json.RawMessage) json.RawMessage {
	if first != nil {
		return first
	}
	return second
}

// ArgumentsText takes arguments as JSON, or as the string of JSON that a tool call has.
func ArgumentsText(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return text
	}
	var compact bytes.Buffer
	_ = json.Compact(&compact, value) // it was decoded before, or is absent
	return compact.String()
}
