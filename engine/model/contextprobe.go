package model

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
	"strings"
	"sync"
)

// contextProbe settles what CheckRead cannot: whether a prompt was a little too long for the context, or just
// happened to be of its size. It asks again with a longer prompt, and sees whether the count of tokens grows.
type contextProbe struct {
	mu    sync.Mutex
	cutAt map[int]bool // for each count that has been probed
}

// isDefaultContextSize is narrower than LooksLikeContextSize, since each count that it accepts costs a call.
func isDefaultContextSize(tokens int) bool {
	const smallest, below, above = 2048, 1, 4
	power := 1 << bits.Len(uint(tokens+below)>>1)
	return power >= smallest && tokens <= power+above
}

// probeContext fails if the server cut the prompt of this outcome. It adds the cost of a probe to the outcome.
func (c *Caller) probeContext(ctx context.Context, question Question, outcome *Outcome) error {
	read := outcome.Usage.Input
	if !isDefaultContextSize(read) || len(question.Messages) == 0 || c.EstimateTokens(question) < read/2 {
		return nil
	}
	c.probe.mu.Lock()
	defer c.probe.mu.Unlock()
	cut, known := c.probe.cutAt[read]
	if !known {
		longer := question
		longer.Messages = slices.Clone(question.Messages)
		longer.Messages[len(longer.Messages)-1].Content += strings.Repeat(" ok", 32)
		probed, err := c.retrier(longer).Run(ctx)
		outcome.Attempts += probed.Attempts
		outcome.Usage.Add(probed.Usage)
		if probed.Usage.Input == 0 {
			return cmp.Or[error](err, Failf(Refused, "a check that the server read the whole prompt got no count of tokens"))
		}
		cut = probed.Usage.Input == read
		c.probe.cutAt[read] = cut
	}
	if cut {
		return promptCut("it reads %d tokens, however long the prompt", read)
	}
	return nil
}
