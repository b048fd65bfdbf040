package anthropic

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/skilldrill/skilldrill/engine/model"
)

type request struct {
	Model    string    `json:"model"`
	System   []block   `json:"system,omitempty"`
	Messages []message `json:"messages"`
}

type message struct {
	Role    string `json:"role"`
	Content []any  `json:"content"`
}

// block is one piece of a message. Its type says which of the other fields it has.
type block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text,omitempty"`
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Input     json.RawMessage `json:"input,omitempty"`
	ToolUseID string          `json:"tool_use_id,omitempty"`
	Content   any             `json:"content,omitempty"`
	Title     string          `json:"title,omitempty"`
	Source    *source         `json:"source,omitempty"`
	Cache     *cacheMark      `json:"cache_control,omitempty"`
}

type source struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      string `json:"data"`
}

func newRequest(id string, question model.Question) (request, error) {
	r := request{Model: id}
	r.addSystem(question.System, question.SystemShared)
	for _, m := range question.Messages {
		if m.Role == model.System {
			r.addSystem(m.Content, false)
			continue
		}
		blocks, err := blocksOf(m)
		if err != nil {
			return r, err
		}
		role := model.User
		if m.Role == model.Assistant {
			role = model.Assistant
		}
		// The results of one turn's calls must come in one message.
		if last := len(r.Messages) - 1; last >= 0 && r.Messages[last].Role == role {
			r.Messages[last].Content = append(r.Messages[last].Content, blocks...)
		} else if len(blocks) > 0 {
			r.Messages = append(r.Messages, message{Role: role, Content: blocks})
		}
	}
	return r, nil
}

func (r *request) addSystem(text string, shared bool) {
	if !blank(text) {
		r.System = append(r.System, block{Type: "text", Text: text, Cache: markIf(shared)})
	}
}

// blank finds the text that the API refuses as a block.
func blank(text string) bool { return strings.TrimSpace(text) == "" }

func blocksOf(m model.Message) (blocks []any, err error) {
	for _, call := range m.Calls {
		var thoughts []json.RawMessage
		_ = json.Unmarshal([]byte(call.Thoughts), &thoughts) // most calls have none
		for _, thought := range thoughts {
			blocks = append(blocks, thought)
		}
	}
	if !blank(m.Content) {
		blocks = append(blocks, block{Type: "text", Text: m.Content})
	}
	for _, attachment := range m.Attachments {
		attached, err := attach(attachment)
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, attached)
	}
	for _, call := range m.Calls {
		input := renameKeys(call.ArgumentsObject(), escapeKey)
		blocks = append(blocks, block{Type: "tool_use", ID: call.ID, Name: call.Name, Input: input})
	}
	if m.Role != model.ToolResult {
		return blocks, nil
	}
	result := block{Type: "tool_result", ToolUseID: m.CallID}
	if len(blocks) > 0 {
		result.Content = blocks
	}
	return []any{result}, nil
}

func attach(a model.Attachment) (block, error) {
	encoded := &source{Type: "base64", MediaType: a.MediaType, Data: base64.StdEncoding.EncodeToString(a.Data)}
	switch {
	case a.IsImage():
		return block{Type: "image", Source: encoded}, nil
	case a.MediaType == "application/pdf":
		return block{Type: "document", Title: a.Name, Source: encoded}, nil
	case a.IsText():
		text := &source{Type: "text", MediaType: "text/plain", Data: string(a.Data)}
		return block{Type: "document", Title: a.Name, Source: text}, nil
	default:
		return block{}, model.Failf(model.Refused, "%s is %s, and Anthropic takes only images, PDF and text",
			cmp.Or(a.Name, "an attachment"), a.MediaType)
	}
}
