package observed

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/engine/transcript"
)

// hostFormat is how one host saves a conversation. Most of its records are bookkeeping.
type hostFormat struct {
	recognises func(record gjson.Result) bool
	read       func(c *conversation, record gjson.Result)
}

func hostFormats() []hostFormat {
	typeIs := func(kind string) func(gjson.Result) bool {
		return func(record gjson.Result) bool { return record.Get("type").Str == kind }
	}
	has := func(key string) func(gjson.Result) bool {
		return func(record gjson.Result) bool { return record.Get(key).Exists() }
	}
	return []hostFormat{
		{has("isSidechain"), readClaudeCode},
		{typeIs("session_meta"), readCodex},
		{has("projectHash"), readGeminiCLI},
		{typeIs("session.start"), readCopilot},
		{has("info.projectID"), readOpenCode},
	}
}

func readClaudeCode(c *conversation, record gjson.Result) {
	switch kind := record.Get("type").Str; {
	case record.Get("isSidechain").Bool(): // a subagent's, whose requests a model wrote
	case record.Get("attachment.type").Str == "queued_command": // typed while the agent was at work
		c.prompted()
	case record.Get("attachment.type").Str == "skill_listing":
		c.list(record.Get("attachment.content").Str)
	case kind != "user" && kind != "assistant":
	case record.Get("isMeta").Bool(), record.Get("isCompactSummary").Bool():
		c.notAsked(record.Get("message"))
	case !record.Get("isApiErrorMessage").Bool() && record.Get("message.model").Str != "<synthetic>":
		c.add(record.Get("message"))
	}
}

func readCodex(c *conversation, record gjson.Result) {
	switch payload := record.Get("payload"); record.Get("type").Str {
	case "session_meta":
		if payload.Get("source.subagent").Exists() {
			c.done = nil
		}
	case "response_item":
		const origins = "internal_chat_message_metadata_passthrough.content_item_metadata.#.provenance.type"
		byHost := payload.Get(origins+"|0").Str == "harness" && !payload.Get(origins+`|#(=="user")`).Exists()
		switch list := payload.Get(`content.#(text%"<skills_instructions>*").text`); {
		case list.Exists():
			c.list(list.Str)
		case payload.Get("role").Str != "user" || !byHost:
			c.add(payload)
		case len(c.loads.Invoked([]byte(payload.Raw))) > 0:
			c.invoked()
		default:
			c.notAsked(payload)
		}
	}
}

func readGeminiCLI(c *conversation, record gjson.Result) {
	switch record.Get("type").Str {
	case "user":
		if shown := record.Get("displayContent"); strings.HasPrefix(shown.Get("0.text").Str, "/") {
			record = objectOf(attributes{"content": shown}) // the content is what a command expanded to
		}
		c.user(record)
	case "gemini":
		c.act(record.Get("id").Str, turnOf(record, "toolCalls"), true)
	case "":
		if record.Get("kind").Str == "subagent" {
			c.done = nil
		}
		for _, message := range record.Get("messages").Array() { // earlier versions save one object
			readGeminiCLI(c, message)
		}
	}
}

func readCopilot(c *conversation, record gjson.Result) {
	switch kind, data := record.Get("type").Str, record.Get("data"); {
	case record.Get("agentId").Str != "", data.Get("parentToolCallId").Str != "": // a subagent's
	case kind == "user.message" && data.Get("delivery").Str == "steering": // typed while the agent was at work
		c.prompted()
	case kind == "user.message" && (cmp.Or(data.Get("source").Str, "user") != "user" ||
		data.Get("isAutopilotContinuation").Bool()):
		c.notAsked(data)
	case kind == "user.message":
		if c.user(data); c.current != nil && data.Get("attachments.0").Exists() {
			c.current.leftOut = Attachment
		}
	case kind == "system.message":
		if _, list, found := strings.Cut(data.Get("content").Str, "<available_skills>"); found {
			list, _, _ = strings.Cut(list, "</available_skills>")
			c.list(list)
		}
	case kind == "assistant.message":
		c.act(data.Get("apiCallId").Str, turnOf(data, "toolRequests"), true)
	case kind == "skill.invoked" && data.Get("trigger").Str == "user-invoked":
		c.invoked()
	}
}

// readOpenCode takes what `opencode export` prints, which is a whole conversation.
func readOpenCode(file *conversation, record gjson.Result) {
	if record.Get("info.parentID").Exists() { // a subagent's
		return
	}
	c := conversation{loads: file.loads, source: file.source, done: file.done}
	for _, message := range record.Get("messages").Array() {
		info := message.Get("info")
		if info.Get("role").Str == "user" {
			readOpenCodeRequest(&c, message.Get("parts"))
		} else if !info.Get("summary").Bool() {
			var turn transcript.Turn
			for _, part := range message.Get("parts").Array() {
				if kind := part.Get("type").Str; kind == "text" {
					turn.Text += part.Get("text").Str
				} else if kind == "tool" {
					call := transcript.ToolCall{Name: part.Get("tool").Str, Arguments: part.Get("state.input").Raw}
					turn.Calls = append(turn.Calls, call)
				}
			}
			c.act(info.Get("id").Str, turn, info.Get("finish").Str == "stop" && !info.Get("error").Exists())
		}
	}
	c.end()
}

func readOpenCodeRequest(c *conversation, parts gjson.Result) {
	var typed []string
	for _, part := range parts.Array() {
		if !part.Get("synthetic").Bool() && !part.Get("ignored").Bool() && part.Get("type").Str != "compaction" {
			typed = append(typed, part.Raw)
		}
	}
	c.user(gjson.Parse(`{"parts":[` + strings.Join(typed, ",") + `]}`))
	// /NAME is saved as the skill's body, with these words after it.
	if strings.Contains(parts.Raw, "Base directory for this skill: ") {
		c.invoked()
	}
}

func turnOf(message gjson.Result, callsKey string) transcript.Turn {
	turn := transcript.Turn{Text: first(message, "content.0.text", "content").Str}
	for _, call := range message.Get(callsKey).Array() {
		turn.Calls = append(turn.Calls, callOf(call))
	}
	return turn
}
