package observed

import "github.com/tidwall/gjson"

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
		f.running.add(record)
		return true
	case messages.Type == gjson.String && (reply.IsObject() || asked.Get("model").Exists()):
		messages = gjson.Parse(`{"role":"user","content":` + messages.Raw + `}`)
	case !messages.Get("#.role|0").Exists() && !messages.Get("#.call_id|0").Exists():
		return false
	}
	c := conversation{loads: f.toolLoads, source: f.running.source}
	if !reply.IsObject() {
		// Beside a reply, earlier turns are only history: a program may have dropped their calls.
		c.done = f.observe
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
	offersTools := first(asked, "tools.0", "functions.0", "input.#.tools|0", "prompt.id").Exists()
	if r.leftOut == "" && len(r.skills) == 0 && reply.IsObject() && asked.Get("model").Exists() && !offersTools {
		r.leftOut = NoTools
	}
	f.observe(r)
	return true
}
