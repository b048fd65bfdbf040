package model

import (
	"encoding/json"
	"unicode"
	"unicode/utf8"
)

const (
	// Contexts are multiples of this size, and so are the halves of them that Ollama keeps.
	contextStep = 1024
	// A server's count may differ from that by the few tokens that it keeps from the start.
	contextSlack = 8
)

// FewestTokens is a lower bound on the tokens of some texts: one for each word, and for each three
// characters of Chinese or Japanese.
func FewestTokens(texts ...string) int {
	words, ideographs := 0, 0
	for _, text := range texts {
		inWord := false
		for _, r := range text {
			ideograph := r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
			continues := inWord && (r == '\'' || unicode.IsMark(r))
			wordy := !ideograph && (unicode.IsLetter(r) || unicode.IsDigit(r) || continues)
			if ideograph {
				ideographs++
			} else if wordy && !inWord {
				words++
			}
			inWord = wordy
		}
	}
	return words + ideographs/3
}

// LooksLikeContextSize reports whether a count of input tokens is one at which servers cut a prompt.
func LooksLikeContextSize(tokens int) bool {
	return tokens >= contextStep-contextSlack && (tokens+contextSlack)%contextStep <= 2*contextSlack
}

// CheckRead fails if the usage shows that the server cut the prompt to fit its context, which Ollama does in silence.
// A low count is not proof enough, since some servers leave out the tokens that they had cached.
func (c *Client) CheckRead(question Question, used Usage) error {
	if !LooksLikeContextSize(used.Input) || question.Texts != nil {
		return nil
	}
	sent, tools := FewestTokens(c.config.SystemPrompt, question.System), question.Tools
	if tools == nil {
		sent, tools = sent+FewestTokens(c.listing), c.tools
	}
	for _, message := range question.Messages {
		sent += FewestTokens(message.Content)
	}
	for _, tool := range tools {
		sent += tool.fewestTokens()
	}
	return CheckAllRead(sent, used)
}

// CheckAllRead fails if the server read fewer tokens than the fewest that were sent.
func CheckAllRead(sent int, used Usage) error {
	if sent <= used.Input {
		return nil
	}
	return promptCut("it read %d tokens of at least %d", used.Input, sent)
}

func promptCut(evidence string, args ...any) *Failure {
	const advice = " (on Ollama, raise OLLAMA_CONTEXT_LENGTH)"
	return Failf(TooLarge, "the server is cutting the prompt: "+evidence+advice, args...)
}

// fewestTokens counts only the parts of a schema that every chat template shows.
func (t Tool) fewestTokens() int {
	var schema struct {
		Properties map[string]struct{ Description string }
	}
	_ = json.Unmarshal(t.Parameters, &schema) // what cannot be read is not counted
	tokens := FewestTokens(t.Name, t.Description)
	for name, property := range schema.Properties {
		tokens += FewestTokens(name, property.Description)
	}
	return tokens
}
