package dashboard

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/reports/overview"
)

// trialDetail is what an opened case shows of one trial.
type trialDetail struct {
	Model      string   `json:"model,omitempty"`
	Title      string   `json:"title,omitempty"`
	Outcome    string   `json:"outcome"`
	Facts      string   `json:"facts,omitempty"`
	Problems   []string `json:"problems,omitempty"`
	Candidates [][2]any `json:"candidates,omitempty"`
	Text       string   `json:"text,omitempty"`
	Raw        string   `json:"raw,omitempty"`
	// Drawn is a task's timeline and a drill's ledger, as the templates drew and escaped them.
	Drawn string `json:"drawn,omitempty"`
}

// allowance is how much detail the cases may have. They come worst first, so those get it.
type allowance struct {
	text      int  // bytes of any one
	timelines int  // still to be drawn
	trials    int  // of a case on a model
	passing   bool // the replies of cases that passed are kept too
	shortlist int  // unless zero, the most candidates of a trial, and cases that passed keep none

	spent bool // something was left out
	err   error
}

func (a *allowance) detailsOf(c overview.Case) (details []trialDetail) {
	for _, s := range c.Standings {
		shown := 0
		for _, trial := range s.Trials {
			if trial == nil {
				continue
			}
			// When not all fit, the correct trials of a case that missed make way.
			if shown == a.trials || len(s.Trials) > a.trials && s.Result.Tally.Bad > 0 && trial.Passed() {
				a.spent = true
				continue
			}
			shown++
			details = append(details, a.detailOf(trial, s))
		}
	}
	return details
}

func (a *allowance) detailOf(trial *record.Trial, s overview.Standing) trialDetail {
	detail := trialDetail{Model: s.Model, Title: s.Model, Outcome: string(trial.Outcome), Facts: factsOf(trial)}
	if len(s.Trials) > 1 {
		detail.Title += fmt.Sprintf(", trial %d", trial.Repeat+1)
	}
	problems := []string{trial.Error, trial.Malformed}
	for _, score := range trial.Scores {
		if score.Result == grade.Miss && !grade.OfChoice(score.Name) {
			detail.Outcome, problems = string(golden.Wrong), append(problems, cmp.Or(score.Why, "missed "+score.Name))
		}
	}
	if trial.Drill != nil { // its findings are drawn below
		detail.Outcome, problems = string(s.Status), nil
	}
	for _, problem := range problems {
		if problem != "" {
			detail.Problems = append(detail.Problems, clip(a.text, problem))
		}
	}
	candidates := trial.Candidates
	if a.shortlist > 0 && s.Result.Miss == nil {
		candidates = nil
	} else if a.shortlist > 0 {
		candidates = candidates[:min(len(candidates), a.shortlist)]
	}
	for _, candidate := range candidates {
		detail.Candidates = append(detail.Candidates, [2]any{candidate.Skill, math.Round(candidate.Score*1000) / 1000})
	}
	if a.passing || s.Result.Miss != nil {
		detail.Text, detail.Raw = clip(a.text, trial.Text), clip(a.text, trial.Raw)
	}
	switch {
	case trial.Task == nil && trial.Drill == nil && trial.Conversation == nil:
	case a.timelines == 0:
		a.spent = true
	default:
		a.timelines--
		drawn, err := draw(trial, s)
		detail.Drawn, a.err = strings.Map(visible, drawn), cmp.Or(a.err, err)
	}
	return detail
}

// side is one of the conversations that are drawn next to each other.
type side struct {
	Title string
	Trial *record.Trial
}

func draw(trial *record.Trial, s overview.Standing) (string, error) {
	if trial.Conversation == nil {
		return render("trial", trial)
	}
	sides := []side{{Trial: trial}}
	if other := s.Contrast(trial); other != nil {
		sides = []side{{"As it is", trial}, {"On the variant " + other.Variant, other}}
	}
	return render("sides", sides)
}

func factsOf(trial *record.Trial) string {
	var facts []string
	add := func(when bool, fact string) {
		if when {
			facts = append(facts, fact)
		}
	}
	add(len(trial.Fired) > 0, "called "+strings.Join(trial.Fired, ", "))
	add(trial.Purpose != "", "extra trial ("+words(trial.Purpose)+"), outside the rates")
	add(trial.Cached, "from the cache")
	add(trial.Served != "", "served by "+trial.Served)
	add(trial.Attempts > 0 && trial.LatencyMS > 0, duration(time.Duration(trial.LatencyMS*float64(time.Millisecond))))
	add(trial.Attempts > 1, phrase.Plural(trial.Attempts, "attempt"))
	add(trial.Tokens.Input > 0, trial.Tokens.String())
	for _, score := range trial.Scores {
		add(score.Result == grade.Measured, words(score.Name)+" "+phrase.Number(score.Value))
	}
	return strings.Join(facts, " · ")
}
