package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/skilldrill/skilldrill/engine/failure"
)

const eventStream = "text/event-stream"

// relay replaces a reply's body with a stream of only its sound messages. The events carry no ids,
// so the SDK never tries to resume: a stream that ends early fails its own request and no other.
func relay(reply *http.Response, r relayer, release func()) {
	body, streams := reply.Body, strings.HasPrefix(strings.ToLower(reply.Header.Get("Content-Type")), eventStream)
	reader, writer := io.Pipe()
	reply.Body, r.to, r.from = reader, writer, &io.LimitedReader{R: body, N: largestReply + 1}
	reply.Header.Set("Content-Type", eventStream)
	go func() {
		defer release()
		defer body.Close()
		read := r.whole
		if streams {
			read = r.events
		}
		if fault := read(); fault != nil {
			r.exchange.fault.Store(fault)
		}
		_ = writer.Close()
		// A body that is read to its end leaves its connection fit for the next request.
		defer time.AfterFunc(closeTimeout, release).Stop()
		_, _ = io.Copy(io.Discard, r.from)
	}()
}

type relayer struct {
	from     *io.LimitedReader
	to       io.Writer
	exchange *exchange
	id       jsonrpc.ID
	detach   func() bool // from the caller, whose leaving would otherwise close the connection
	answered bool
}

func (r *relayer) whole() *Fault {
	body, err := io.ReadAll(r.from)
	switch {
	case r.from.N == 0:
		return oversized()
	case err != nil:
		return &Fault{Kind: failure.Malformed, What: "sent a reply that was cut off"}
	}
	if fault := r.pass(body); fault != nil || r.answered {
		return fault
	}
	return &Fault{Kind: failure.Malformed, What: "sent the reply to another request"}
}

func (r *relayer) events() *Fault {
	lines := bufio.NewScanner(r.from)
	lines.Buffer(nil, largestReply)
	var name string
	var data []byte
	for lines.Scan() {
		field, value, _ := bytes.Cut(lines.Bytes(), []byte(":"))
		switch {
		case string(field) == "event":
			name = string(bytes.TrimSpace(value))
		case string(field) == "data":
			data = append(append(data, value...), '\n')
		case len(lines.Bytes()) == 0:
			if cmp.Or(name, "message") == "message" && len(bytes.TrimSpace(data)) > 0 {
				if fault := r.pass(data); fault != nil || r.answered {
					return fault
				}
			}
			name, data = "", nil
		}
	}
	if r.from.N == 0 || errors.Is(lines.Err(), bufio.ErrTooLong) {
		return oversized()
	}
	if r.pass(data) == nil && r.answered { // a last event may lack its blank line
		return nil
	}
	return &Fault{Kind: failure.ConnectionLost, What: "ended its stream before the reply"}
}

func (r *relayer) pass(text []byte) *Fault {
	var line bytes.Buffer
	var message jsonrpc.Message
	err := json.Compact(&line, text)
	if err == nil {
		message, err = jsonrpc.DecodeMessage(line.Bytes())
	}
	if err != nil {
		return &Fault{Kind: failure.Malformed, What: "sent a reply that is not JSON-RPC", Detail: string(text)}
	}
	if reply, ok := message.(*jsonrpc.Response); ok {
		if r.answered = reply.ID == r.id; !r.answered {
			return nil // it must not pass for the reply to a neighbour
		}
		r.detach()
		r.exchange.reply.Store(reply)
	}
	_, _ = fmt.Fprintf(r.to, "data: %s\n\n", line.Bytes()) // it fails only if the SDK has stopped listening
	return nil
}
