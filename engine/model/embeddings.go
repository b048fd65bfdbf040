package model

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/sashabaranov/go-openai"
)

// Embeddings is the protocol of a model that turns texts into vectors, and answers no prompt.
const Embeddings API = "embeddings"

// Embedding is how a model of that protocol is used.
type Embedding struct {
	QueryPrefix   string `json:"query_prefix,omitempty"`   // before requests and examples
	PassagePrefix string `json:"passage_prefix,omitempty"` // before descriptions
	Alone         bool   `json:"alone,omitempty"`          // not fused with builtin
}

const (
	// OpenAI takes 2,048 inputs, but some servers only 32, and 32 of the largest vectors fit in maxReplyBytes.
	batchTexts = 32
	// OpenAI takes 300,000 tokens in a request, and no token is shorter than a byte.
	batchBytes = 300_000
)

// Batches splits texts into requests that an endpoint should accept.
func Batches(texts []string) [][]string {
	var batches [][]string
	for start, end, size := 0, 0, 0; end < len(texts); {
		size += len(texts[end])
		if end++; end == len(texts) || end-start == batchTexts || size+len(texts[end]) > batchBytes {
			batches, start, size = append(batches, texts[start:end]), end, 0
		}
	}
	return batches
}

// Servers write NaN as null, which decoding would take for 0.
var nullInVector = regexp.MustCompile(`"embedding"\s*:\s*\[[^\]]*null`)

func (c *Client) askEmbeddings(ctx context.Context, question Question) (Reply, error) {
	response, err := c.api.CreateEmbeddings(ctx, openai.EmbeddingRequest{Model: openai.EmbeddingModel(c.config.ID), Input: question.Texts})
	if err != nil {
		return Reply{}, err
	}
	reply := Reply{Served: string(response.Model), Usage: Usage{Input: response.Usage.PromptTokens}}
	if len(response.Data) == 0 {
		return reply, errNoAnswer
	}
	if body := ctx.Value(exchangeKey{}).(*exchange).body; bytes.Contains(body, []byte("null")) && nullInVector.Match(body) {
		return reply, badVectors("a value that is not a number")
	}
	reply.Vectors, err = inOrder(response.Data, len(question.Texts))
	return reply, err
}

func inOrder(data []openai.Embedding, asked int) ([][]float32, error) {
	if len(data) != asked {
		return nil, badVectors("%d vectors for %d texts", len(data), asked)
	}
	vectors := make([][]float32, asked)
	for _, one := range data {
		switch {
		case one.Index < 0 || one.Index >= asked || vectors[one.Index] != nil:
			return nil, badVectors("an index, %d, that is repeated or out of range", one.Index)
		case len(one.Embedding) != len(data[0].Embedding):
			return nil, badVectors("vectors of %d and of %d values", len(data[0].Embedding), len(one.Embedding))
		case !slices.ContainsFunc(one.Embedding, func(value float32) bool { return value != 0 }):
			return nil, badVectors("a vector that is empty or all zeros")
		}
		vectors[one.Index] = one.Embedding
	}
	return vectors, nil
}

func badVectors(format string, args ...any) *Failure {
	return &Failure{Kind: Refused, Message: "the reply has " + fmt.Sprintf(format, args...)}
}
