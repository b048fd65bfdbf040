package executor

import (
	"encoding/json"
	"strings"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// toolResult is the result of tools/call.
type toolResult struct {
	Content []struct {
		Type string `json:"type"`
		Text string `json:"text"`
	} `json:"content"`
	Structured json.RawMessage `json:"structuredContent"`
	IsError    bool            `json:"isError"`
	ResultType string          `json:"resultType"`
}

func (r *toolResult) text() string {
	var texts []string
	for _, item := range r.Content {
		if item.Type == "text" {
			texts = append(texts, item.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func (r *toolResult) structured() bool {
	return len(r.Structured) > 0 && string(r.Structured) != "null"
}

// interpret turns a tool's result into data or a failure.
func (c *mcpClient) interpret(written json.RawMessage, tool string, env Environment) (any, *failure.Failure) {
	var result toolResult
	switch err := json.Unmarshal(written, &result); {
	case err == nil && result.IsError:
		return nil, failure.New(failure.SkillError, "%s reports a failure%s%s", tool, c.quote(result.text(), env), c.sandboxNote(result.text()))
	case result.ResultType == "input_required":
		return nil, failure.New(failure.SkillError, "%s asks for more input in mid-call, which a step cannot give", tool)
	case err != nil, result.Content == nil && !result.structured():
		return nil, failure.New(failure.Malformed, "the reply of %s is not a tool's result%s", tool, c.quote(string(written), env))
	case result.structured():
		data, err := jsonvalue.Decode(result.Structured)
		if err != nil {
			return nil, failure.New(failure.Malformed, "the structuredContent of %s cannot be read%s", tool, c.quote(err.Error(), env))
		}
		return c.secrets.credentials.Value(data), nil
	}
	if data, err := jsonvalue.Decode([]byte(result.text())); err == nil && len(result.Content) == 1 {
		return c.secrets.credentials.Value(data), nil
	}
	return map[string]any{"text": c.secrets.credentials.Text(result.text())}, nil
}
