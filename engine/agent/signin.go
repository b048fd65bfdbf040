package agent

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/sandbox"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/realpath"
	"github.com/skilldrill/skilldrill/internal/tail"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

// pause is a silence that is longer than the gap between two commands of one reply, and shorter than a model's reply.
const pause = 500 * time.Millisecond

// signInKind is what differs between the hosts that may run on their user's sign-in.
type signInKind struct {
	// start may name the folder that holds the sign-in, and never reads the sign-in.
	start func(trial hostTrial, getenv func(string) string) hostStart
	// read takes in one line of its output, or nil after a pause.
	read func(line []byte, events *Events)
	// callsByName starts the word by which a prompt loads a skill with no event.
	callsByName string
	// check, unless empty, are arguments with which the host must succeed for a load to be visible.
	check []string
}

func signInKinds() map[hosts.Name]signInKind {
	return map[hosts.Name]signInKind{
		hosts.ClaudeCode: {start: startClaudeSignedIn, read: readClaudeEvent, callsByName: "/"},
		hosts.Codex: {
			start: startCodexSignedIn, read: readCodexEvent, callsByName: "$",
			check: []string{"sandbox", "--", "cat", "/dev/null"},
		},
	}
}

// SignedIn is a host that talks to its maker by itself, on its user's sign-in. No gateway stands between them,
// so all that is known of a trial comes from the events that the host prints.
type SignedIn struct {
	*host
	kind signInKind
}

// NewSignedIn returns nil for a host that cannot be run in that way.
func NewSignedIn(name hosts.Name, getenv func(string) string) *SignedIn {
	kind, known := signInKinds()[name]
	if !known {
		return nil
	}
	return &SignedIn{newHost(name, getenv), kind}
}

// Enough reports whether a trial has shown all that it needs to.
type Enough func(transcript.Conversation) bool

// Events is what a host's output says of one trial. It keeps no tool's result, which could be any file of the user's.
type Events struct {
	Conversation transcript.Conversation
	Served       string
	// Offered holds the names of the skills that the host is known to have.
	Offered []byte
	// Ended is set if the host was stopped before its own end.
	Ended bool

	replyID  string
	replying bool            // the last turn may yet get more calls
	running  map[string]bool // commands, by id
	finished bool
	failure  string
}

// Prepare also checks that the host's own sandbox works, where a command that it blocks leaves no event.
func (s *SignedIn) Prepare(ctx context.Context) (string, error) {
	version, err := s.host.Prepare(ctx)
	if err != nil || s.kind.check == nil {
		return version, err
	}
	ctx, cancel := context.WithTimeout(ctx, versionPatience)
	defer cancel()
	at, remove, err := s.newPlaces()
	if err != nil {
		return "", err
	}
	defer remove()
	if _, err = runToEnd(ctx, s.command(at, hostStart{args: s.kind.check}), sandbox.Policy{WorkDir: at.home}); err != nil {
		return "", fmt.Errorf("%s's own sandbox does not start here, so it could load no skill: %w", s.facts.Title, err)
	}
	return version, nil
}

// Watch runs one routing trial. It stops the host once enough holds of the replies that are complete.
func (s *SignedIn) Watch(ctx context.Context, launch Launch, enough Enough) (Events, error) {
	at, remove, err := s.newPlaces()
	if err != nil {
		return Events{}, err
	}
	defer remove()
	at.workspace = realpath.Of(launch.Workspace)
	trial := hostTrial{Launch: launch, places: at}
	if err := cmp.Or(s.checkVisible(launch), s.checkIsolation(trial)); err != nil {
		return Events{}, err
	}
	if trial.plugins, err = s.install(launch.Skills, at); err != nil {
		return Events{}, err
	}
	start := s.kind.start(trial, s.getenv)
	cmd := s.command(at, start)
	// These lead to the user's keychain and network. No variable that holds a key or a token is passed on.
	cmd.Env = append(cmd.Env, inherited(s.getenv, "USER", "LOGNAME", "HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy",
		"SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS")...)
	if s.getenv("CLAUDE_CONFIG_DIR") == "" { // naming even the usual folder changes where it looks for its sign-in
		cmd.Env = slices.DeleteFunc(cmd.Env, func(pair string) bool { return strings.HasPrefix(pair, "CLAUDE_CONFIG_DIR=") })
	}
	cmd.Dir, cmd.Stdin = at.workspace, strings.NewReader(cmp.Or(start.input, launch.Prompt))
	return s.follow(ctx, cmd, enough)
}

