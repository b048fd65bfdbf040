package openai

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// readChat picks the few fields that are used out of a chat completion. Decoding it whole took an eighth
// of a run's CPU, and refused the types in which servers differ.
func readChat(body []byte) (model.Reply, error) {
	if err := jsonvalue.CheckSyntax(body); err != nil {
		return model.Reply{}, err
	}
	var reply model.Reply
	var choice gjson.Result
	var read chatReader
	for key, value := range gjson.ParseBytes(body).ForEach {
		switch key.Str {
		case "model":
			reply.Served = read.text(value)
		case "usage":
			reply.Usage = chatUsage(value)
		case "choices":
			for _, choice = range read.list(value).ForEach {
				break
			}
		}
	}
	if !choice.IsObject() {
		return reply, errNoAnswer
	}
	read.choice(choice)
	if read.mistyped != nil {
		return reply, read.mistyped
	}
	reply.Text, reply.Calls = read.content+read.refusal, read.calls
	if len(reply.Calls) == 0 && read.olderCall.Name != "" {
		reply.Calls = []model.Call{read.olderCall}
	}
	noCall := len(reply.Calls) == 0
	meantCall, cutOff := ReadFinish(read.finish)
	switch {
	case meantCall, noCall && read.brokenUpstream:
		reply.CallLost = noCall
	case cutOff:
		return reply, model.CutOff(strings.ToLower(read.finish))
	case noCall && strings.TrimSpace(reply.Text) == "":
		reply.CallLost = model.HoldsCall(read.reasoning, nil) // a model that does not close its reasoning leaves its call there
	}
	if read.failedMidway && !reply.CallLost {
		return reply, model.CutOff("the endpoint reports an error")
	}
	return reply, nil
}

// chatReader gathers one choice. A field of the wrong type is an error, since an empty one would count as "no skill".
type chatReader struct {
	finish, content, refusal, reasoning string
	calls                               []model.Call
	olderCall                           model.Call
	brokenUpstream, failedMidway        bool
	mistyped                            error
}

func (r *chatReader) choice(choice gjson.Result) {
	for key, value := range choice.ForEach {
		switch key.Str {
		case "finish_reason":
			r.finish = r.text(value)
		case "native_finish_reason": // Gemini's own, from OpenRouter, which calls it an error
			r.brokenUpstream = value.Str == "MALFORMED_FUNCTION_CALL"
		case "error": // from a gateway whose upstream failed after some text, whatever finish reason it gives
			r.failedMidway = value.Type != gjson.Null
		case "message":
			r.message(r.object(value))
		}
	}
}

func (r *chatReader) message(message gjson.Result) {
	for key, value := range message.ForEach {
		switch key.Str {
		case "content":
			if !value.IsArray() {
				r.content = r.text(value)
				continue
			}
			for _, part := range value.ForEach {
				r.content += r.text(r.object(part).Get("text"))
			}
		case "refusal":
			r.refusal = r.text(value)
		case "reasoning", "reasoning_content":
			r.reasoning += value.Str
		case "function_call":
			r.olderCall = r.function(value)
		case "tool_calls":
			for _, written := range r.list(value).ForEach {
				call := r.function(r.object(written).Get("function"))
				call.ID = textOrJSON(written.Get("id"))
				r.calls = append(r.calls, call)
			}
		}
	}
}

func (r *chatReader) function(function gjson.Result) model.Call {
	function = r.object(function)
	return model.Call{Name: r.text(function.Get("name")), Arguments: textOrJSON(function.Get("arguments"))}
}

// text returns a copy, so that a kept name does not keep the whole reply.
func (r *chatReader) text(value gjson.Result) string {
	return strings.Clone(r.only(value.Type == gjson.String, value, "text").Str)
}

func (r *chatReader) list(value gjson.Result) gjson.Result {
	return r.only(value.IsArray(), value, "a list")
}

func (r *chatReader) object(value gjson.Result) gjson.Result {
	return r.only(value.IsObject(), value, "an object")
}

// only returns a value that fits, and nothing for one that is null, absent or mistyped.
func (r *chatReader) only(fits bool, value gjson.Result, wanted string) gjson.Result {
	if fits {
		return value
	}
	if value.Type != gjson.Null && r.mistyped == nil {
		r.mistyped = fmt.Errorf("the reply holds %.40s where %s belongs", value.Raw, wanted)
	}
	return gjson.Result{}
}

// textOrJSON reads arguments that some servers send as an object, and ids that they send as a number.
func textOrJSON(value gjson.Result) string {
	return strings.Clone(value.String())
}
