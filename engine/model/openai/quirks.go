package openai

import (
	"bytes"
	"encoding/json"
	"regexp"
)

// conform rewrites what some servers send into the types that go-openai insists on:
// arguments as an object and numeric ids become text, and times with a fraction go.
func conform(body []byte) []byte {
	var reply map[string]any
	if json.Unmarshal(body, &reply) != nil {
		return body
	}
	delete(reply, "created")
	delete(reply, "created_at")
	delete(reply, "completed_at")
	quoteTexts(reply)
	conformed, _ := json.Marshal(reply)
	return conformed
}

func quoteTexts(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			quoteTexts(item)
		}
	case map[string]any:
		for key, field := range value {
			if _, isText := field.(string); (key == "arguments" || key == "id") && !isText {
				encoded, _ := json.Marshal(field)
				value[key] = string(encoded)
			} else {
				quoteTexts(field)
			}
		}
	}
}

// failedMidway finds the error that a gateway puts inside a choice when its upstream fails after
// some text, whatever finish reason it gives.
func failedMidway(body []byte) bool {
	if !bytes.Contains(body, []byte(`"error"`)) {
		return false
	}
	var reply struct{ Choices []struct{ Error any } }
	return json.Unmarshal(body, &reply) == nil && len(reply.Choices) > 0 && reply.Choices[0].Error != nil
}

// brokenCallUpstream finds Gemini's own finish reason in a reply from OpenRouter, which calls it an error.
var brokenCallUpstream = regexp.MustCompile(`"native_finish_reason"\s*:\s*"MALFORMED_FUNCTION_CALL"`)

// reasoningIn returns the reasoning that a server took out of the text, under either of its names.
// A model that does not close its reasoning leaves its call there.
func reasoningIn(body []byte) string {
	var reply struct {
		Choices []struct {
			Message struct {
				Reasoning string `json:"reasoning"`
				Content   string `json:"reasoning_content"`
			}
		}
	}
	if json.Unmarshal(body, &reply) != nil || len(reply.Choices) == 0 {
		return ""
	}
	return reply.Choices[0].Message.Reasoning + reply.Choices[0].Message.Content
}
