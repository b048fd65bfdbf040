package model

import (
	"slices"

	"github.com/sashabaranov/go-openai"
)

// Question is what differs from one request to the next.
type Question struct {
	Input   string
	History []Turn
	// System is added to the system prompt.
	System string
	// Tools, unless nil, are offered in place of the client's own and its listing.
	Tools []Tool
	// Texts are all that an embeddings model is asked.
	Texts []string
}

// Turn is an earlier message of a conversation.
type Turn struct {
	Role    string `json:"role"` // user, assistant or system
	Content string `json:"content"`
}

func (q Question) system(config Config) string {
	return paragraphs(config.SystemPrompt, q.System)
}

func (q Question) turns() []Turn {
	return append(slices.Clip(q.History), Turn{Role: openai.ChatMessageRoleUser, Content: q.Input})
}

// size is the bytes that the question adds to a request.
func (q Question) size() int {
	size := len(q.Input) + len(q.System)
	for _, text := range q.Texts {
		size += len(text)
	}
	for _, turn := range q.History {
		size += len(turn.Content)
	}
	for _, tool := range q.Tools {
		size += len(tool.Name) + len(tool.Description) + len(tool.Parameters)
	}
	return size
}
