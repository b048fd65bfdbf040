package modelstub

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"
)

// format is one API. Its events give a whole body as a stream.
type format struct {
	body   func(Request, Reply) object
	events func(body object) []object
}

func formatOf(path string) (f format, known bool) {
	switch {
	case strings.HasSuffix(path, "/chat/completions"):
		return format{chatBody, chatEvents}, true
	case strings.HasSuffix(path, "/responses"):
		return format{responsesBody, responsesEvents}, true
	case strings.HasSuffix(path, "/messages"):
		return format{messagesBody, messagesEvents}, true
	case strings.HasSuffix(path, ":generateContent"), strings.HasSuffix(path, ":streamGenerateContent"):
		return format{geminiBody, func(body object) []object { return []object{body} }}, true
	default:
		return format{}, false
	}
}

// writeEvents writes a nil event as [DONE].
func writeEvents(w http.ResponseWriter, events []object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		data := []byte("[DONE]")
		if event != nil {
			data, _ = json.Marshal(event) // arguments that are not JSON make an empty event
		}
		if kind, named := event["type"]; named {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		fmt.Fprintf(w, "data: %s\n\n", data)
	}
}

func with(base, changes object) object {
	changed := maps.Clone(base)
	maps.Copy(changed, changes)
	return changed
}

func chatEvents(body object) []object {
	choice := body["choices"].([]any)[0].(object)
	message := choice["message"].(object)
	calls, _ := message["tool_calls"].([]any)
	for i, call := range calls {
		call.(object)["index"] = i
	}
	chunk := with(body, object{"object": "chat.completion.chunk", "created": 1})
	last := object{"index": 0, "delta": object{}, "finish_reason": choice["finish_reason"]}
	return []object{
		with(chunk, object{"choices": []object{{"index": 0, "delta": message}}, "usage": nil}),
		with(chunk, object{"choices": []object{last}}),
		nil,
	}
}

func responsesEvents(body object) []object {
	begun := with(body, object{"status": "in_progress", "output": []any{}, "usage": nil})
	events := []object{{"type": "response.created", "response": begun}}
	for i, item := range body["output"].([]any) {
		added := object{"type": "response.output_item.added", "output_index": i, "item": item}
		events = append(events, added)
		if parts, isText := item.(object)["content"].([]any); isText { // some clients read text only from its deltas
			item.(object)["id"] = "msg_stub"
			added["item"] = with(item.(object), object{"content": []any{}})
			part, place := parts[0].(object), object{"item_id": "msg_stub", "output_index": i, "content_index": 0}
			events = append(events,
				with(place, object{"type": "response.content_part.added", "part": with(part, object{"text": ""})}),
				with(place, object{"type": "response.output_text.delta", "delta": part["text"]}))
		}
		events = append(events, object{"type": "response.output_item.done", "output_index": i, "item": item})
	}
	return append(events, object{"type": fmt.Sprint("response.", body["status"]), "response": body})
}

func messagesEvents(body object) []object {
	events := []object{{"type": "message_start", "message": with(body, object{"content": []any{}, "stop_reason": nil})}}
	for i, block := range body["content"].([]object) {
		empty, delta := object{"text": ""}, object{"type": "text_delta", "text": block["text"]}
		if input, isCall := block["input"].(json.RawMessage); isCall {
			empty, delta = object{"input": object{}}, object{"type": "input_json_delta", "partial_json": string(input)}
		}
		events = append(events,
			object{"type": "content_block_start", "index": i, "content_block": with(block, empty)},
			object{"type": "content_block_delta", "index": i, "delta": delta},
			object{"type": "content_block_stop", "index": i})
	}
	return append(events,
		object{"type": "message_delta", "delta": object{"stop_reason": body["stop_reason"]}, "usage": body["usage"]},
		object{"type": "message_stop"})
}
