package model

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/internal/lazy"
)

// Every family of models has its own way to write a call, and new ones keep coming. So the patterns here describe
// what the dialects share, and not the dialects. They read text in which "-" has become "_".
const (
	callWord = `(?:tool|function|func|skill|action|call|invoke|recipient)`
	// special is a token of a chat template, such as <|end|>, <｜sep｜>, <unused7> or [ARGS].
	special = `(?:<[|｜][^<>]{1,40}>|<[^<>]{1,40}[|｜]>|<[a-z]+\d\d+>|\[[A-Z_]{4,}\])`
	// punctuation is all that may stand between the parts of a call.
	punctuation = `[^\pL\pN.?!{(]`
	// filler is that, and the tags and labels that announce the arguments.
	filler = `(?:<[^<>]{1,40}>|` + punctuation + `|(?i:json|args|arguments|parameters|params|action input|input)|\d)`

	contextBytes = 160 // that are read on each side of a name
)

var (
	// callMarkup is a call whatever tool it names, even one that the model made up.
	callMarkup = lazy.Regexp(`(?i:<[^<>\s]{0,20} ?(?:(?:tool|function)[_▁]?(?:calls?|use|request|code)|python_tag)` +
		`(?:[_▁|｜]\S{0,20}>|\s*>|\s+\w+=|\s*$|\s*[{\n]))|<function=|<[^<>\s]{0,20} ?invoke name=|` +
		`\[(?:TOOL|FUNCTION)_[A-Z_]+\]|\bto=functions\.|\bcall:[\w.]+\{|` + "```tool_")
	// quotedTag is markup that a sentence talks about.
	quotedTag    = lazy.Regexp("`[<\\[][^`<>\\s]{1,40}[>\\]]`")
	nameKey      = lazy.Regexp(`["'](?:name|tool|tool_name|function)["']\s*:\s*["']`)
	argumentsKey = lazy.Regexp(`["'](?:arguments|parameters)["']\s*:\s*["{]`)
	// quotedCode is code that an answer shows, and schemaKey tells a tool's definition from its call.
	quotedCode = lazy.Regexp("(?s)```(?:[a-z]*)\n.*?```|`[^`\n]+`")
	schemaKey  = lazy.Regexp(`"properties"\s*:`)

	// These match the text before a name.
	namespace  = lazy.Regexp(`(?:\b(?:functions|tools|default_api|api)\.|\bfunction)$`)
	definition = lazy.Regexp(`\b(?:def|func|fn|function|class|void) $|[\pL\pN_)]\.$`)
	afterWord  = lazy.Regexp("[\\pL\\pN,] +[`\"'*]*$")
	afterVerb  = lazy.Regexp("(?i)\\b(?:call|calling|invoke|invoking) +[`\"'*]*$")
	afterToken = lazy.Regexp(special + `\s*$`)
	afterKey   = lazy.Regexp(`(?i)["'](?:name|` + callWord + `\w*)["']\s*:[\s\[]*["']$|` + // in JSON
		`<[^<>]*` + callWord + `[^<>]*(?:[=: ]["']?|>\s*(?:<name>\s*)?)$|` + // in a tag
		`(?:^|\n)[^\pL\pN\n*#]*(?:\w+[_ ])?` + callWord + `(?:[_ ]?(?:call|name))?[^\pL\pN\n*.,]*[:=@>\]][^\pL\pN]*$`)
	afterBareName = lazy.Regexp(`(?i)\bname\s*[:=>]\s*["']?$`)

	// These match the text after a name.
	attachedArguments = lazy.Regexp(`^(?:\(\s*(?:[{"'\d]|\w+\s*[=:])|\{\s*(?:["'}]|\w+\s*:))`)
	nearbyArguments   = lazy.Regexp(`^(?:\(\)|\(.*\)[\s\]` + "`" + `)]*$|` +
		filler + `*\{\s*(?:\}|["'][^"']+["']\s*:)|[^\pL\pN\n.?!(]+\w+=|\s*<(?:arg|param)|\nAction Input)`)
	labelledArguments = lazy.Regexp(`^` + punctuation + `*(?:</name>\s*<)?(?i:args|arguments|parameters)\s*[:=>]`)
	beforeWord        = lazy.Regexp("^[`\"'*]*[,:]? +(?:[_–—] +|\\()?\\pL+(?:[ ,.]|$)")
)

// HoldsCall reports whether a model's text holds a tool call that the server did not parse.
//
// It does if it has markup for calls, or if one of the names stands in syntax and not in a sentence: with arguments,
// as the value of a key that says which tool to call, after a chat template's token, or with no other word at all.
// "I could use refund, but which order?" is therefore no call.
func HoldsCall(text string, names []string) bool {
	text = strings.ReplaceAll(strings.TrimSpace(text), "-", "_") // models that write calls as code respell names so
	if callMarkup().MatchString(quotedTag().ReplaceAllString(text, "")) ||
		nameKey().MatchString(text) && argumentsKey().MatchString(text) {
		return true
	}
	return slices.ContainsFunc(names, func(name string) bool { return calls(text, strings.ReplaceAll(name, "-", "_")) })
}

func calls(text, name string) bool {
	for end := 0; name != ""; {
		found := strings.Index(text[end:], name)
		if found < 0 {
			break
		}
		start := end + found
		end = start + len(name)
		before := text[max(0, start-contextBytes):start]
		after := text[end:min(len(text), end+contextBytes)]
		if standsInSyntax(namespace().ReplaceAllString(before, ""), after) {
			return true
		}
	}
	return false
}

// standsInSyntax judges one occurrence of a name by the text on its two sides.
func standsInSyntax(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	switch {
	case isInName(last), isInName(next), definition().MatchString(before):
		return false // it is part of another name, or of code that the model wrote for the user
	case attachedArguments().MatchString(after), afterKey().MatchString(before) && !beforeWord().MatchString(after):
		return true
	case afterWord().MatchString(before) && !afterVerb().MatchString(before):
		return false
	case before == "<":
		return strings.HasPrefix(after, ">") || strings.HasPrefix(after, "/>") || strings.HasPrefix(after, " ")
	case strings.HasSuffix(before, "<") && !strings.HasSuffix(before, "<<"):
		return false // a tag within a page or a sentence, such as <table border=1>
	}
	alone := !strings.ContainsFunc(before+after, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(".?!", r)
	})
	return alone || nearbyArguments().MatchString(after) ||
		afterToken().MatchString(before) && !beforeWord().MatchString(after) ||
		afterBareName().MatchString(before) && labelledArguments().MatchString(after)
}

func isInName(r rune) bool {
	return r == '_' || r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// AnswerIsCall is HoldsCall for the answer to a task, which may well be JSON, code or a tool's bare name.
// It takes markup for calls, or one of the names with arguments, in JSON or at the start of the text.
func AnswerIsCall(text string, names []string) bool {
	text = strings.ReplaceAll(strings.TrimSpace(text), "-", "_")
	if callMarkup().MatchString(quotedCode().ReplaceAllString(text, "")) {
		return true
	}
	text = strings.TrimLeft(strings.TrimPrefix(text, "```json"), "`[ \n")
	return slices.ContainsFunc(names, func(name string) bool {
		name = strings.ReplaceAll(name, "-", "_")
		after, starts := strings.CutPrefix(text, name)
		inJSON := gjson.Get(text, "name").Str == name || gjson.Get(text, "function.name").Str == name
		return starts && attachedArguments().MatchString(after) ||
			strings.HasPrefix(text, "{") && inJSON && argumentsKey().MatchString(text) && !schemaKey().MatchString(text)
	})
}
