package modelstub

import (
	"cmp"
	"encoding/json"
	"strconv"
)

type object = map[string]any

// The stub counts a token for every four bytes.
func tokens(request Request, reply Reply) (in, out int) {
	return len(request.Body) / 4, len(reply.Text)/4 + 10*len(reply.Calls)
}

// callID is new in each turn of a conversation, since hosts pair results with calls by it.
func (r Reply) callID(i int) string { return "call_" + strconv.Itoa(r.earlierCalls+i) }

func chatBody(request Request, reply Reply) object {
	in, out := tokens(request, reply)
	return reply.IntoChat(object{
		"id": "chatcmpl_stub", "object": "chat.completion", "model": cmp.Or(reply.Served, request.Model),
		"usage": object{"prompt_tokens": in, "completion_tokens": out, "total_tokens": in + out},
	})
}

// IntoChat puts the reply into the body of a chat completion, in place of what the model said there.
func (r Reply) IntoChat(body map[string]any) map[string]any {
	message, finish := object{"role": "assistant", "content": r.Text}, "stop"
	var calls []any
	for i, name := range r.Calls {
		function := object{"name": name, "arguments": cmp.Or(r.Arguments, "{}")}
		calls = append(calls, object{"id": r.callID(i), "type": "function", "function": function})
		message["tool_calls"], finish = calls, "tool_calls"
	}
	if r.CutOff {
		finish = "length"
	}
	body["choices"] = []any{object{"index": 0, "message": message, "finish_reason": finish}}
	return body
}

func responsesBody(request Request, reply Reply) object {
	in, out := tokens(request, reply)
	return reply.IntoResponse(object{
		"id": "resp_stub", "object": "response", "model": cmp.Or(reply.Served, request.Model), "status": "completed",
		"usage": object{"input_tokens": in, "output_tokens": out, "total_tokens": in + out},
	})
}

// IntoResponse is IntoChat for the Responses API.
func (r Reply) IntoResponse(body map[string]any) map[string]any {
	output := []any{}
	if r.Text != "" {
		content := []any{object{"type": "output_text", "text": r.Text}}
		output = append(output, object{"type": "message", "role": "assistant", "content": content})
	}
	for i, name := range r.Calls {
		call := object{"type": "function_call", "call_id": r.callID(i), "name": name, "arguments": cmp.Or(r.Arguments, "{}")}
		if r.FreeText {
			call = object{"type": "custom_tool_call", "call_id": r.callID(i), "name": name, "input": r.Arguments}
		}
		output = append(output, call)
	}
	body["output"] = output
	delete(body, "output_text")
	if r.CutOff {
		body["status"], body["incomplete_details"] = "incomplete", object{"reason": "max_output_tokens"}
	}
	return body
}

func messagesBody(request Request, reply Reply) object {
	in, out := tokens(request, reply)
	blocks, stop := []object{}, "end_turn"
	if reply.Text != "" {
		blocks = append(blocks, object{"type": "text", "text": reply.Text})
	}
	for i, name := range reply.Calls {
		input := json.RawMessage(cmp.Or(reply.Arguments, "{}"))
		blocks = append(blocks, object{"type": "tool_use", "id": reply.callID(i), "name": name, "input": input})
		stop = "tool_use"
	}
	if reply.CutOff {
		stop = "max_tokens"
	}
	return object{
		"id": "msg_" + strconv.Itoa(request.Results), "type": "message", "role": "assistant",
		"model": cmp.Or(reply.Served, request.Model), "content": blocks, "stop_reason": stop,
		"usage": object{"input_tokens": in, "output_tokens": out},
	}
}

func geminiBody(request Request, reply Reply) object {
	in, out := tokens(request, reply)
	parts, finish := []object{}, "STOP"
	if reply.Text != "" {
		parts = append(parts, object{"text": reply.Text})
	}
	for _, name := range reply.Calls {
		call := object{"name": name, "args": json.RawMessage(cmp.Or(reply.Arguments, "{}"))}
		parts = append(parts, object{"functionCall": call})
	}
	if reply.CutOff {
		finish = "MAX_TOKENS"
	}
	return object{
		"candidates":    []object{{"content": object{"role": "model", "parts": parts}, "finishReason": finish}},
		"modelVersion":  cmp.Or(reply.Served, request.Model),
		"usageMetadata": object{"promptTokenCount": in, "candidatesTokenCount": out, "totalTokenCount": in + out},
	}
}
