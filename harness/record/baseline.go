package record

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route/tiers"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/textfile"
	"github.com/skilldrill/skilldrill/skills"
)

// BaselineVersion is the version of the baseline format that this build writes.
const BaselineVersion = 1

// Baseline is an accepted earlier run. It holds no time, path or id, so saving an unchanged
// result again changes no line.
type Baseline struct {
	FormatVersion int              `json:"format_version"`
	Models        []BaselineModel  `json:"models"`
	Neutral       []string         `json:"neutral,omitempty"`
	Skills        []skills.Listing `json:"skills"`
	Cases         []BaselineCase   `json:"cases"`
}

// BaselineModel is a model as it was asked. Builtin has neither an Endpoint nor a Router.
type BaselineModel struct {
	Name      string        `json:"name"`
	Served    []string      `json:"served,omitempty"`
	Endpoint  *model.Config `json:"endpoint,omitempty"`
	Router    *Router       `json:"router,omitempty"`
	Threshold float64       `json:"threshold,omitempty"`
	Tiers     *tiers.Config `json:"tiers,omitempty"`
	Ranker    *Model        `json:"ranker,omitempty"`
}

// BaselineCase is a case with what each model made of it.
type BaselineCase struct {
	ID     string   `json:"id"`
	Expect []string `json:"expect,omitempty"`
	Not    []string `json:"not,omitempty"`
	Weak   bool     `json:"weak,omitempty"`
	// These are for a case with more to it than an input and labels. Terms is golden.Case.Terms.
	Terms     string   `json:"terms,omitempty"`
	All       bool     `json:"all,omitempty"`
	Neutral   []string `json:"neutral,omitempty"`
	Arguments bool     `json:"arguments,omitempty"` // it expects some
	OwnSkills []string `json:"skills,omitempty"`
	// Task identifies a skill or workflow case; its answers are "(passed)" and "(missed)".
	Task *golden.Task      `json:"task,omitempty"`
	Pass *golden.Threshold `json:"pass,omitempty"` // of such a case
	// Answers counts, for each model, the trials that gave each AnswerName.
	Answers map[string]map[string]int `json:"answers"`
	Input   string                    `json:"input"`
}

const (
	errorAnswer     = "(error)"
	malformedAnswer = "(malformed)"
	missedAnswer    = "(missed)"
	passedAnswer    = "(passed)"
	rightArguments  = "(right arguments)"
	wrongArguments  = "(wrong arguments)"
	answerSeparator = " + "
	// A skill's own name may hold the separator.
	escapedSeparator = ` \+ `
)

// AnswerTo is AnswerName for a case of any kind.
func AnswerTo(c *golden.Case, answer golden.Answer) string {
	switch {
	case c.Task == nil || answer.Errored:
		return AnswerName(answer)
	case answer.Missed:
		return missedAnswer
	default:
		return passedAnswer
	}
}

// AnswerName spells an answer: the skills that fired, "no_skill", "(malformed)" or "(error)".
// Arguments that were judged add "(right arguments)" or "(wrong arguments)".
func AnswerName(answer golden.Answer) string {
	parts := slices.Sorted(slices.Values(answer.Fired))
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(part, answerSeparator, escapedSeparator)
	}
	switch {
	case answer.Errored:
		return errorAnswer
	case answer.Malformed:
		parts = append(parts, malformedAnswer)
	case answer.Arguments == golden.Correct:
		parts = append(parts, rightArguments)
	case answer.Arguments == golden.Wrong:
		parts = append(parts, wrongArguments)
	case len(parts) == 0:
		return skills.NoSkill
	}
	return strings.Join(parts, answerSeparator)
}

// ParseAnswer is the reverse of AnswerName.
func ParseAnswer(name string) golden.Answer {
	if name == passedAnswer || name == missedAnswer {
		return golden.Answer{Missed: name == missedAnswer}
	}
	answer := golden.Answer{Errored: name == errorAnswer}
	for part := range strings.SplitSeq(name, answerSeparator) {
		switch part {
		case malformedAnswer:
			answer.Malformed = true
		case rightArguments:
			answer.Arguments = golden.Correct
		case wrongArguments:
			answer.Arguments = golden.Wrong
		case skills.NoSkill, errorAnswer:
		default:
			answer.Fired = append(answer.Fired, strings.ReplaceAll(part, escapedSeparator, answerSeparator))
		}
	}
	return answer
}

