package server

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/skilldrill/skilldrill/engine/durable"
)

// watch sends server-sent events. Each holds the whole task, so a reader that reconnects has missed nothing.
func (a api) watch(w http.ResponseWriter, r *http.Request) error {
	if _, err := parameters(r); err != nil {
		return err
	}
	ctx, stop := a.whileServing(r)
	defer stop()
	begun := false
	send := func(text string) error {
		if !begun {
			w.Header().Set("Content-Type", "text/event-stream")
			w.Header().Set("X-Accel-Buffering", "no") // or nginx holds the events back
		}
		begun = true
		if _, err := fmt.Fprint(w, text, "\n\n"); err != nil {
			return err
		}
		return http.NewResponseController(w).Flush()
	}
	err := a.host.Watch(ctx, r.PathValue("id"), func(t *durable.Task) error {
		if t == nil {
			return send(": still here")
		}
		var line bytes.Buffer
		if indented, err := taskJSON(t); err != nil {
			return err
		} else if err := json.Compact(&line, indented); err != nil {
			return err
		}
		return send("event: task\ndata: " + line.String())
	})
	if !begun {
		return err
	}
	if err != nil && ctx.Err() == nil {
		_ = send("event: trouble\ndata: " + string(bytes.TrimSpace(errorJSON(statusOf(err), err.Error())))) // the reader may have gone
	}
	return nil
}
