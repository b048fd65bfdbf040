package model

import (
	"encoding/json"
	"strings"
)

// conform rewrites what some servers send into the types that go-openai insists on:
// arguments as an object become text, and times with a fraction go.
func conform(body []byte) []byte {
	var reply map[string]any
	if json.Unmarshal(body, &reply) != nil {
		return body
	}
	delete(reply, "created")
	delete(reply, "created_at")
	delete(reply, "completed_at")
	quoteArguments(reply)
	conformed, _ := json.Marshal(reply)
	return conformed
}

func quoteArguments(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			quoteArguments(item)
		}
	case map[string]any:
		for key, field := range value {
			if _, isText := field.(string); key == "arguments" && !isText {
				encoded, _ := json.Marshal(field)
				value[key] = string(encoded)
			} else {
				quoteArguments(field)
			}
		}
	}
}

// finish drops reasoning that a server left in the text, and refuses a reply with nothing else.
func (r *Reply) finish() error {
	if _, answer, closed := strings.Cut(r.Text, "</think>"); closed {
		r.Text = answer
	} else if strings.HasPrefix(strings.TrimSpace(r.Text), "<think>") && len(r.Calls) == 0 {
		return cutOff("inside its reasoning")
	}
	if r.Text = strings.TrimSpace(r.Text); r.Text == "" && len(r.Calls) == 0 {
		return &Failure{Kind: Refused, Message: "the reply is empty"}
	}
	return nil
}