// AsRun returns a run that gave the baseline's answers, so that two baselines can be compared.
func (b *Baseline) AsRun(path string) *Run {
	run := &Run{Header: Header{FormatVersion: FormatVersion, ID: filepath.Base(path), Repeat: MaxRepeat}, End: &End{}}
	at := problem.Position{Path: path}
	for _, listing := range b.Skills {
		run.Skills = append(run.Skills, Skill{Listing: listing, Hash: listing.Hash(), Source: at})
	}
	for _, m := range b.Models {
		run.Models = append(run.Models, Model{Name: m.Name, Endpoint: m.Endpoint, Tiers: m.Tiers, Ranker: m.Ranker, Router: m.Router, Threshold: m.Threshold})
	}
	for i, stored := range b.Cases {
		c := stored.asCase(at)
		run.Cases = append(run.Cases, c)
		for _, m := range b.Models {
			trial := Trial{Model: m.Name, Case: c.ID}
			if len(m.Served) > 0 { // a baseline says which models answered, but not which answered what
				trial.Served = m.Served[i%len(m.Served)]
			}
			for _, name := range stored.answersInOrder(m.Name) {
				answer := ParseAnswer(name)
				trial.Outcome, trial.Fired, trial.Malformed = c.Score(answer, b.Neutral).Outcome, answer.Fired, ""
				if answer.Malformed {
					trial.Malformed = "malformed"
				}
				if trial.Mismatches = nil; answer.Missed {
					trial.Mismatches = []string{"missed in this baseline"}
				}
				trial.Arguments = storedCheck(answer.Arguments)
				for range stored.Answers[m.Name][name] {
					run.Trials = append(run.Trials, trial)
					trial.Repeat++
				}
			}
			if trial.Repeat > 0 { // a case with a gate of its own may have more trials than the run had repeats
				run.Repeat = min(run.Repeat, trial.Repeat)
			}
		}
	}
	if run.Neutral = b.Neutral; len(run.Trials) == 0 {
		run.Repeat = 1
	}
	return run
}

// answersInOrder puts the commonest answer of a skill or workflow case first, since a comparison
// starts with only the first of its trials.
func (c *BaselineCase) answersInOrder(model string) []string {
	counts := c.Answers[model]
	names := slices.Sorted(maps.Keys(counts))
	if c.Task != nil {
		slices.SortStableFunc(names, func(a, b string) int { return counts[b] - counts[a] })
	}
	return names
}

// Save writes the baseline as JSON with one model, skill or case on each line.
func (b *Baseline) Save(path string) error {
	out := bytes.NewBufferString(fmt.Sprintf(`{"format_version":%d`, b.FormatVersion))
	writeLines(out, "models", b.Models)
	if len(b.Neutral) > 0 {
		writeLines(out, "neutral", b.Neutral)
	}
	writeLines(out, "skills", b.Skills)
	writeLines(out, "cases", b.Cases)
	out.WriteString("}\n")
	return textfile.Replace(path, out.Bytes())
}

func writeLines[T any](out *bytes.Buffer, key string, items []T) {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	fmt.Fprintf(out, ",\n%q:[", key)
	for i := range items {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteByte('\n')
		_ = encoder.Encode(&items[i]) // plain data, into memory
		out.Truncate(out.Len() - 1)
	}
	out.WriteString("\n]")
}

// ReadBaseline reads a file written by Save.
func ReadBaseline(path string) (*Baseline, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	at := problem.Position{Path: path}
	if err := checkVersion(text, at, "baseline", RouterFormatVersion); err != nil {
		return nil, err
	}
	var baseline Baseline
	if err := json.Unmarshal(text, &baseline); err != nil {
		if _, located := document.ParseJSON(text, problem.Position{Path: path, Line: 1}); located != nil {
			return nil, located // such as a merge conflict
		}
	} else if baseline.FormatVersion > 0 && len(baseline.Models) > 0 && len(baseline.Cases) > 0 {
		return &baseline, baseline.checkCounts(at, MaxRepeat)
	}
	return nil, problem.New(at, "neither a baseline nor a run record; --save-baseline and --out write them")
}

func (b *Baseline) checkCounts(at problem.Position, most int) error {
	for _, c := range b.Cases {
		for _, counts := range c.Answers {
			for answer, count := range counts {
				if count < 1 || count > most {
					return problem.New(at, "case %s counts %s %d times, which no run can have", c.ID, answer, count)
				}
			}
		}
	}
	return nil
}
