package advice

import (
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// A routing pattern needs fewestCases, and one in every rarest of the cases that could show it.
const fewestCases, rarest = 3, 7

func enough(cases, of int) bool { return cases >= fewestCases && cases*rarest >= of }

type results = []*summary.Result

// routed is how one model treated one skill. Undecided cases are left out.
type routed struct {
	skill   *record.Skill
	builtin bool

	// Of the cases that expect it:
	asked                    int
	hits, ignored, malformed results
	lost                     results
	lostTo                   map[string]results

	// Of those that forbid it by name, and of those in which it fired though forbidden:
	forbidden int
	intruded  results
}

func ofRouting(run *record.Run, model *summary.Model, all catalogue) (requests []Request) {
	if len(model.Misses) < fewestCases {
		return nil
	}
	bySkill := make(map[string]*routed, len(all))
	for name, skill := range all {
		bySkill[name] = &routed{skill: skill, builtin: model.Definition.Ranks}
	}
	var asked, malformed int
	for i := range model.Results {
		result := &model.Results[i]
		// Wrong arguments say nothing of the description, so only the choice counts here.
		choice := choiceOf(model, i)
		if result.Weak || !result.Routes() || result.Kind == grade.OverBudget || result.OwnCatalogue() || !choice.Passes() && !choice.Fails() {
			continue
		}
		var unwanted []string
		if choice.Fails() {
			unwanted = grade.Choice(result.Case, &result.Miss.Transcript, run.Neutral).Unwanted
		}
		enter(bySkill, result, choice.Passes(), unwanted, run.Neutral)
	}
	for _, r := range bySkill {
		asked, malformed = asked+r.asked, malformed+len(r.malformed)
	}
	for _, r := range bySkill {
		requests = slices.Concat(requests, r.withImprove(slices.Concat(r.lookAlikes(all), r.missingLanguages(), r.missingWords())),
			r.falseTriggers(), r.malformedCalls(malformed-len(r.malformed), asked-r.asked))
	}
	return requests
}

func choiceOf(model *summary.Model, i int) (choice summary.Tally) {
	for _, trial := range model.Rows[i].First(model.Results[i].Trials) {
		choice.Count(trial.Answered(), trial.Answered() && (trial.Passed() || !grade.OfChoice(trial.Scores.Missed().Name)))
	}
	return choice
}

func enter(bySkill map[string]*routed, result *summary.Result, hit bool, unwanted, neutral []string) {
	for _, name := range result.Not {
		if r := bySkill[name]; r != nil {
			r.forbidden++
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(unwanted))) {
		if r := bySkill[name]; r != nil && result.Forbids(name, neutral) {
			r.intruded = append(r.intruded, result)
		}
	}
	// A case that accepts several skills is no one owner's.
	if len(result.Expect) != 1 || bySkill[result.Expect[0]] == nil {
		return
	}
	r := bySkill[result.Expect[0]]
	r.asked++
	switch {
	case hit:
		r.hits = append(r.hits, result)
	case result.Kind == grade.Malformed:
		r.malformed = append(r.malformed, result)
	case result.Kind == grade.CalledNothing:
		r.ignored = append(r.ignored, result)
	case len(unwanted) > 0:
		if r.lostTo == nil {
			r.lostTo = map[string]results{}
		}
		r.lost, r.lostTo[unwanted[0]] = append(r.lost, result), append(r.lostTo[unwanted[0]], result)
	}
}

func (r *routed) request(pattern Pattern, shown results, of int, summary, try string) Request {
	request := Request{Skill: r.skill.Name, Pattern: pattern, Of: of, Summary: summary, Try: try}
	for _, result := range shown {
		request.add(Quote{Case: result.ID, Source: result.Source, Input: result.Input, Detail: result.Detail})
	}
	return request
}

// withImprove points to improve where the skill lost half of its requests, and at least the five that it takes
// to confirm a gain. The pointer is a request of its own if those misses share no pattern.
func (r *routed) withImprove(patterns []Request) []Request {
	const fewestMisses = 5
	missed := slices.Concat(r.ignored, r.lost)
	if len(missed) < fewestMisses || 2*len(missed) < r.asked {
		return patterns
	}
	try := fmt.Sprintf("`%s` tries new descriptions, and confirms one on held-out cases.",
		phrase.Command("skilldrill", "improve", r.skill.Name))
	if len(patterns) == 0 {
		summary := fmt.Sprintf("%d of its %d requests went elsewhere or to no skill", len(missed), r.asked)
		return []Request{r.request(FrequentMisses, missed, r.asked, summary, try)}
	}
	for i := range patterns {
		patterns[i].Try += " " + try
	}
	return patterns
}

// lookAlikes finds a rival that took most of what the skill lost. Misses that scatter are noise.
func (r *routed) lookAlikes(all catalogue) (requests []Request) {
	for name, taken := range r.lostTo {
		rival := all[name]
		if rival == nil || !enough(len(taken), r.asked) || 2*len(taken) <= len(r.lost) {
			continue
		}
		own, theirs := r.vocabulary(r.skill), r.vocabulary(rival)
		try := fmt.Sprintf("Say in the description what sets it apart from %s, and in that of %s (%s) that such requests are for %s.", name, name, rival.Source, r.skill.Name)
		if words, _ := sharedWords(sample(taken), func(stem string) bool { return theirs[stem] && !own[stem] }); len(words) > 0 {
			try += fmt.Sprintf(" They say %s, which only %s has.", quoted(words), name)
		}
		requests = append(requests, r.request(LookAlike, taken, r.asked, fmt.Sprintf("%d of its %d requests went to %s", len(taken), r.asked, name), try))
	}
	return requests
}

// malformedCalls blames the skill only if the model does much better with the others.
func (r *routed) malformedCalls(elsewhere, askedElsewhere int) []Request {
	if !enough(len(r.malformed), r.asked) || len(r.malformed)*askedElsewhere < 3*elsewhere*r.asked {
		return nil
	}
	return []Request{r.request(MalformedCalls, r.malformed, r.asked,
		fmt.Sprintf("%d of its %d requests got a malformed call, against %d of %d for other skills", len(r.malformed), r.asked, elsewhere, askedElsewhere),
		"If the calls misname it, give it the name that the model reaches for, and take other tools' names out of the description. If their arguments cannot be read, give input_schema fewer and flatter fields.")}
}
