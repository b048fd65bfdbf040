package draft

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/skills"
)

// Flaw is why a text was dropped.
type Flaw string

// The flaws.
const (
	NotARequest   Flaw = "not a request"
	WrongLanguage Flaw = "in another language"
	NamesSkill    Flaw = "names the skill"
	Echo          Flaw = "echoes the description"
	Copied        Flaw = "copies the body or the prompt"
	AmongRubbish  Flaw = "in a reply of rubbish"
	Duplicate     Flaw = "duplicate"
	Deleted       Flaw = "deleted before"
	Surplus       Flaw = "more than asked for"
)

const (
	mostCharacters = 1000
	echoShare      = 0.8 // of a request's words, that the name and description also have
	echoRun        = 6   // words in a row from a description
	copiedRun      = 8   // and from a body or the prompt
)

var notARequest = lazy.Regexp(`(?i)` + strings.Join([]string{
	// A heading, table, label or piece of JSON; a placeholder; then the model's own chatter.
	"^(#+ |[|{]|\\[(\"|.*\\]$)|```|\\*\\*)|:$|\uFFFD",
	`\[(insert|your|[a-z ]*name)\b[^\]]*\]|\{\{.*\}\}|<(insert|your)\b.*>`,
	`^(test )?(message|request|example|string|text|prompt|skill|step) ?#?\d+\b`,
	`^(sure|certainly|of course|absolutely)[,!.]|^here (is|are) (a|the|some|\w+) (json|list|messages|requests|test)`,
	`\bas an ai\b|^(i'm |i am )?sorry, (but )?i can|^i (cannot|can't) (help|assist|comply)`,
	`\b(how (can|may) i (help|assist)|i('m| am|'d be| would be) (here|happy|glad) to (help|assist))`,
	`\bjson list of strings\b`,
}, "|"))

// command matches /name at the start, which a host runs without choosing a skill.
var command = lazy.Regexp(`^/[\w:-]+(\s|$)`)

var aboutSkills = lazy.Regexp(`(?i)\b(the|this|these|right|wrong) skills?\b`)

// flaws returns that of each text, or "". Where over nine tenths of a reply are flawed, as when a small model recites
// the body, the rest has only slipped through.
func (plan *Plan) flaws(b batch, texts []string) []Flaw {
	found := make([]Flaw, len(texts))
	var sound []int
	for i, text := range texts {
		if found[i] = plan.flaw(b, text); found[i] == "" {
			sound = append(sound, i)
		}
	}
	if len(sound)*10 < len(texts) {
		for _, i := range sound {
			found[i] = AmongRubbish
		}
	}
	return found
}

// flaw finds what can be told from the words alone. Whether the label is right is for a person to say.
func (plan *Plan) flaw(b batch, input string) Flaw {
	own, said := stems(input), words(input)
	distinct := len(slices.Compact(slices.Sorted(slices.Values(said))))
	stammers := len(said) >= 4 && distinct*2 <= len(said)
	tooShort := b.kind != NoSkill && (len(said) < 2 || len(own) == 0) // "thanks" is a fair request for no skill
	switch {
	case !strings.ContainsFunc(input, unicode.IsLetter), utf8.RuneCountInString(input) > mostCharacters,
		tooShort, stammers, notARequest().MatchString(input):
		return NotARequest
	case isOtherLanguage(input, b.language):
		return WrongLanguage
	case copies(said, prompt(), copiedRun):
		return Copied
	}
	about := []*skills.Skill{b.skill, b.other}
	if b.kind == NoSkill {
		about = plan.offered
	}
	ofSkills := false // some skills are about skills
	for _, skill := range about {
		if skill == nil {
			continue
		}
		from := plan.source(skill)
		ofSkills = ofSkills || from.isOfSkills
		name := strings.ToLower(strings.TrimPrefix(skill.Name, skill.Prefix+":"))
		echoed := shared(own, from.stems)
		switch {
		// A name of one word may be there by chance.
		case strings.ContainsAny(name, "-_") && strings.Contains(strings.ToLower(input), name):
			return NamesSkill
		case echoed > 0 && float64(echoed) >= echoShare*float64(len(own)), copies(said, from.description, echoRun):
			return Echo
		case b.kind != NoSkill && copies(said, from.body(), copiedRun):
			return Copied
		}
	}
	if command().MatchString(input) || !ofSkills && aboutSkills().MatchString(input) {
		return NamesSkill
	}
	return ""
}

func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// words takes two characters for a word in a script without spaces.
func words(text string) (all []string) {
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) && !unicode.IsNumber(r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), isGap) {
		for word != "" {
			end := 0
			for range 2 {
				if r, size := utf8.DecodeRuneInString(word[end:]); isUnspaced(r) {
					end += size
				}
			}
			end = cmp.Or(end, len(word))
			all, word = append(all, word[:end]), word[end:]
		}
	}
	return all
}

// joined is a text's words, with nothing between them.
func joined(text string) string { return strings.Join(words(text), "") }

var prompt = sync.OnceValue(func() string { return joined(instructions + " " + voices) })

// source is what drafts must not copy from a skill.
type source struct {
	stems       []string // of its name and description
	isOfSkills  bool
	description string        // joined
	body        func() string // joined
}

// source reads each skill once, since a draft for no skill is held against every description.
func (plan *Plan) source(skill *skills.Skill) *source {
	known, ok := plan.sources.Load(skill)
	if !ok {
		known, _ = plan.sources.LoadOrStore(skill, &source{
			stems: stems(skill.Name + " " + skill.Description), isOfSkills: slices.Contains(stems(skill.Description), "skill"),
			description: joined(skill.Description), body: sync.OnceValue(func() string { return joined(bodyOf(skill)) }),
		})
	}
	return known.(*source)
}

// copies reports whether so many words in a row are from a joined text. A shorter request must be there whole.
func copies(said []string, from string, run int) bool {
	const shortest = 3
	if run = min(run, len(said)); run < shortest {
		return false
	}
	for i := 0; i+run <= len(said); i++ {
		if strings.Contains(from, strings.Join(said[i:i+run], "")) {
			return true
		}
	}
	return false
}

// stems are the beginnings of the words that carry meaning, so that "refunds" meets "refunded" in most languages.
func stems(text string) []string {
	const letters = 5
	topics := lexical.Topics(text)
	for i, topic := range topics {
		runes := []rune(strings.TrimSuffix(topic, "s"))
		topics[i] = string(runes[:min(len(runes), letters)])
	}
	slices.Sort(topics)
	return slices.Compact(topics)
}

func shared(a, sorted []string) (count int) {
	for _, stem := range a {
		if _, found := slices.BinarySearch(sorted, stem); found {
			count++
		}
	}
	return count
}
