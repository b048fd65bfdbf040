package model

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// The roles of a conversation.
const (
	System     = "system"
	User       = "user"
	Assistant  = "assistant"
	ToolResult = "tool"
)

// Question is what differs from one request to the next.
type Question struct {
	Messages []Message
	// System is added to the system prompt. A provider is given the whole prompt here.
	System string
	// SystemShared is set by a client when many requests start with this prompt and these tools.
	SystemShared bool
	// Tools, unless nil, are offered in place of the client's own and its listing.
	Tools []Tool
	// Texts are all that an embeddings model is asked.
	Texts []string
}

// Message is one message of a conversation, in a form that belongs to no provider.
type Message struct {
	Role        string
	Content     string
	Attachments []Attachment // of a user's message or a tool's result
	Calls       []Call       // that the assistant made
	CallID      string       // of the call that a tool's result answers
}

// Attachment is an image or a document.
type Attachment struct {
	Name      string // of the file
	MediaType string // such as image/png or application/pdf
	Data      []byte
}

// IsImage tells an image from a document.
func (a Attachment) IsImage() bool { return strings.HasPrefix(a.MediaType, "image/") }

// IsText reports whether a document can be read as plain text, whatever its type.
func (a Attachment) IsText() bool {
	return !a.IsImage() && a.MediaType != "application/pdf" && utf8.Valid(a.Data) && !slices.Contains(a.Data, 0)
}

// Turn is an earlier message as a case writes it. Its JSON is hashed into the ids of cases, so it cannot change.
type Turn struct {
	Role    string `json:"role"` // user, assistant or system
	Content string `json:"content"`
}

// Check refuses a turn that no provider would take.
func (t Turn) Check() error {
	if roles := []string{"user", "assistant", "system"}; !slices.Contains(roles, t.Role) {
		return fmt.Errorf("unknown role %q%s", t.Role, problem.Suggest(t.Role, roles))
	} else if strings.TrimSpace(t.Content) == "" {
		return fmt.Errorf("the %s's turn is empty", t.Role)
	}
	return nil
}

// Quote writes turns into a prompt, one a line, so that no text can pass for another's turn.
func Quote(turns []Turn) string {
	lines := make([]string, len(turns))
	for i, turn := range turns {
		lines[i] = turn.Role + ": " + string(jsonvalue.Encode(turn.Content))
	}
	return strings.Join(lines, "\n")
}

// Prompt returns the question that a user asks after some earlier turns.
func Prompt(input string, history ...Turn) Question {
	messages := make([]Message, 0, len(history)+1)
	for _, turn := range history {
		messages = append(messages, Message{Role: turn.Role, Content: turn.Content})
	}
	return Question{Messages: append(messages, Message{Role: User, Content: input})}
}

// size is the bytes of text that the question adds to a request. It leaves out attachments,
// whose size says little about their tokens.
func (q Question) size() int {
	size := len(q.System)
	for _, text := range q.Texts {
		size += len(text)
	}
	for _, message := range q.Messages {
		size += len(message.Content)
		for _, call := range message.Calls {
			size += len(call.Name) + len(call.Arguments)
		}
	}
	for _, tool := range q.Tools {
		size += len(tool.Name) + len(tool.Description) + len(tool.Parameters)
	}
	return size
}
