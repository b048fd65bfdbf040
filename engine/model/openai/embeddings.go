package openai

import (
	"bytes"
	"context"
	"slices"

	sdk "github.com/sashabaranov/go-openai"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/internal/lazy"
)

// Servers write NaN as null, which decoding would take for 0.
var nullInVector = lazy.Regexp(`"embedding"\s*:\s*\[[^\]]*null`)

func (p *provider) askEmbeddings(ctx context.Context, question model.Question, exchange *model.Exchange) (model.Reply, error) {
	request := sdk.EmbeddingRequest{Model: sdk.EmbeddingModel(p.config.ID), Input: question.Texts}
	response, err := p.client(exchange).CreateEmbeddings(ctx, request)
	if err != nil {
		return model.Reply{}, err
	}
	reply := model.Reply{Served: string(response.Model), Usage: model.Usage{Input: response.Usage.PromptTokens}}
	if len(response.Data) == 0 {
		return reply, errNoAnswer
	}
	if bytes.Contains(exchange.Reply, []byte("null")) && nullInVector().Match(exchange.Reply) {
		return reply, model.Failf(model.Refused, "the reply has a value that is not a number")
	}
	reply.Vectors, err = inOrder(response.Data, len(question.Texts))
	return reply, err
}

func inOrder(data []sdk.Embedding, asked int) ([][]float32, error) {
	if len(data) != asked {
		return nil, model.Failf(model.Refused, "the reply has %d vectors for %d texts", len(data), asked)
	}
	vectors := make([][]float32, asked)
	for _, one := range data {
		switch {
		case one.Index < 0 || one.Index >= asked || vectors[one.Index] != nil:
			return nil, model.Failf(model.Refused, "the reply has an index, %d, that is repeated or out of range", one.Index)
		case len(one.Embedding) != len(data[0].Embedding):
			return nil, model.Failf(model.Refused, "the reply has vectors of %d and of %d values", len(data[0].Embedding), len(one.Embedding))
		case !slices.ContainsFunc(one.Embedding, func(value float32) bool { return value != 0 }):
			return nil, model.Failf(model.Refused, "the reply has a vector that is empty or all zeros")
		}
		vectors[one.Index] = one.Embedding
	}
	return vectors, nil
}
