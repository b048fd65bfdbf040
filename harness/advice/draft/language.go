package draft

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/skills"
)

// language is known by its script, or by small words that few others have.
type language struct {
	code, name string
	script     *unicode.RangeTable
	words      []string
}

// known lists Japanese before Chinese, whose characters it also uses.
var known = sync.OnceValue(func() []language {
	return []language{
		{code: "ja", name: "Japanese", script: unicode.Hiragana},
		{code: "zh", name: "Chinese", script: unicode.Han},
		{code: "ko", name: "Korean", script: unicode.Hangul},
		{code: "uk", name: "Ukrainian", script: ukrainianLetters},
		{code: "ru", name: "Russian", script: unicode.Cyrillic},
		{code: "ar", name: "Arabic", script: unicode.Arabic},
		{code: "he", name: "Hebrew", script: unicode.Hebrew},
		{code: "hi", name: "Hindi", script: unicode.Devanagari},
		{code: "th", name: "Thai", script: unicode.Thai},
		{code: "el", name: "Greek", script: unicode.Greek},
		{code: "en", name: "English", words: strings.Fields("the and to of for with my you what how this that can need when it")},
		{code: "de", name: "German", words: strings.Fields("der die das und ich nicht ein eine für mit bitte ist wie meine mir")},
		{code: "fr", name: "French", words: strings.Fields("le les et je une pour avec est mon des du pas vous nous dans au peux")},
		{code: "es", name: "Spanish", words: strings.Fields("el los las y mi con del una es quiero necesito cómo qué para por")},
		{code: "pt", name: "Portuguese", words: strings.Fields("o os um uma não meu minha com você quero preciso da é em para por")},
		{code: "it", name: "Italian", words: strings.Fields("il gli di che non mio mia per della è sono vorrei puoi una con del")},
		{code: "nl", name: "Dutch", words: strings.Fields("het een ik van niet mijn voor met je kun hoe wat naar graag")},
		{code: "pl", name: "Polish", words: strings.Fields("się nie jest jak czy dla mój moje proszę że chcę w z")},
		{code: "tr", name: "Turkish", words: strings.Fields("bir ve için bu ile nasıl lütfen benim istiyorum mı")},
		{code: "id", name: "Indonesian", words: strings.Fields("yang dan untuk saya dengan ini tidak tolong bisa dari")},
		{code: "vi", name: "Vietnamese", words: strings.Fields("tôi của và cho không là một được giúp này")},
	}
})

// ukrainianLetters are є, і, ї and ґ, which Russian lacks.
var ukrainianLetters = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 'є', Hi: 'і', Stride: 2}, {Lo: 'ї', Hi: 'ґ', Stride: 'ґ' - 'ї'},
}}

func notLatin(r rune) bool {
	return r > unicode.MaxASCII && unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r)
}

// detect returns the name of a text's language, or "" if it cannot tell.
func detect(text string) string {
	const wordsToWin, foreignShare = 2, 5
	letters, foreign := 0, 0
	for _, r := range text {
		if unicode.IsLetter(r) {
			letters++
		}
		if notLatin(r) {
			foreign++
		}
	}
	said := slices.Compact(slices.Sorted(slices.Values(words(text))))
	best, most := "", wordsToWin-1
	for _, l := range known() {
		inScript := func(r rune) bool { return unicode.Is(l.script, r) }
		if l.script != nil && foreign*foreignShare >= letters && strings.ContainsFunc(text, inScript) {
			return l.name
		}
		if count := shared(l.words, said); count > most {
			best, most = l.name, count
		} else if count == most {
			best = ""
		}
	}
	return best
}

// isOtherLanguage is true only where that is plain: related languages are too easily taken for each other.
func isOtherLanguage(text, wanted string) bool {
	i := slices.IndexFunc(known(), func(l language) bool { return l.name == wanted })
	if i < 0 {
		return false
	}
	found := detect(text)
	inLatin := !strings.ContainsFunc(text, notLatin)
	if known()[i].script != nil {
		return inLatin
	}
	return found != "" && found != wanted && (found == "English" || wanted == "English" || !inLatin)
}

// languagesOf returns each language that a tenth of the cases or of the descriptions are in, the commonest first.
// Drafts do not count, or each run would shift the next. If none is known, it returns one empty name.
func languagesOf(cases []golden.Case, offered []*skills.Skill) []string {
	var inputs, descriptions []string
	for _, c := range cases {
		if c.Origin != golden.ModelLabelled {
			inputs = append(inputs, c.Input)
		}
	}
	for _, skill := range offered {
		descriptions = append(descriptions, skill.Description)
	}
	shares := map[string]float64{}
	for _, texts := range [][]string{inputs, descriptions} {
		counts := map[string]int{}
		for _, text := range texts {
			counts[detect(text)]++
		}
		for name, count := range counts {
			if name != "" && count*10 >= len(texts) {
				shares[name] += float64(count) / float64(len(texts))
			}
		}
	}
	if len(shares) == 0 {
		return []string{""}
	}
	return slices.SortedFunc(maps.Keys(shares), func(a, b string) int {
		return cmp.Or(cmp.Compare(shares[b], shares[a]), cmp.Compare(a, b))
	})
}

// languageName takes over a megabyte once it is compiled, which no other verb should pay for.
var languageName = lazy.Regexp(`^\pL[\pL\pM -]{1,39}$`)

// namedLanguages takes the code of a known language, or the name of any.
func namedLanguages(given []string) (names []string, _ error) {
	for _, name := range given {
		if name = strings.TrimSpace(name); !languageName().MatchString(name) {
			return nil, fmt.Errorf("--language takes a name such as German, or a code such as de, not %q", name)
		}
		for _, l := range known() {
			if strings.EqualFold(name, l.code) || strings.EqualFold(name, l.name) {
				name = l.name
			}
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names, nil
}

func tagOf(language string) string { return strings.ReplaceAll(strings.ToLower(language), " ", "-") }
