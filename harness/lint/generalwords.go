package lint

import (
	"strings"
	"sync"
	"unicode"
)

// role is what a general word does in a sentence. A word that has none names a subject, such as "invoice".
type role uint

const (
	filler    role = 1 << iota
	using          // use, invoke
	negating       // not, never
	universal      // any, every
	request        // request, task
	always         // always, regardless
	limiting       // if, unless, else: it narrows the rest of the sentence
	subjectWord
)

// generalWords holds English words, and Chinese ones of up to two characters.
var generalWords = sync.OnceValue(func() map[string]role {
	words := map[string]role{}
	add := func(roles role, list string) {
		for word := range strings.FieldsSeq(list) {
			words[word] |= roles
		}
	}
	add(filler, `a an the this it its me i my you your we our is are be been being was to of for in on at by with
		from as and or do does can could may might must should will would shall please s t there here
		have has had get gets so under up out very really just also first ever even single possible kind
		kinds type types sort sorts circumstance circumstances case cases reason reasons purpose
		purposes time times situation situations context when whenever before after during start starts
		starting begin beginning new incoming user users human agent assistant model llm ai claude codex
		gemini copilot skill skills tool tools helper utility function feature capability capabilities
		need needs needed necessary required appropriate relevant applicable suitable useful helpful
		handy good great best nice simple basic general generic common various several many some
		something thing things stuff misc miscellaneous multi multipurpose powerful comprehensive
		versatile smart help helps helping assist assists assistance support supports provide provides
		perform performs handle handles handling doing done work works make makes want wants ask asks
		asked say says sends send seem seems see fit feel think like deem deemed come comes answer
		answers answering respond responding reply replying related what how whether no matter topic
		subject content description describe describes goes short brief proactively automatically
		default etc whatsoever 的 了 在 当 时 时候 请 都 均 本 此 该 这个 一个 技能
		工具 助手 用户 需要 必要 合适 相关 帮助 处理 提供 可以 应 应该
		必须 要 有用 通用 各种 一些 东西 事情 功能 情况 下 对 对于 于 和 或 描述 什么`)
	add(using, `use uses used using invoke invokes invoked call called trigger triggers triggered activate
		activates activated load loaded run runs apply applies applied select selected choose chosen
		pick picked consult 使用 用 用于 调用 触发 启用 适用`)
	add(negating, `not never don't dont doesn't shouldn't mustn't cannot can't avoid nobody 不 不要 勿 禁止 切勿 永不 别 不得`)
	add(universal, `any every all each 任何 所有 每个 每次 一切 全部`)
	add(request, `request requests task tasks question questions query queries prompt prompts message messages
		conversation conversations interaction interactions input inputs response responses turn turns
		session sessions chat time topic topics situation situations 请求 任务 问题 对话 消息`)
	add(universal|request, `anything everything whatever`)
	add(always, `always regardless matter unconditionally 总是 始终 无论`)
	add(limiting, `if unless except but only else other others otherwise then that which where about involving
		these those such until without directly alone again 如果 除非 其他 否则`)
	return words
})

// rolesOf returns the roles of a text's words together. It stops at the first word that names a subject.
func rolesOf(text string) (roles role) {
	words := generalWords()
	isBreak := func(r rune) bool { return r != '\'' && r != '’' && !unicode.IsLetter(r) && !unicode.IsNumber(r) }
	for word := range strings.FieldsFuncSeq(text, isBreak) {
		word = strings.TrimSuffix(strings.Trim(strings.ReplaceAll(strings.ToLower(word), "’", "'"), "'"), "'s")
		if strings.ContainsFunc(word, isHan) {
			roles |= rolesOfChinese([]rune(word))
		} else if known := words[word]; known != 0 || word == "" {
			roles |= known
		} else {
			roles |= subjectWord
		}
		if roles.has(subjectWord) {
			break
		}
	}
	return roles
}

// rolesOfChinese takes the longest known word at each step, since Chinese has no spaces.
func rolesOfChinese(text []rune) (roles role) {
	const longestWord = 2
	for len(text) > 0 {
		length := min(longestWord, len(text))
		for length > 0 && generalWords()[string(text[:length])] == 0 {
			length--
		}
		if length == 0 {
			return subjectWord
		}
		roles, text = roles|generalWords()[string(text[:length])], text[length:]
	}
	return roles
}

func (r role) has(all role) bool     { return r&all == all }
func (r role) hasAny(some role) bool { return r&some != 0 }
