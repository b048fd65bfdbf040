package gateway

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/http"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/secret"
)

// relayEvents passes on each line as it comes. An event is read before its end goes out,
// so the conversation has it by the time that the agent acts on it.
func (c *call) relayEvents(stream io.Reader, key *secret.Masker) error {
	lines, out := bufio.NewReader(io.LimitReader(stream, mostBytes)), http.NewResponseController(c.w)
	var data []byte
	for {
		line, err := lines.ReadBytes('\n')
		line = key.Bytes(line)
		if more, isData := bytes.CutPrefix(line, []byte("data:")); isData {
			data = append(data, more...)
		}
		if len(data) > 0 && (err != nil || len(bytes.TrimSpace(line)) == 0) {
			c.take(data)
			data = nil
		}
		_, _ = c.w.Write(line) // if the agent has gone, the request's context says so
		if waiting, _ := lines.Peek(lines.Buffered()); bytes.IndexByte(waiting, '\n') < 0 {
			_ = out.Flush()
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// take reads a whole reply, or one event.
func (c *call) take(data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch parsed := gjson.ParseBytes(data); {
	case string(bytes.TrimSpace(data)) == "[DONE]":
		c.reply.finished = c.reply.finished || len(c.reply.Calls) > 0 // a proxy also ends a broken stream so
	case jsonvalue.CheckSyntax(data) != nil:
	case parsed.Get("error").Type != gjson.Null, parsed.Get("type").Str == "error":
		c.reply.failure = data
	default:
		c.format.read(c.reply, parsed)
	}
}

// forget drops what was read of a failed attempt.
func (c *call) forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	*c.reply = reply{
		Turn: transcript.Turn{Role: model.Assistant, Aside: c.reply.Aside}, request: c.reply.request,
		question: c.reply.question,
	}
}

// takeWhole reads a body, and reports whether it is a model's reply.
func (c *call) takeWhole(body []byte) bool {
	c.take(body)
	return c.reply.failure == nil && c.reply.finished
}

// takeLostCall reports whether an error says that the model's call could not be parsed. That is the model's
// mistake, so it is scored, and the conversation ends: asking until a call parses would hide it.
func (c *call) takeLostCall(failure *model.Failure) bool {
	if !failure.CallLost {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.reply.Calls, c.reply.cutOff, c.reply.meantCall, c.reply.finished, c.result.Ended = nil, "", true, true, true
	return true
}
