package openai

import (
	"cmp"

	sdk "github.com/sashabaranov/go-openai"

	"github.com/skilldrill/skilldrill/engine/model"
)

// unnamedFile is the name of a document that has none, since both APIs need one.
const unnamedFile = "document"

// chatMessage stands in for go-openai's, which can hold neither a document nor a tool's empty result.
type chatMessage struct {
	Role       string         `json:"role"`
	Content    any            `json:"content,omitempty"` // text, or a list of parts
	ToolCalls  []sdk.ToolCall `json:"tool_calls,omitempty"`
	ToolCallID string         `json:"tool_call_id,omitempty"`
}

func chatMessages(question model.Question) []chatMessage {
	messages := make([]chatMessage, 0, len(question.Messages)+1)
	if question.System != "" {
		messages = append(messages, chatMessage{Role: sdk.ChatMessageRoleSystem, Content: question.System})
	}
	// In this API a tool's result holds only text, and nothing may come between the results of one turn.
	// So their attachments follow the last of them, in a user's message.
	var held []model.Attachment
	for i, message := range question.Messages {
		if message.Role == model.ToolResult {
			held, message.Attachments = append(held, message.Attachments...), nil
		}
		messages = append(messages, toChat(message))
		if len(held) > 0 && (i+1 == len(question.Messages) || question.Messages[i+1].Role != model.ToolResult) {
			messages, held = append(messages, toChat(model.Message{Role: model.User, Attachments: held})), nil
		}
	}
	return messages
}

func toChat(message model.Message) chatMessage {
	written := chatMessage{Role: message.Role, ToolCallID: message.CallID}
	if message.Content != "" || len(message.Calls) == 0 {
		written.Content = content(message, "text", chatPart)
	}
	for _, call := range message.Calls {
		function := sdk.FunctionCall{Name: call.Name, Arguments: cmp.Or(call.Arguments, "{}")}
		written.ToolCalls = append(written.ToolCalls, sdk.ToolCall{ID: call.ID, Type: sdk.ToolTypeFunction, Function: function})
	}
	return written
}

func chatPart(attachment model.Attachment) any {
	if attachment.IsImage() {
		image := &sdk.ChatMessageImageURL{URL: dataURL(attachment)}
		return sdk.ChatMessagePart{Type: sdk.ChatMessagePartTypeImageURL, ImageURL: image}
	}
	file := map[string]string{"filename": cmp.Or(attachment.Name, unnamedFile), "file_data": dataURL(attachment)}
	return map[string]any{"type": "file", "file": file}
}

// responsesInput makes an item of each message, call and result.
func responsesInput(messages []model.Message) (items []any) {
	for _, message := range messages {
		switch parts := content(message, "input_text", responsesPart); {
		case message.Role == model.ToolResult:
			result := sdk.ResponseFunctionCallOutput{Type: "function_call_output", CallID: message.CallID, Output: parts}
			items = append(items, result)
		case message.Content != "" || len(message.Calls) == 0:
			items = append(items, sdk.ResponseInputMessage{Role: message.Role, Content: parts})
		}
		for _, call := range message.Calls {
			items = append(items, sdk.ResponseOutputItem{
				Type: "function_call", CallID: call.ID, Name: call.Name, Arguments: cmp.Or(call.Arguments, "{}"),
			})
		}
	}
	return items
}

func responsesPart(attachment model.Attachment) any {
	if attachment.IsImage() {
		return sdk.ResponseInputImage{Type: "input_image", Detail: "auto", ImageURL: dataURL(attachment)}
	}
	name := cmp.Or(attachment.Name, unnamedFile)
	return sdk.ResponseInputFile{Type: "input_file", Filename: name, FileData: dataURL(attachment)}
}

// content is plain text unless the message has attachments, because some servers take nothing else.
func content(message model.Message, textType string, part func(model.Attachment) any) any {
	if len(message.Attachments) == 0 {
		return message.Content
	}
	var parts []any
	if message.Content != "" {
		parts = append(parts, map[string]string{"type": textType, "text": message.Content})
	}
	for _, attachment := range message.Attachments {
		parts = append(parts, part(attachment))
	}
	return parts
}
