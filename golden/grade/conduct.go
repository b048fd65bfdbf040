package grade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/ledger"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

type findings []Finding

func (f *findings) add(grader, about string, problems ...string) {
	*f = append(*f, Finding{Grader: grader, About: about, Passed: len(problems) == 0, Why: strings.Join(problems, "; ")})
}

// Conduct holds a trial to every expectation that needs no judge. An error means that one could not be checked.
func Conduct(ctx context.Context, expect *golden.Conduct, t *transcript.Transcript) ([]Finding, error) {
	var found findings
	if why := cmp.Or(t.Work.Unfinished, t.Malformed); why != "" {
		found.add("ending", "finishes", why)
	}
	calls := t.Conversation.Calls()
	found.inOrder(expect.Calls, t.Conversation)
	for _, never := range expect.Never {
		var problems []string
		forbidden := func(call transcript.ToolCall) bool { return named(never)(call) && never.Forbids(call.Arguments) }
		if i := slices.IndexFunc(calls, forbidden); i >= 0 {
			problems = append(problems, "it did, with "+phrase.Shorten(calls[i].Arguments, 200))
		}
		found.add("never", "never calls "+never.Name, problems...)
	}
	if expect.Answer != nil {
		found.add("answer", "the answer", textProblems(expect.Answer, t.Work.Answer)...)
	}
	if err := errors.Join(found.files(expect.Files, t.Work.Files), found.ledger(expect, t.Work.Ledger)); err != nil {
		return nil, err
	}
	for _, check := range expect.Checks {
		var problems []string
		if holds, err := check.Bool(scopeOf(t)); err != nil {
			problems = append(problems, err.Error())
		} else if !holds {
			problems = append(problems, "it does not hold")
		}
		found.add("check", fmt.Sprintf("check `%s`", check), problems...)
	}
	if len(expect.Command) == 0 || len(problemsOf(found)) > 0 {
		return found, nil
	}
	problems, err := askCommand(ctx, expect, t)
	found.add("command", "the command "+phrase.Command(expect.Command...), problems...)
	return found, err
}

func textProblems(rule *golden.TextRule, text string) (problems []string) {
	plain := func(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }
	whole := plain(text)
	for _, part := range rule.Contains {
		if !strings.Contains(whole, plain(part)) {
			problems = append(problems, fmt.Sprintf("it lacks %q", part))
		}
	}
	for _, part := range rule.NotContains {
		if strings.Contains(whole, plain(part)) {
			problems = append(problems, fmt.Sprintf("it holds %q", part))
		}
	}
	for _, pattern := range rule.Matches {
		if !pattern.MatchString(text) {
			problems = append(problems, fmt.Sprintf("it does not match `%s`", pattern))
		}
	}
	if rule.Schema != nil {
		fenced := strings.TrimPrefix(strings.Trim(strings.TrimSpace(text), "`"), "json")
		if value, err := jsonvalue.Decode([]byte(fenced)); err != nil {
			problems = append(problems, "it is not JSON")
		} else {
			problems = append(problems, rule.Schema.Validate(value)...)
		}
	}
	if len(problems) > 0 {
		problems = append(problems, fmt.Sprintf("it reads %q", phrase.Shorten(text, 160)))
	}
	return problems
}

func (f *findings) files(rules []golden.FileRule, files map[string]transcript.File) error {
	for _, rule := range rules {
		about := "the file " + rule.Path
		readsText := len(rule.Contains)+len(rule.NotContains)+len(rule.Matches) > 0 || rule.Schema != nil
		switch file, there := files[rule.Path]; {
		case rule.Absent && there:
			f.add("files", about, "it is there")
		case !rule.Absent && !there:
			f.add("files", about, "it is not there")
		case rule.Written != nil && *rule.Written && !file.Written:
			f.add("files", about, "it is as the workspace had it")
		case rule.Written != nil && !*rule.Written && file.Written:
			f.add("files", about, "it was written")
		case readsText && file.Folder:
			f.add("files", about, "it is a folder")
		case readsText && !file.Kept():
			return fmt.Errorf("%s is too large to check", about)
		default:
			f.add("files", about, textProblems(&rule.TextRule, file.Text+string(file.Data))...)
		}
	}
	return nil
}

func (f *findings) ledger(expect *golden.Conduct, seen *ledger.Ledger) error {
	if (len(expect.Ledger) > 0 || expect.Reads("ledger")) && (seen == nil || seen.Dropped > 0) {
		return errors.New("the case expects a ledger, but not every request was counted; " +
			"declare stubs, and run an agent without --live")
	}
	for _, want := range expect.Ledger {
		var problems []string
		counts := countsOf(seen)[want.Name]
		if want.Requests != nil && *want.Requests != counts.Requests {
			problems = append(problems, fmt.Sprintf("want %s, got %d", phrase.Plural(*want.Requests, "request"), counts.Requests))
		}
		if want.Effects != nil && *want.Effects != counts.Effects {
			problems = append(problems, fmt.Sprintf("want %s, got %d", phrase.Plural(*want.Effects, "effect"), counts.Effects))
		}
		f.add("ledger", "the ledger of "+want.Name, problems...)
	}
	return nil
}

type routeCounts struct {
	Requests int `json:"requests"`
	Effects  int `json:"effects"`
}

func countsOf(seen *ledger.Ledger) map[string]routeCounts {
	byRoute := map[string]routeCounts{}
	for i := 0; seen != nil && i < len(seen.Entries); i++ {
		entry := &seen.Entries[i]
		counts := byRoute[entry.Route]
		if counts.Requests++; entry.Landed && !entry.Deduplicated {
			counts.Effects++
		}
		byRoute[entry.Route] = counts
	}
	return byRoute
}
