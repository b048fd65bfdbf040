package durable_test

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"testing"

	"github.com/skilldrill/skilldrill/engine/durable"
)

// entries is a store of one journal, an entry a line.
type entries struct {
	durable.Store
	lines []byte
}

func (e entries) Read(context.Context, string) (*durable.Stored, error) {
	return &durable.Stored{Entries: bytes.Split(bytes.TrimSpace(e.lines), []byte("\n"))}, nil
}

func FuzzJournal(f *testing.F) {
	open := func(ctx context.Context, lines []byte) (*durable.Task, error) {
		return (&durable.Tasks{Store: entries{lines: lines}}).Get(ctx, "a")
	}
	seed, err := os.ReadFile("testdata/journal.jsonl")
	if err == nil {
		_, err = open(f.Context(), seed)
	}
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Add(bytes.Replace(seed, []byte(`"program"`), []byte(`"lost"`), 1))
	for _, link := range []string{`"parent":`, `"next":`, `"fallback":`} {
		for _, wrong := range []string{"0", "7"} {
			damaged := bytes.Replace(seed, []byte(link+"-1"), []byte(link+wrong), 1)
			if _, err := open(f.Context(), damaged); err == nil {
				f.Fatalf("a step with %s%s is not refused", link, wrong)
			}
			f.Add(damaged)
		}
	}
	f.Fuzz(func(t *testing.T, lines []byte) {
		task, err := open(t.Context(), lines)
		if err != nil {
			return
		}
		if _, err := json.Marshal([]any{task.Trace(), task.Outcome()}); err != nil {
			t.Fatalf("it opens, and cannot be shown: %v", err)
		}
	})
}