func inherited(getenv func(string) string, names ...string) (pairs []string) {
	for _, name := range names {
		if value := getenv(name); value != "" {
			pairs = append(pairs, name+"="+value)
		}
	}
	return pairs
}

// checkVisible refuses a trial whose outcome the events would not show.
func (s *SignedIn) checkVisible(launch Launch) error {
	if launch.Acts {
		return errors.New(
			"with --sign-in a host cannot be confined, so it runs only routing cases; use an API key for agent cases")
	}
	words := strings.FieldsFunc(launch.Prompt, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'`,;!?()[]", r) })
	if s.kind.callsByName == "/" { // a command counts only at the start
		words = words[:min(len(words), 1)]
	}
	for _, word := range words {
		name, isCall := strings.CutPrefix(strings.TrimRight(word, ".:"), s.kind.callsByName)
		isNamed := func(skill Skill) bool { return name == skill.Name || name == skill.shortName() }
		if isCall && slices.ContainsFunc(launch.Skills, isNamed) {
			return fmt.Errorf("%s does not report loading %s, so with --sign-in this case cannot be scored; "+
				"use an API key", s.facts.Title, word)
		}
	}
	return nil
}

func (s *SignedIn) follow(ctx context.Context, cmd *exec.Cmd, enough Enough) (Events, error) {
	var log tail.Buffer
	output, input := io.Pipe()
	cmd.Stdout, cmd.Stderr = input, &log
	process, err := sandbox.Start(cmd, sandbox.Policy{WorkDir: cmd.Dir})
	if err != nil {
		return Events{}, err
	}
	defer context.AfterFunc(ctx, process.Kill)()
	exited, lines := make(chan error, 1), make(chan []byte)
	go func() {
		exited <- process.Wait()
		_ = input.Close() // closing a pipe cannot fail
	}()
	scanner := bufio.NewScanner(output)
	scanner.Buffer(nil, mostOutputBytes)
	go func() {
		for scanner.Scan() {
			lines <- append([]byte{}, scanner.Bytes()...)
		}
		close(lines)
	}()
	events := s.readUntil(lines, enough)
	process.Kill()
	for range lines { // What it printed after the choice does not matter.
	}
	_ = output.Close()
	switch exit := <-exited; {
	case ctx.Err() != nil:
		return events, context.Cause(ctx)
	case events.failure != "":
		return events, fmt.Errorf("%s failed: %s", s.facts.Title, phrase.Shorten(phrase.OneLine(events.failure), 400))
	case !events.Ended && !events.finished || len(events.Conversation) == 0:
		why := cmp.Or(scanner.Err(), exit, errors.New("no error"))
		return events, fmt.Errorf("%s ended with no reply (%w): %s",
			s.facts.Title, why, phrase.Shorten(phrase.OneLine(log.String()), 400))
	default:
		return events, nil
	}
}

// readUntil returns when the host has failed, has closed its output, or has done enough.
func (s *SignedIn) readUntil(lines <-chan []byte, enough Enough) Events {
	events := Events{running: map[string]bool{}}
	for events.failure == "" && !events.Ended {
		select {
		case line, open := <-lines:
			if !open {
				return events
			}
			s.kind.read(line, &events)
		case <-time.After(pause):
			s.kind.read(nil, &events)
		}
		// A reply with no call is the answer, and only the host's last event says whether that went well.
		if turns := events.Conversation; !events.replying && len(turns) > 0 && len(turns[len(turns)-1].Calls) > 0 {
			events.Ended = events.Ended || enough(turns)
		}
	}
	return events
}
