package model

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/skilldrill/skilldrill/internal/lazy"
)

// Providers share no error codes, and give one status to unlike things. Their wording is all there is to go by.
// It is looked for in the error's message and code, since the rest of a body may repeat the user's input.
var (
	tooLargeWording = anyOf(
		`context[ _](length|size|window)`, `array_above_max_length`, `request[ _]too[ _]large`,
		`too many (tools|functions|tokens)`,
		`(prompt|input) (is )?too long`, // Anthropic, Ollama
		`maximum prompt length`,         // xAI
		`exceeds the maximum number of tokens|function declarations can be specified`, // Gemini
		`reduce the length of the message`,                                            // Groq
		`maximum model length`,                                                        // vLLM
	)
	// unreadableOutputWording says that the model answered, and that the server could not parse what it wrote.
	unreadableOutputWording = anyOf(
		`tool_use_failed|output_parse_failed|json_validate_failed`,                 // Groq
		`tool call validation failed|failed to call a function`,                    // Groq, through a gateway
		`error parsing tool call|XML syntax error on line|expected element type <`, // Ollama
		`unexpected tokens remaining in message header`,                            // vLLM
		`failed to parse input at pos|output that does not match the expected`,     // llama.cpp
		`malformed_function_call`,                                                  // Gemini, through a gateway
	)
	flaggedWording = anyOf(
		`moderation|flagged|guardrail|prompt injection|request (was )?blocked`, // OpenRouter
		`usage guidelines|safety_check`,                                        // xAI
		`content[ _](management )?(policy|filter)|invalid_prompt`,              // Azure, OpenAI
	)
	// These two come with a 400, though no other request would do better.
	wrongKeyWording = anyOf(`incorrect API key|API key (not valid|expired)|pass a valid API key`) // xAI, Gemini
	unusableWording = anyOf(
		`credit balance is too low`,               // Anthropic
		`model not exist|is not a valid model ID`, // DeepSeek, OpenRouter
		`does not support tools`,                  // Ollama
		`requires --enable-auto-tool-choice`,      // vLLM
	)
)

func anyOf(patterns ...string) func() *regexp.Regexp {
	return lazy.Regexp("(?i)" + strings.Join(patterns, "|"))
}

func tooLarge(status int, wording string) bool {
	if status == http.StatusTooManyRequests {
		// Here "too many tokens" is a limit on each minute, which waiting cures.
		return strings.Contains(strings.ToLower(wording), "request too large")
	}
	return status == http.StatusRequestEntityTooLarge || tooLargeWording().MatchString(wording)
}

// flagged reports whether a filter turned down this one input, under a status that would otherwise mean more.
func flagged(status int, wording string) bool {
	return (status == http.StatusForbidden || status/100 == 2) && flaggedWording().MatchString(wording)
}
