package observed

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// readChatLog takes a whole conversation, one call of a model with its reply, or one message.
func (f *logFile) readChatLog(record gjson.Result) bool {
	asked := unwrapped(first(record, "request.body", "request", "body", "params", "@this"))
	messages := first(asked, "messages", "input", "contents")
	reply := unwrapped(first(record, "response.body", "response", "result.message"))
	if !reply.IsObject() && (record.Get("choices").IsArray() || record.Get("output").IsArray()) {
		reply = record
	}
	switch {
	case record.Get("role").Exists(), record.Get("call_id").Exists():
		f.threadOf(record).add(record)
		return true
	case messages.Type == gjson.String && (reply.IsObject() || asked.Get("model").Exists()):
		messages = gjson.Parse(`{"role":"user","content":` + messages.Raw + `}`)
	case !messages.Get("#.role|0").Exists() && !messages.Get("#.call_id|0").Exists():
		return false
	}
	c := conversation{loads: f.toolLoads, source: f.running.source}
	tools, mode := offerIn(asked)
	observe := func(r *request) {
		if len(r.skills) == 0 {
			r.unoffered = f.missingFromTools(tools, record.Raw)
		}
		f.observe(r)
	}
	if !reply.IsObject() {
		// Beside a reply, earlier turns are only history: a program may have dropped their calls.
		c.done = observe
	}
	for _, message := range messages.Array() {
		c.add(message)
	}
	if reply.IsObject() {
		c.reply(reply)
	}
	r := c.current
	if r == nil {
		f.observe(&request{leftOut: NoText})
		return true
	}
	offersTools := (len(tools) > 0 || asked.Get("prompt.id").Exists()) && mode != "none"
	switch {
	case r.leftOut != "":
	case len(tools) == 1 && (mode == "required" || mode == "any"):
		r.leftOut = Forced
	case len(r.history) == 0 && first(asked, "previous_response_id", "conversation").String() != "":
		r.leftOut = NoHistory
	case len(r.skills) == 0 && reply.IsObject() && !offersTools:
		r.leftOut = NoTools
	}
	observe(r)
	return true
}

// threadOf returns the conversation of a message on its own line. A server's log has those of many people in turn.
func (f *logFile) threadOf(message gjson.Result) *conversation {
	const mostOpen = 10_000
	id := first(message, "conversation_id", "conversationId", "thread_id", "threadId", "chat_id", "chatId",
		"session_id", "sessionId", "user_id", "userId").String()
	if id == "" {
		return &f.running
	}
	if f.threads[id] == nil {
		if len(f.threads) >= mostOpen || f.threads == nil {
			f.endThreads()
		}
		f.threads[strings.Clone(id)] = &conversation{loads: f.toolLoads, done: f.observe}
	}
	f.threads[id].source = f.running.source
	return f.threads[id]
}

func (f *logFile) endThreads() {
	for _, id := range slices.Sorted(maps.Keys(f.threads)) {
		f.threads[id].end()
	}
	f.threads = map[string]*conversation{}
}
