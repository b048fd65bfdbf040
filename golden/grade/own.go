package grade

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/sandbox"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/secret"
	"github.com/skilldrill/skilldrill/internal/tail"
)

const commandTimeout = time.Minute

// stackTrace is how Python and Node report an exception, for which both exit with 1.
var stackTrace = lazy.Regexp(`(?m)^Traceback \(most recent call last\)|^Node\.js v\d`)

// viewOf is a trial as the user's own checks and commands see it, in JSON.
func viewOf(t *transcript.Transcript) []byte {
	calls, files := []any{}, map[string]any{}
	for _, call := range t.Conversation.Calls() {
		calls = append(calls, map[string]any{"name": call.Name, "arguments": jsonOrText(call.Arguments), "result": jsonOrText(call.Result)})
	}
	for path, file := range t.Work.Files {
		if files[path] = file.Text; !file.Kept() {
			files[path] = nil // it is too large, and must not pass for an empty one
		}
	}
	tokens, _ := tokensOf(t)
	view, _ := json.Marshal(map[string]any{ // plain data
		"answer": t.Work.Answer, "calls": calls, "skills": append([]string{}, t.Fired...), "files": files,
		"turns": t.Conversation.Replies(), "tokens": int(tokens), "ledger": countsOf(t.Work.Ledger),
	})
	return view
}

func jsonOrText(text string) any {
	if json.Valid([]byte(text)) {
		return json.RawMessage(text)
	}
	return text
}

func scopeOf(t *transcript.Transcript) expr.Scope {
	view, _ := jsonvalue.Decode(viewOf(t))
	fields, _ := view.(map[string]any)
	return func(name string) (any, bool) {
		value, known := fields[name]
		return value, known
	}
}

// askCommand runs the user's grader, with the trial on its standard input and a copy of its files.
// Exit code 0 is a pass, and 1 with a reason on standard output is a miss. A crash is neither.
func askCommand(ctx context.Context, expect *golden.Conduct, t *transcript.Transcript) (problems []string, err error) {
	dir, err := os.MkdirTemp("", "skilldrill-files-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	for path, file := range t.Work.Files {
		if full := filepath.Join(dir, path); filepath.IsLocal(path) && file.Kept() && !file.Folder { // a record may come from elsewhere
			err = errors.Join(err, os.MkdirAll(filepath.Dir(full), 0o755), os.WriteFile(full, append([]byte(file.Text), file.Data...), 0o644))
		}
	}
	if err != nil {
		return nil, err
	}
	var reason, log tail.Buffer
	cmd := exec.Command(expect.Command[0], expect.Command[1:]...) //nolint:noctx // it is ended below, with its children
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.Env = bytes.NewReader(viewOf(t)), &reason, &log, []string{"SKILLDRILL_FILES=" + dir}
	for _, name := range secret.MachineVariables() {
		if value, set := os.LookupEnv(name); set {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	process, err := sandbox.Start(cmd, sandbox.Policy{WorkDir: expect.CommandDir})
	if err == nil {
		bounded, cancel := context.WithTimeout(ctx, commandTimeout)
		defer cancel()
		defer context.AfterFunc(bounded, process.Kill)()
		err = process.Wait()
	}
	why, complaint := phrase.OneLine(reason.String()), phrase.OneLine(log.String())
	asserted := strings.Contains(complaint, "AssertionError")
	crashed := complaint != "" && !asserted && (why == "" || stackTrace().MatchString(log.String()))
	switch exit, exited := errors.AsType[*exec.ExitError](err); {
	case err == nil:
		return nil, nil
	case exited && exit.ExitCode() == 1 && !crashed:
		return []string{phrase.Shorten(cmp.Or(why, complaint, "it exited with 1"), 400)}, nil
	default:
		return nil, fmt.Errorf("the case's command: %w: %s", err, phrase.Shorten(complaint, 400))
	}
}
