package modelstub

import (
	"cmp"
	"strconv"
)

type object = map[string]any

// The stub counts a token for every four bytes.
func tokens(request Request, reply Reply) (in, out int) {
	return len(request.Body) / 4, len(reply.Text)/4 + 10*len(reply.Calls)
}

func chatBody(request Request, reply Reply) object {
	in, out := tokens(request, reply)
	return reply.IntoChat(object{
		"object": "chat.completion", "model": cmp.Or(reply.Served, request.Model),
		"usage": object{"prompt_tokens": in, "completion_tokens": out, "total_tokens": in + out},
	})
}

// IntoChat puts the reply into the body of a chat completion, in place of what the model said there.
func (r Reply) IntoChat(body map[string]any) map[string]any {
	message, finish := object{"role": "assistant", "content": r.Text}, "stop"
	var calls []any
	for i, name := range r.Calls {
		function := object{"name": name, "arguments": cmp.Or(r.Arguments, "{}")}
		calls = append(calls, object{"id": "call_" + strconv.Itoa(i), "type": "function", "function": function})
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
		"object": "response", "model": cmp.Or(reply.Served, request.Model), "status": "completed",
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
		id, arguments := "call_"+strconv.Itoa(i), cmp.Or(r.Arguments, "{}")
		output = append(output, object{"type": "function_call", "call_id": id, "name": name, "arguments": arguments})
	}
	body["output"] = output
	delete(body, "output_text")
	if r.CutOff {
		body["status"], body["incomplete_details"] = "incomplete", object{"reason": "max_output_tokens"}
	}
	return body
}
