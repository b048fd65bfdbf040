package faults

import (
	"encoding/json"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

// completion is what a model said, in any API. Only its first call is read.
type completion = modelstub.Reply

// rewriteCompletion lets a model answer, and changes what it said. A streamed reply is left alone.
func (x *exchange) rewriteCompletion(change func(completion) completion) {
	answer := x.land()
	if answer == nil {
		return
	}
	data, _ := jsonvalue.Decode(answer.body)
	body, _ := data.(map[string]any)
	switch {
	case body["choices"] != nil:
		change(readChat(answer.body)).IntoChat(body)
	case body["output"] != nil:
		change(readResponse(answer.body)).IntoResponse(body)
	case body["stop_reason"] != nil:
		intoMessage(change(readMessage(answer.body)), body)
	case body["candidates"] != nil:
		intoCandidate(change(readCandidate(answer.body)), body)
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
		if said.Text = message.Content; len(message.ToolCalls) > 0 {
			call := message.ToolCalls[0].Function
			said.Calls, said.Arguments = []string{call.Name}, call.Arguments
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
		if item.Type == "function_call" && said.Calls == nil {
			said.Calls, said.Arguments = []string{item.Name}, item.Arguments
		} else if item.Type == "message" && len(item.Content) > 0 {
			said.Text += item.Content[0].Text
		}
	}
	return said
}
