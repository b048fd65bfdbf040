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

func chatEnvelope(request Request, reply Reply) object {
	in, out := tokens(request, reply)
	return object{
		"id": "chatcmpl_stub", "object": "chat.completion", "created": 1, "model": cmp.Or(reply.Served, request.Model),
		"usage": object{"prompt_tokens": in, "completion_tokens": out, "total_tokens": in + out},
	}
}

// intoChat puts the reply into the body of a chat completion, in place of what the model said there.
func (r Reply) intoChat(body map[string]any) map[string]any {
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

func responsesEnvelope(request Request, reply Reply) object {
	in, out := tokens(request, reply)
	return object{
		"id": "resp_stub", "object": "response", "model": cmp.Or(reply.Served, request.Model), "status": "completed",
		"created_at": 1,
		"usage":      object{"input_tokens": in, "output_tokens": out, "total_tokens": in + out},
	}
}

// intoResponse is intoChat for the Responses API.
func (r Reply) intoResponse(body map[string]any) map[string]any {
	output := []any{}
	if r.Text != "" {
		content := []any{object{"type": "output_text", "text": r.Text, "annotations": []any{}}}
		output = append(output, object{
			"type": "message", "id": "msg_stub", "role": "assistant", "status": "completed", "content": content,
		})
	}
	for i, name := range r.Calls {
		call := object{"type": "function_call", "call_id": r.callID(i), "name": name, "arguments": cmp.Or(r.Arguments, "{}")}
		if r.FreeText {
			call = object{"type": "custom_tool_call", "call_id": r.callID(i), "name": name, "input": r.Arguments}
		}
		if call["id"], call["status"] = "item_"+r.callID(i), "completed"; r.Namespace != "" {
			call["namespace"] = r.Namespace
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

func messagesEnvelope(request Request, reply Reply) object {
	in, out := tokens(request, reply)
	return object{
		"id": "msg_" + strconv.Itoa(request.Results), "type": "message", "role": "assistant",
		"model": cmp.Or(reply.Served, request.Model), "usage": object{"input_tokens": in, "output_tokens": out},
	}
}

// intoMessage gives broken arguments as a string, since this API holds them as JSON and not as text.
func (r Reply) intoMessage(body object) object {
	blocks, stop := []object{}, "end_turn"
	if r.Text != "" {
		blocks = append(blocks, object{"type": "text", "text": r.Text})
	}
	var input any = r.Arguments
	if arguments, valid := r.arguments(); valid {
		input = arguments
	}
	for i, name := range r.Calls {
		blocks = append(blocks, object{"type": "tool_use", "id": r.callID(i), "name": name, "input": input})
		stop = "tool_use"
	}
	if r.CutOff {
		stop = "max_tokens"
	}
	body["content"], body["stop_reason"] = blocks, stop
	return body
}

func (r Reply) arguments() (arguments json.RawMessage, valid bool) {
	arguments = json.RawMessage(cmp.Or(r.Arguments, "{}"))
	return arguments, json.Valid(arguments)
}

func geminiEnvelope(request Request, reply Reply) object {
	in, out := tokens(request, reply)
	return object{
		"modelVersion":  cmp.Or(reply.Served, request.Model),
		"usageMetadata": object{"promptTokenCount": in, "candidatesTokenCount": out, "totalTokenCount": in + out},
	}
}

// intoCandidate reports a call with broken arguments and leaves it out, as Gemini does.
func (r Reply) intoCandidate(body object) object {
	parts, finish := []object{}, "STOP"
	if r.Text != "" {
		parts = append(parts, object{"text": r.Text})
	}
	switch arguments, valid := r.arguments(); {
	case r.CutOff:
		finish = "MAX_TOKENS"
	case !valid:
		finish = "MALFORMED_FUNCTION_CALL"
	default:
		for _, name := range r.Calls {
			parts = append(parts, object{"functionCall": object{"name": name, "args": arguments}})
		}
	}
	body["candidates"] = []object{{"content": object{"role": "model", "parts": parts}, "finishReason": finish}}
	return body
}
