package faults

import (
	"bytes"
	"time"
)

// EndlessBody sends a JSON string that never ends, at up to 64 MB a second.
type EndlessBody struct{}

func (*EndlessBody) inject(x *exchange) {
	answer := x.land()
	if answer == nil {
		return
	}
	x.fire()
	x.begin(answer.with(jsonType, nil))
	chunk := bytes.Repeat([]byte("more "), 64<<10/5)
	_, err := x.writer.Write([]byte(`{"text":"`))
	// The pause keeps a client with no limit from filling the machine's memory at once.
	for err == nil && x.sleep(time.Millisecond) {
		_, err = x.writer.Write(chunk)
	}
	x.left()
	x.drop(false)
}
