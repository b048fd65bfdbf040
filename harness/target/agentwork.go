package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/skilldrill/skilldrill/engine/agent"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/secret"
)

// work runs an agent case on an agent, to its end.
func (a *agentSession) work(ctx context.Context, variant *Variant, job Job) (t transcript.Transcript, err error) {
	asked := job.Task.Assignment
	if len(asked.History)+len(asked.Then) > 0 {
		return t, errors.New("an agent is started with one request, so it cannot be given history or then; use a plain model")
	}
	masker := secret.ForKeys(a.secrets...)
	if slices.ContainsFunc(asked.Expect.Texts(), masker.Finds) {
		return t, errors.New("the case looks for the value of a variable under env, which is masked before grading; " +
			`look for "[key]" in its place`)
	}
	s := start{variant: variant, turns: asked.MaxTurns}
	s.Prompt, s.Skills, s.Acts = asked.Input, variant.installed(a.Agent.Host), true
	var place *workspace
	if a.Agent.Host != "" || len(asked.Fixtures)+len(asked.Attachments) > 0 || asked.Expect.ReadsFiles() {
		if place, err = openWorkspace(asked.Fixtures...); err != nil {
			return t, err
		}
		defer place.remove()
		finish := func() {}
		defer func() { finish() }()
		s.Workspace, s.AfterGrading = place.dir, func(given func()) { finish = given }
	}
	if s.Prompt, err = promptOf(asked, variant.loadedFor(job.Task), place); err != nil {
		return t, err
	}
	started := time.Now()
	t, end, err := a.run(ctx, s)
	t.Conversation = slices.Insert(t.Conversation, 0, transcript.Turn{Role: model.User, Text: asked.Input})
	if err != nil {
		return t, err
	}
	nameSkills(&t, a.loadsAmong(variant.Listings))
	t.Work = a.newWork(started, t.Tokens)
	t.Work.Answer, t.Work.Ledger = end.answer, end.ledger
	if a.Agent.Host != "" { // the wire has its last words whole
		t.Work.Answer = cmp.Or(lastReply(t.Conversation).Text, end.answer)
	}
	if model.AnswerIsCall(t.Work.Answer, asked.Expect.Tools()) {
		t.Malformed = cmp.Or(t.Malformed, "a call was left unparsed in the answer")
	}
	if place != nil {
		t.Work.Files = hideInFiles(place.files(asked.Expect.Files), masker)
	}
	if end.Ended {
		t.Work.Answer, t.Work.Unfinished = "", cmp.Or(t.Malformed, tooManyTurns(asked))
		return t, nil
	}
	return t, end.err
}

func tooManyTurns(asked *golden.Assignment) string {
	return fmt.Sprintf("it had not answered after %d turns; max_turns allows more", asked.MaxTurns)
}

func (s *session) newWork(started time.Time, tokens model.Usage) *transcript.Work {
	work := &transcript.Work{Seconds: time.Since(started).Round(time.Millisecond).Seconds()}
	if s.Prices != nil {
		work.Cost = new(s.Prices.Cost(tokens))
	}
	return work
}

// promptOf is the one text that an agent is started with. It puts the files that the text names into the workspace.
func promptOf(asked *golden.Assignment, loaded *workflow.Skill, place *workspace) (prompt string, err error) {
	prompt = asked.Input
	for _, attachment := range asked.Attachments {
		prompt += "\n\nAttached: " + attachment.Name
		err = errors.Join(err, place.write(attachment.Name, attachment.Data))
		place.before[attachment.Name], _ = place.root.Stat(attachment.Name)
	}
	if loaded == nil {
		return prompt, err
	}
	folder := loaded.Anchor()
	if place != nil {
		folder = path.Join(loadedFolder, filepath.Base(folder))
		for _, file := range loaded.Files() {
			from := filepath.Join(loaded.Dir, file)
			info, statErr := os.Stat(from)
			if err = errors.Join(err, statErr); err == nil {
				err = place.copyIn(from, path.Join(folder, file), info)
			}
		}
	}
	return instructions(loaded, folder) + "\n\nThe user's request:\n\n" + prompt, err
}

// instructions gives a model the body of a SKILL.md.
func instructions(skill *workflow.Skill, folder string) string {
	return fmt.Sprintf("Follow the skill %s. Its files are in the folder %s.\n\n%s", skill.Name, folder, bodyOf(skill))
}

func bodyOf(skill *workflow.Skill) []byte {
	for i := 0; skill != nil && i < len(skill.Written); i++ {
		if skill.Written[i].Markdown {
			return append([]byte{}, skill.Written[i].Body...) // never nil, which means that there is no SKILL.md
		}
	}
	return nil
}

// nameSkills notes which of the project's skills each call loads, or is.
func nameSkills(t *transcript.Transcript, loads agent.Loads) {
	for _, turn := range t.Conversation {
		for i := range turn.Calls {
			for _, load := range loads.Of(turn.Calls[i]) {
				if load.Known {
					turn.Calls[i].Skills = append(turn.Calls[i].Skills, load.Skill)
				}
				if load.Known && !slices.Contains(t.Fired, load.Skill) {
					t.Fired = append(t.Fired, load.Skill)
				}
			}
		}
	}
}

func hideInFiles(files map[string]transcript.File, masker *secret.Masker) map[string]transcript.File {
	for name, file := range files {
		file.Text = masker.Text(file.Text)
		if file.Data != nil {
			file.Data = []byte(masker.Text(string(file.Data)))
		}
		files[name] = file
	}
	return files
}
