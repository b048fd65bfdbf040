package observed

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/engine/gateway"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/internal/lazy"
)

const injectedTags = `system[-_]reminder|environment_context|session_context|user_instructions|current_datetime|` +
	`ide_[a-z_]+|local-command-[a-z]+|bash-(?:input|stdout|stderr)|task-notification|user-prompt-submit-hook|` +
	`turn_aborted|user_shell_command|subagent_notification|skill-context|skill|hook_context`

var (
	// Hosts put these into the user's messages. They are no part of what a person asked.
	injectedBlock = lazy.Regexp(`(?s)<(?:` + injectedTags + `)(?: [^>]*)?>.*?</(?:` + injectedTags + `)>`)
	injectedPart  = lazy.Regexp(`^(?:# AGENTS\.md instructions|Base directory for this skill:|` +
		`\[Request interrupted|This session is being continued from|(?:System: )?Please continue\.$)`)
	interruption = lazy.Regexp(`^(?:\[Request interrupted|<turn_aborted>)`)
	// printedCall is a call as one instrumentation of the OpenAI Agents SDK gives it: as Python prints it.
	printedCall = lazy.Regexp(`^Response\w*ToolCall\(.*\bname='([^']+)'`)
)

// userText returns what a person wrote. It is empty for a message that carries a tool's result.
func userText(message gjson.Result) (text string, hasAttachment bool) {
	var texts []string
	for _, part := range first(message, "parts", "content").Array() {
		kind, said := part.Get("type").Str, part.Str
		switch {
		case part.Type == gjson.String:
		case strings.HasPrefix(kind, "tool_"), part.Get("functionResponse").Exists():
			return "", false
		case kind == "" && !first(part, "inlineData", "fileData", "image", "document").Exists(), strings.HasSuffix(kind, "text"):
			said = first(part, "text", "content").Str
		default:
			hasAttachment = true
		}
		if strings.Contains(said, "--- Content from referenced files ---") { // Gemini CLI's answer to @file
			return strings.Join(texts, "\n"), true
		}
		if strings.Contains(said, "</") {
			said = injectedBlock().ReplaceAllString(said, "")
		}
		if said = strings.TrimSpace(said); said != "" && !injectedPart().MatchString(said) {
			texts = append(texts, said)
		}
	}
	return strings.Join(texts, "\n"), hasAttachment
}

// showsTool reports whether a message holds a call or its result, in any maker's shape.
func showsTool(message gjson.Result) bool {
	role := message.Get("role").Str
	return role == "tool" || role == "function" || message.Get("call_id").Exists() ||
		slices.ContainsFunc(first(message, "parts", "content").Array(), func(part gjson.Result) bool {
			return part.IsObject() && (strings.Contains(part.Get("type").Str, "tool") || part.Get("toolUse").Exists())
		})
}

// replyOf reads a model's message. The gateway knows the makers' shapes; OpenTelemetry has its own, with parts.
func replyOf(message gjson.Result) (turn transcript.Turn, whole bool) {
	parts := message.Get("parts")
	if !parts.IsArray() {
		turn, whole = gateway.ReadLogged(message)
	} else {
		whole = true
	}
	for _, part := range parts.Array() {
		text := first(part, "content", "text").Str
		if call := part.Get("functionCall"); call.Exists() {
			turn.Calls = append(turn.Calls, callOf(call))
		} else if kind := cmp.Or(part.Get("type").Str, "text"); kind == "tool_call" {
			turn.Calls = append(turn.Calls, callOf(part))
		} else if printed := printedCall().FindStringSubmatch(text); printed != nil {
			turn.Calls = append(turn.Calls, transcript.ToolCall{Name: printed[1]})
		} else if kind == "text" {
			turn.Text += text
		}
	}
	reason := first(message, "finish_reason", "stop_reason").Str
	return turn, whole && !slices.Contains([]string{"length", "error", "content_filter", "pause_turn"}, reason)
}

func callOf(call gjson.Result) transcript.ToolCall {
	return transcript.ToolCall{Name: call.Get("name").Str, Arguments: first(call, "arguments", "args").String()}
}
