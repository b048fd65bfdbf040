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
	message, finish := object{"role": "assistant", "content": reply.Text}, "stop"
	if len(reply.Calls) > 0 {
		calls := make([]object, len(reply.Calls))
		for i, name := range reply.Calls {
			calls[i] = object{"id": "call_" + strconv.Itoa(i), "type": "function", "function": object{"name": name, "arguments": cmp.Or(reply.Arguments, "{}")}}
		}
		message["tool_calls"], finish = calls, "tool_calls"
	}
	if reply.CutOff {
		finish = "length"
	}
	in, out := tokens(request, reply)
	return object{
		"object": "chat.completion", "model": cmp.Or(reply.Served, request.Model),
		"choices": []object{{"index": 0, "message": message, "finish_reason": finish}},
		"usage":   object{"prompt_tokens": in, "completion_tokens": out, "total_tokens": in + out},
	}
}

func responsesBody(request Request, reply Reply) object {
	output := []object{}
	if reply.Text != "" {
		output = append(output, object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": reply.Text}}})
	}
	for i, name := range reply.Calls {
		output = append(output, object{"type": "function_call", "call_id": "call_" + strconv.Itoa(i), "name": name, "arguments": cmp.Or(reply.Arguments, "{}")})
	}
	in, out := tokens(request, reply)
	body := object{
		"object": "response", "model": cmp.Or(reply.Served, request.Model), "status": "completed", "output": output,
		"usage": object{"input_tokens": in, "output_tokens": out, "total_tokens": in + out},
	}
	if reply.CutOff {
		body["status"], body["incomplete_details"] = "incomplete", object{"reason": "max_output_tokens"}
	}
	return body
}
