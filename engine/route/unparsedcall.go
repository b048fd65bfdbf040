package route

import (
	"regexp"
	"strings"
)

var (
	// The markers that open models' chat templates put around a call.
	callMarker = regexp.MustCompile(`<tool_call|<toolcall|</tool_call|<function[=_ >]|<invoke |<tool_use|\[TOOL_CALLS\]|\[TOOL_REQUEST\]|<\|python_tag\|>|<\|tool_call|<｜tool▁call|to=functions\.|` + "```tool_")
	jsonName   = regexp.MustCompile(`["'](?:name|tool|tool_name|function|skill|action|recipient_name)["']\s*:\s*["'](?:functions\.)?([^"']+)["']`)
	jsonArgs   = regexp.MustCompile(`["'](?:arguments|parameters)["']\s*:\s*["{]`)
	codeCall   = regexp.MustCompile("(?m)^[\\s\\[`]*(?:functions\\.|Action:\\s*)?([\\w.-]+)(?:\\(|\\s*\\{|\\nAction Input)")
	taggedCall = regexp.MustCompile(`^\s*<([\w-]+)(?:\s[^<>]*)?/?>`)
	// These two are calls wherever they stand in a line.
	inlineCall = regexp.MustCompile(`([\w-]+)\(\s*(?:\{|\w+\s*=)`)
	keyedCall  = regexp.MustCompile(`\{\s*["']([\w-]+)["']\s*:\s*\{`)
)

// isUnparsedCall reports whether text is a tool call that the server did not parse.
// Prose that only mentions a skill is not one.
func isUnparsedCall(text string, skillOf map[string]string) bool {
	if callMarker.MatchString(text) || skillOf[strings.Trim(text, "`\"' \n")] != "" {
		return true
	}
	for _, match := range jsonName.FindAllStringSubmatch(text, -1) {
		if skillOf[match[1]] != "" || jsonArgs.MatchString(text) {
			return true
		}
	}
	for _, form := range []*regexp.Regexp{codeCall, inlineCall, taggedCall, keyedCall} {
		for _, match := range form.FindAllStringSubmatch(text, -1) {
			if skillOf[match[1]] != "" {
				return true
			}
		}
	}
	return false
}
