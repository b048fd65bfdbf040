package faults

import (
	"encoding/json"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// completion is what a model said, in either API.
type completion struct {
	text            string
	tool, arguments string // of its first call
	cutOff          bool
}

type object = map[string]any

// rewriteCompletion lets a model answer, and changes what it said. A streamed reply is left alone.
func (x *exchange) rewriteCompletion(change func(completion) completion) {
	answer := x.land()
	if answer == nil {
		return
	}
	data, _ := jsonvalue.Decode(answer.body)
	body, _ := data.(object)
	switch {
	case body["choices"] != nil:
		change(readChat(answer.body)).writeChat(body)
	case body["output"] != nil:
		change(readResponse(answer.body)).writeResponse(body)
	default:
		x.send(answer)
		return
	}
	x.fire()
	x.send(answer.with(jsonType, jsonvalue.Encode(body)))
}

func readChat(body []byte) (said completion) {
	var wire struct {
		Choices []struct {
			Message struct {
				Content   string
				ToolCalls []struct {
					Function struct{ Name, Arguments string }
				} `json:"tool_calls"`
			}
		}
	}
	_ = json.Unmarshal(body, &wire) // a part of another shape is left empty
	if len(wire.Choices) > 0 {
		message := wire.Choices[0].Message
		if said.text = message.Content; len(message.ToolCalls) > 0 {
			said.tool, said.arguments = message.ToolCalls[0].Function.Name, message.ToolCalls[0].Function.Arguments
		}
	}
	return said
}

func readResponse(body []byte) (said completion) {
	var wire struct {
		Output []struct {
			Type, Name, Arguments string
			Content               []struct{ Text string }
		}
	}
	_ = json.Unmarshal(body, &wire) // a part of another shape is left empty
	for _, item := range wire.Output {
		if item.Type == "function_call" && said.tool == "" {
			said.tool, said.arguments = item.Name, item.Arguments
		} else if item.Type == "message" && len(item.Content) > 0 {
			said.text += item.Content[0].Text
		}
	}
	return said
}

func (c completion) writeChat(body object) {
	message, finish := object{"role": "assistant", "content": c.text}, "stop"
	if c.tool != "" {
		call := object{"id": "call_0", "type": "function", "function": object{"name": c.tool, "arguments": c.arguments}}
		message["tool_calls"], finish = []any{call}, "tool_calls"
	}
	if c.cutOff {
		finish = "length"
	}
	body["choices"] = []any{object{"index": 0, "message": message, "finish_reason": finish}}
}

func (c completion) writeResponse(body object) {
	output := []any{}
	if c.text != "" {
		output = append(output, object{"type": "message", "role": "assistant", "content": []any{object{"type": "output_text", "text": c.text}}})
	}
	if c.tool != "" {
		output = append(output, object{"type": "function_call", "call_id": "call_0", "name": c.tool, "arguments": c.arguments})
	}
	body["output"] = output
	delete(body, "output_text")
	if c.cutOff {
		body["status"], body["incomplete_details"] = "incomplete", object{"reason": "max_output_tokens"}
	}
}
