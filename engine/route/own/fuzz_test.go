package own

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/internal/secret"
)

func FuzzRouterReply(f *testing.F) {
	f.Add(`{"id":1,"skills":["a"],"calls":[{"skill":"b","arguments":{"n":1}}],"candidates":[{"skill":"a","score":0.5}],"usage":{"input":1}}`)
	f.Add(`{"protocol":1,"error":"busy","retry_after":1.5}`)
	f.Fuzz(func(t *testing.T, reply string) {
		answer, err := read([]byte(reply), secret.ForKeys("the-key-of-it"))
		if failure, ok := errors.AsType[*model.Failure](err); ok && failure.RetryAfter >= 0 {
			return
		}
		if _, unwritable := json.Marshal(answer); err != nil || unwritable != nil || answer.Skills == nil && answer.Calls == nil {
			t.Fatalf("neither a failure nor an answer: %+v, %v", answer, errors.Join(err, unwritable))
		}
	})
}
