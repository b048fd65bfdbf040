package model

import (
	"fmt"
	"strings"
)

// Usage counts tokens. Zero means that the endpoint did not say.
//
// Input and Output are totals, and the other fields are parts of them. Makers differ in that: Anthropic leaves
// cached tokens out of its input, and Gemini and xAI leave reasoning out of their output. Providers add them back.
type Usage struct {
	Input  int `json:"input"`
	Output int `json:"output"`
	// CacheRead is the part of Input that came from the provider's prompt cache, and CacheWrite the part that went in.
	CacheRead  int `json:"cache_read,omitempty"`
	CacheWrite int `json:"cache_write,omitempty"`
	// CacheWriteHour is the part of CacheWrite that is kept for an hour, which costs more.
	CacheWriteHour int `json:"cache_write_1h,omitempty"`
	// Reasoning is the part of Output that the model spent on thinking.
	Reasoning int `json:"reasoning,omitempty"`
}

// Add counts more tokens.
func (u *Usage) Add(more Usage) {
	u.Input += more.Input
	u.Output += more.Output
	u.CacheRead += more.CacheRead
	u.CacheWrite += more.CacheWrite
	u.CacheWriteHour += more.CacheWriteHour
	u.Reasoning += more.Reasoning
}

// Valid reports whether no count is negative, and no part is larger than its total.
func (u Usage) Valid() bool {
	return min(u.CacheRead, u.CacheWriteHour, u.Reasoning) >= 0 &&
		u.CacheWriteHour <= u.CacheWrite && u.CacheRead+u.CacheWrite <= u.Input && u.Reasoning <= u.Output
}

// String reads as "900 tokens in (800 read from the prompt cache), 50 out (30 reasoning)".
func (u Usage) String() string {
	var cached []string
	if u.CacheRead > 0 {
		cached = append(cached, fmt.Sprintf("%d read from", u.CacheRead))
	}
	if u.CacheWrite > 0 {
		cached = append(cached, fmt.Sprintf("%d written to", u.CacheWrite))
	}
	text := fmt.Sprintf("%d tokens in", u.Input)
	if len(cached) > 0 {
		text += " (" + strings.Join(cached, " and ") + " the prompt cache)"
	}
	text += fmt.Sprintf(", %d out", u.Output)
	if u.Reasoning > 0 {
		text += fmt.Sprintf(" (%d reasoning)", u.Reasoning)
	}
	return text
}
