package observed

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/transcript"
)

// readTelemetry takes an OTLP export of spans or logs, or one span or log record as an SDK prints it.
func (f *logFile) readTelemetry(record gjson.Result) bool {
	all := first(record, "resourceSpans.#.scopeSpans.#.spans", "resourceLogs.#.scopeLogs.#.logRecords",
		"resource_spans.#.scope_spans.#.spans", "batches.#.scopeSpans.#.spans")
	if !all.Exists() {
		if !record.Get("attributes").Exists() || traceID(record) == "" {
			return false
		}
		f.readSignal(record)
	}
	for _, resource := range all.Array() {
		for _, scope := range resource.Array() {
			for _, signal := range scope.Array() {
				f.readSignal(signal)
			}
		}
	}
	return true
}

func traceID(signal gjson.Result) string {
	return first(signal, "traceId", "context.trace_id", "trace_id").Str
}

// readSignal takes a span or a log record.
func (f *logFile) readSignal(signal gjson.Result) {
	if !strings.Contains(signal.Raw, `"gen_ai.`) {
		return
	}
	span := first(signal, "spanId", "context.span_id", "span_id").Str
	s, a := f.traces.step(traceID(signal), span), attributesOf(signal)
	s.source = f.running.source
	s.start = cmp.Or(s.start, strings.Clone(first(signal,
		"startTimeUnixNano", "start_time", "start_time_unix_nano", "timeUnixNano", "timestamp").String()))
	if a["gen_ai.operation.name"].Str == "execute_tool" {
		s.isTool, s.current = true, &request{}
		call := transcript.ToolCall{Name: a["gen_ai.tool.name"].Str, Arguments: a["gen_ai.tool.call.arguments"].String()}
		s.act("", transcript.Turn{Calls: []transcript.ToolCall{call}}, true)
		return
	}
	name := cmp.Or(first(signal, "eventName", "event_name").Str, a["event.name"].Str)
	s.readEvent(name, a, plainValue(signal.Get("body")))
	for _, event := range signal.Get("events").Array() {
		s.readEvent(event.Get("name").Str, attributesOf(event), gjson.Result{})
	}
	if s.current != nil && len(s.current.skills) == 0 {
		s.current.unoffered = cmp.Or(s.current.unoffered, f.missingFromTools(a.toolNames(), signal.Raw))
	}
	status := first(signal, "status.code", "status.status_code").String()
	if s.current != nil && (status == "2" || strings.HasSuffix(status, "ERROR")) {
		s.current.answer = ""
	}
}

// readEvent takes messages in each form that the conventions have had.
func (c *conversation) readEvent(name string, a attributes, body gjson.Result) {
	if body = unwrapped(body); !body.IsObject() {
		body = unwrapped(a["gen_ai.event.content"])
	}
	if !body.IsObject() && strings.HasPrefix(name, "gen_ai.") {
		body = objectOf(attributes{
			"content": a["content"], "tool_calls": unwrapped(a["tool_calls"]), "message": unwrapped(a["message"]),
		})
	}
	switch name {
	case "gen_ai.user.message":
		c.user(body)
	case "gen_ai.assistant.message":
		c.reply(body)
	case "gen_ai.choice":
		c.reply(gjson.Parse(`{"choices":[` + body.Raw + `]}`))
	}
	for _, message := range a.messages("gen_ai.input.messages", "gen_ai.prompt") {
		c.add(message)
	}
	for _, reply := range a.messages("gen_ai.output.messages", "gen_ai.completion") {
		c.reply(reply)
	}
}

type attributes map[string]gjson.Result

func attributesOf(signal gjson.Result) attributes {
	a := attributes{}
	signal.Get("attributes").ForEach(func(key, value gjson.Result) bool {
		if key.Type == gjson.String {
			a[key.Str] = value
		} else {
			a[value.Get("key").Str] = plainValue(value.Get("value"))
		}
		return true
	})
	return a
}

// plainValue takes off the types that OTLP wraps every value in.
func plainValue(value gjson.Result) gjson.Result {
	if scalar := first(value, "stringValue", "string_value", "intValue", "boolValue", "doubleValue"); scalar.Exists() {
		return scalar
	} else if list := value.Get("arrayValue"); list.Exists() {
		var items []string
		for _, item := range list.Get("values").Array() {
			items = append(items, cmp.Or(plainValue(item).Raw, "null"))
		}
		return gjson.Parse("[" + strings.Join(items, ",") + "]")
	} else if pairs := value.Get("kvlistValue"); pairs.Exists() {
		fields := attributes{}
		for _, pair := range pairs.Get("values").Array() {
			fields[pair.Get("key").Str] = plainValue(pair.Get("value"))
		}
		return objectOf(fields)
	}
	return value
}

func objectOf(fields attributes) gjson.Result {
	var members []string
	for key, value := range fields {
		if quoted, _ := json.Marshal(key); value.Raw != "" { // text always encodes
			members = append(members, string(quoted)+":"+value.Raw)
		}
	}
	return gjson.Parse("{" + strings.Join(members, ",") + "}")
}

// messages reads a list under the current key, or under the older one, whole or as in gen_ai.prompt.0.content.
func (a attributes) messages(current, older string) (all []gjson.Result) {
	for _, key := range []string{current, older} {
		if list := unwrapped(a[key]); list.IsArray() {
			return list.Array()
		}
	}
	for i := 0; ; i++ {
		at := older + "." + strconv.Itoa(i) + "."
		var calls []string
		for j := 0; a[at+"tool_calls."+strconv.Itoa(j)+".name"].Exists(); j++ {
			call := at + "tool_calls." + strconv.Itoa(j)
			function := objectOf(attributes{"name": a[call+".name"], "arguments": a[call+".arguments"]})
			calls = append(calls, `{"function":`+function.Raw+`}`)
		}
		role, content := a[at+"role"], a[at+"content"]
		if !role.Exists() && !content.Exists() && len(calls) == 0 {
			return all
		}
		if parts := unwrapped(content); parts.Get("0.type").Exists() {
			content = parts
		}
		fields := attributes{"role": role, "content": content, "finish_reason": a[at+"finish_reason"]}
		if len(calls) > 0 && role.Str != model.User {
			fields["tool_calls"] = gjson.Parse("[" + strings.Join(calls, ",") + "]")
		}
		all = append(all, objectOf(fields))
	}
}
