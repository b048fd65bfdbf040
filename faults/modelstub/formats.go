package modelstub

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/tidwall/gjson"
)

// format is one API.
type format struct {
	envelope func(Request, Reply) object // a body with all but what the model said
	into     func(Reply, object) object  // puts that into a body
	events   func(body object) []object  // gives a whole body as a stream
	read     func(r *reading, bodyOrEvent gjson.Result)

	failure      func(Failure) object
	failureEvent func(failure object) object // nil if a stream carries the failure as it is
	busy         int                         // the status of an overloaded server, if it is not 503
}

func formatOf(path string) (f format, known bool) {
	switch {
	case strings.HasSuffix(path, "/chat/completions"):
		return format{
			envelope: chatEnvelope, into: Reply.intoChat, events: chatEvents, read: readChat, failure: openAIFailure,
		}, true
	case strings.HasSuffix(path, "/responses"):
		return format{
			envelope: responsesEnvelope, into: Reply.intoResponse, events: responsesEvents, read: readResponses,
			failure: openAIFailure, failureEvent: responseFailed,
		}, true
	case strings.HasSuffix(path, "/messages"):
		return format{
			envelope: messagesEnvelope, into: Reply.intoMessage, events: messagesEvents, read: readMessages,
			failure: messagesFailure, busy: anthropicOverloaded,
		}, true
	case strings.HasSuffix(path, ":generateContent"), strings.HasSuffix(path, ":streamGenerateContent"):
		return format{
			envelope: geminiEnvelope, into: Reply.intoCandidate, events: geminiEvents, read: readGemini,
			failure: geminiFailure,
		}, true
	default:
		return format{}, false
	}
}

// streamOf writes a nil event as [DONE].
func streamOf(events []object) (stream []byte) {
	for _, event := range events {
		data := []byte("[DONE]")
		if event != nil {
			data, _ = json.Marshal(event) // it holds only JSON
		}
		if kind, named := event["type"]; named {
			stream = fmt.Appendf(stream, "event: %s\n", kind)
		}
		stream = fmt.Appendf(stream, "data: %s\n\n", data)
	}
	return stream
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
			added["item"] = with(item.(object), object{"content": []any{}})
			part, place := parts[0].(object), object{"item_id": "msg_stub", "output_index": i, "content_index": 0}
			events = append(events,
				with(place, object{"type": "response.content_part.added", "part": with(part, object{"text": ""})}),
				with(place, object{"type": "response.output_text.delta", "delta": part["text"]}))
		}
		events = append(events, object{"type": "response.output_item.done", "output_index": i, "item": item})
	}
	events = append(events, object{"type": fmt.Sprint("response.", body["status"]), "response": body})
	for i, event := range events {
		event["sequence_number"] = i
	}
	return events
}

func messagesEvents(body object) []object {
	events := []object{{"type": "message_start", "message": with(body, object{"content": []any{}, "stop_reason": nil})}}
	for i, block := range body["content"].([]object) {
		empty, delta := object{"text": ""}, object{"type": "text_delta", "text": block["text"]}
		if input, isCall := block["input"]; isCall {
			empty = object{"input": object{}}
			delta = object{"type": "input_json_delta", "partial_json": fmt.Sprintf("%s", input)}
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

// geminiEvents gives the reason for finishing in an event of its own, so that a stream can be cut before it.
func geminiEvents(body object) []object {
	candidate := body["candidates"].([]object)[0]
	said := object{"candidates": []object{{"content": candidate["content"]}}, "modelVersion": body["modelVersion"]}
	last := with(candidate, object{"content": object{"role": "model", "parts": []object{{"text": ""}}}})
	return []object{said, with(body, object{"candidates": []object{last}})}
}
