package lint

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skilldrill/skilldrill/internal/lazy"
)

// The patterns read lower-case text. Chinese is in both scripts.
var (
	whenEnglish = lazy.Regexp(`\b(?:when|whenever|triggers?|triggered|useful|` +
		`user-invoked|(?:before|after|during) (?:an?|each|every)|at (?:the |\w+ )?(?:start|beginning|end|close)|` +
		`if (?:the |a |an )?(?:users?|you|someone|asked)|users? (?:asks?|wants?|needs?|says?|mentions?|requests?)|` +
		`(?:use|used|invoke|activate|activates|call|run|load|apply)(?: (?:this|it|me))?(?: (?:skill|tool|function))?(?: (?:only|proactively|first|also))? ` +
		`(?:to|for|if|before|after|during|while|once|at|on|in|as|with|any ?time)|(?:ideal|best|suited|suitable|intended|designed|perfect) for)\b|` +
		`(?:^|[.;] )(?:for|use) `)
	whenChinese = lazy.Regexp(`[当當][^。；前]{2,}[时時]|[时時候][，,]?[请請]?(?:使用|用|调用|調用|启用|啟用)|` +
		`[适適][用合]|用[于於来來]|使用[场場]景|触发|觸發|如果|若用[户戶]`)

	whenNotEnglish = lazy.Regexp(`\b(?:(?:not|never)(?: be)?(?: (?:intended|meant|suitable|designed|used))? (?:for|when|if)|` +
		`not (?:to be used|use|trigger|activate|invoke|call|handle|cover|apply)|never (?:use|trigger|invoke|call)|` +
		`unless|instead|except|excludes?|excluding|out of scope|distinct from|only (?:use|for|when|if)|` +
		`(?:skip|avoid)(?: this| it| using)?(?: skill)? (?:for|when|if)|(?:use|invocation) only|prefer|rather than)\b|` +
		`n[’']t (?:use|trigger|activate|invoke|call|handle|cover)|[.;] not |(?:^|[.;] )(?:for|to|if) [^.;]+, (?:use|see) `)
	whenNotChinese = lazy.Regexp(`不[适適][用合]|不[要得可能应應该該]+[^，。；]{0,20}(?:用|触发|觸發)|不用[于於来來]|勿|` +
		`不[处處]理|不[负負][责責]|不支[持援]|不包[括含]|不含|除非|除外|改用|[请請]用|而非|而不是|[仅僅只](?:限|用[于於]|[适適]用|在)`)

	// exclusion is a clause whose "when" or "for" says when not.
	exclusion = lazy.Regexp(`(?:\bnot|\bnever|n[’']t) (?:be )?(?:use|used|for|when|if|trigger|activate|invoke|call|intended|meant|suitable)\b[^.;]*|` +
		`(?:不[适適][用合]|不用[于於来來]|不要|勿)[^。；]*`)
)

// saysWhen spares most descriptions the patterns, which are the slowest part of a check.
func saysWhen(description string) bool {
	text := strings.ToLower(description)
	chinese := strings.ContainsFunc(text, isHan)
	if chinese || containsAny(text, "not ", "never ", "'t ", "’t ") {
		text = exclusion().ReplaceAllString(text, "")
	}
	return strings.Contains(text, " when ") || chinese && whenChinese().MatchString(text) || whenEnglish().MatchString(text)
}

func saysWhenNot(description string) bool {
	text := strings.ToLower(description)
	return whenNotEnglish().MatchString(text) || strings.ContainsFunc(text, isHan) && whenNotChinese().MatchString(text)
}

func isHan(r rune) bool { return r >= utf8.RuneSelf && unicode.Is(unicode.Han, r) }

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
