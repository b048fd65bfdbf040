package advice

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/harness/summary"
)

// missingWords finds words that set the ignored requests apart from those that reached the skill.
func (r *routed) missingWords() []Request {
	if !enough(len(r.ignored), r.asked) {
		return nil
	}
	listing := r.listing(r.skill)
	ignored := slices.DeleteFunc(sample(r.ignored), func(result *summary.Result) bool { return foreignScript(result.Input, listing) != "" })
	own, hits := r.vocabulary(r.skill), sample(r.hits)
	inHits := holders(hits)
	words, shown := sharedWords(ignored, func(stem string) bool { return !own[stem] && 4*len(inHits[stem].results) <= len(hits) })
	if len(words) == 0 {
		return nil
	}
	return []Request{r.request(MissingWords, shown, len(ignored),
		fmt.Sprintf("%d of its %d requests called nothing; %s say %s, which its description lacks", len(r.ignored), r.asked, part(shown, ignored, r.ignored), quoted(words)),
		fmt.Sprintf("Add %s to the description, in a sentence that says when to use the skill.", quoted(words)))}
}

// missingLanguages finds a script in which the skill mostly fails, though it does not in the rest.
func (r *routed) missingLanguages() (requests []Request) {
	if len(r.ignored) < fewestCases {
		return nil
	}
	listing := r.listing(r.skill)
	ignored := map[string]results{}
	for _, result := range r.ignored {
		if script := foreignScript(result.Input, listing); script != "" {
			ignored[script] = append(ignored[script], result)
		}
	}
	for script, missed := range ignored {
		written := len(missed)
		for _, result := range slices.Concat(r.hits, r.lost, r.malformed) {
			if foreignScript(result.Input, listing) == script {
				written++
			}
		}
		if len(missed) >= fewestCases && 2*len(missed) > written {
			requests = append(requests, r.request(MissingLanguage, missed, written,
				fmt.Sprintf("%d of its %d requests in %s script called nothing, and its description has no such text", len(missed), written, script),
				"Add a sentence in the language of these requests to the description, with the words that they use."))
		}
	}
	return requests
}

// falseTriggers finds a word of the description that the requests in which it wrongly fired share.
func (r *routed) falseTriggers() []Request {
	if !enough(len(r.intruded), max(r.forbidden, r.asked)) {
		return nil
	}
	own, intruded := r.vocabulary(r.skill), sample(r.intruded)
	words, shown := sharedWords(intruded, func(stem string) bool { return own[stem] })
	if len(words) == 0 {
		return nil
	}
	try := fmt.Sprintf(`End the description with "Not for ...", naming what these requests ask for, and narrow or drop %s.`, quoted(words))
	if hits := sample(r.hits); len(holders(hits)[stem(words[0])].results)*2 > len(hits) {
		try = fmt.Sprintf(`End the description with "Not for ...", naming what these requests ask for. Keep %q: most of its own requests say it too.`, words[0])
	}
	return []Request{r.request(FalseTriggers, shown, len(intruded),
		fmt.Sprintf("it fired on %d requests that are not for it; %s say %s, as its description does", len(r.intruded), part(shown, intruded, r.intruded), quoted(words)), try)}
}

func part(shown, read, all results) string {
	if len(read) < len(all) {
		return fmt.Sprintf("%d of %d examined", len(shown), len(read))
	}
	return fmt.Sprintf("%d of them", len(shown))
}

func quoted(words []string) string { return `"` + strings.Join(words, `" or "`) + `"` }
