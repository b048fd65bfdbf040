package judge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
)

const (
	// Only the results of tools are cut. A statement may turn on any part of the assistant's own work.
	mostResultBytes   = 8 << 10
	mostEvidenceBytes = 512 << 10
)

// evidence is a trial as the judge sees it. Each line is JSON, so no text in it can end the transcript or pose as another turn.
type evidence struct {
	lines bytes.Buffer
	// work and given are the passages that may be quoted: those of the trial, and those that the case supplied.
	work, given []string
}

type line struct {
	From      string `json:"from"`
	Call      string `json:"call,omitempty"`
	Arguments string `json:"arguments,omitempty"`
	File      string `json:"wrote_file,omitempty"`
	Text      string `json:"text,omitempty"`
}

func evidenceOf(asked *golden.Assignment, t *transcript.Transcript) (*evidence, error) {
	e := &evidence{}
	for _, earlier := range asked.History {
		for _, call := range earlier.Calls {
			e.add(&e.given, line{From: "earlier " + earlier.Role, Call: call.Name, Arguments: call.Arguments})
		}
		if earlier.Content != "" {
			e.add(&e.given, line{From: "earlier " + earlier.Role, Text: earlier.Content})
		}
	}
	lastSaid := ""
	for _, turn := range t.Conversation {
		if turn.Role == model.User {
			e.add(&e.given, line{From: model.User, Text: turn.Text})
		} else if !turn.Aside {
			e.addReply(turn)
			lastSaid = turn.Text
		}
	}
	if answer := strings.TrimSpace(t.Work.Answer); answer != strings.TrimSpace(lastSaid) { // an agent's program has the last word
		e.add(&e.work, line{From: "assistant, as its final answer", Text: answer})
	}
	e.addFiles(t.Work.Files)
	if e.lines.Len() > mostEvidenceBytes {
		return nil, errors.New("the transcript is over the judge's limit of 512 KiB")
	}
	return e, nil
}

func (e *evidence) addReply(turn transcript.Turn) {
	if turn.Text != "" || len(turn.Calls) == 0 {
		e.add(&e.work, line{From: model.Assistant, Text: turn.Text})
	}
	for _, call := range turn.Calls {
		e.add(&e.work, line{From: model.Assistant, Call: call.Name, Arguments: call.Arguments})
		result := call.Result
		if half := mostResultBytes / 2; len(result) > mostResultBytes {
			result = strings.ToValidUTF8(result[:half]+"\n(the middle is left out)\n"+result[len(result)-half:], "")
		}
		e.add(&e.work, line{From: "tool", Text: result})
	}
}

func (e *evidence) addFiles(files map[string]transcript.File) {
	for _, path := range slices.Sorted(maps.Keys(files)) {
		switch file := files[path]; {
		case !file.Written:
		case !file.Kept():
			e.add(&e.work, line{From: model.Assistant, File: path, Text: fmt.Sprintf("(%d bytes, too many to show)", file.Size)})
		case file.Data != nil:
			e.add(&e.work, line{From: model.Assistant, File: path, Text: fmt.Sprintf("(%d bytes that are not text)", file.Size)})
		default:
			e.add(&e.work, line{From: model.Assistant, File: path, Text: file.Text})
		}
	}
}

func (e *evidence) add(passages *[]string, l line) {
	start := e.lines.Len()
	encoder := json.NewEncoder(&e.lines)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(l) // plain text, into memory
	if said := plain(strings.Join([]string{l.Call, l.Arguments, l.File, l.Text}, " ")); said != "" {
		// A judge may copy the line with its keys.
		*passages = append(*passages, said, plain(string(e.lines.Bytes()[start:])))
	}
}
