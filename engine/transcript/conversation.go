package transcript

import "github.com/skilldrill/skilldrill/engine/model"

// Turn is one message of a trial's conversation: a user's, or one reply of the model with the calls that it made.
type Turn struct {
	Role  string     `json:"role"` // model.User or model.Assistant
	Text  string     `json:"text,omitempty"`
	Calls []ToolCall `json:"calls,omitempty"`
	// Aside is set on a reply to a request that offered no tools, such as one for a title or a summary.
	Aside  bool        `json:"aside,omitempty"`
	Tokens model.Usage `json:"tokens,omitzero"`
}

// ToolCall is one call of a tool, with what the model was told of it.
type ToolCall struct {
	ID        string `json:"-"`
	Name      string `json:"name"`
	Arguments string `json:"arguments,omitempty"` // as the model wrote them; JSON, but for a tool that takes free text
	Result    string `json:"result,omitempty"`
	// Skills are those of the project that the call loads, or is.
	Skills []string `json:"skills,omitempty"`
	// Answered is set once a result has gone to the model, even an empty one.
	Answered bool `json:"answered,omitempty"`
}

// Conversation is a trial's turns, oldest first.
type Conversation []Turn

// Calls lists the calls of every turn, in order.
func (c Conversation) Calls() (calls []ToolCall) {
	for _, turn := range c {
		calls = append(calls, turn.Calls...)
	}
	return calls
}

// Replies counts the model's turns, but for the asides.
func (c Conversation) Replies() (count int) {
	for _, turn := range c {
		if turn.Role == model.Assistant && !turn.Aside {
			count++
		}
	}
	return count
}
