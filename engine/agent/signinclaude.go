package agent

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/transcript"
)

// startClaudeSignedIn keeps the flags of any routing trial, which leave out the user's settings, skills and servers.
func startClaudeSignedIn(trial hostTrial, getenv func(string) string) hostStart {
	start := startClaudeCode(trial)
	start.args = append(slices.DeleteFunc(start.args, func(arg string) bool { return arg == "--output-format=json" }),
		"--output-format=stream-json", "--verbose", "--include-partial-messages", "--no-chrome",
		// These may need no permission, and reach the user's other sessions or account.
		"--disallowedTools=SendMessage,ListAgents,RemoteTrigger,PushNotification,CronCreate")
	start.env = append(inherited(getenv, "HOME", "USERPROFILE", "CLAUDE_CONFIG_DIR"), "CLAUDE_CODE_MAX_RETRIES=0")
	return start
}

func readClaudeEvent(line []byte, events *Events) {
	event := gjson.ParseBytes(line)
	switch event.Get("type").Str {
	case "system":
		if event.Get("subtype").Str == "init" {
			events.Offered = []byte(event.Get("[skills,slash_commands]").Raw)
		}
	case "assistant":
		// It words a failure as a reply of its own making, and then gives it as the result.
		if message := event.Get("message"); message.Get("model").Str != "<synthetic>" {
			readClaudeMessage(message, events)
		}
	case "stream_event":
		readClaudeEnding(event.Get("event"), events)
	case "result":
		if events.finished, events.replying = true, false; event.Get("is_error").Bool() {
			events.failure = cmp.Or(event.Get("result").Str, event.Get("errors.0").Str, "it gave no reason")
		}
	}
}

// readClaudeMessage takes in a part of a reply. Each block comes as an event of its own.
func readClaudeMessage(message gjson.Result, events *Events) {
	if id := message.Get("id").Str; id != events.replyID || len(events.Conversation) == 0 {
		usage := message.Get("usage")
		read, written := int(usage.Get("cache_read_input_tokens").Int()), int(usage.Get("cache_creation_input_tokens").Int())
		events.replyID, events.replying, events.Served = id, true, message.Get("model").Str
		events.Conversation = append(events.Conversation, transcript.Turn{Role: model.Assistant, Tokens: model.Usage{
			Input: int(usage.Get("input_tokens").Int()) + read + written, CacheRead: read, CacheWrite: written,
			Output: int(usage.Get("output_tokens").Int()),
		}})
	}
	turn := &events.Conversation[len(events.Conversation)-1]
	for _, block := range message.Get("content").Array() {
		if turn.Text += block.Get("text").Str; block.Get("type").Str == "tool_use" {
			turn.Calls = append(turn.Calls, transcript.ToolCall{Name: block.Get("name").Str, Arguments: block.Get("input").Raw})
		}
	}
	if reason := message.Get("stop_reason").Str; reason != "" { // a reply that was not streamed
		endClaudeReply(reason, events)
	}
}

func readClaudeEnding(event gjson.Result, events *Events) {
	if event.Get("type").Str != "message_delta" {
		return
	}
	if events.replying {
		events.Conversation[len(events.Conversation)-1].Tokens.Output = int(event.Get("usage.output_tokens").Int())
	}
	endClaudeReply(event.Get("delta.stop_reason").Str, events)
}

func endClaudeReply(reason string, events *Events) {
	events.replying = false
	if slices.Contains([]string{"max_tokens", "refusal", "model_context_window_exceeded"}, reason) {
		events.failure = "the reply was cut off (" + reason + ")"
	}
}
