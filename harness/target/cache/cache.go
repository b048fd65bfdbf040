// Package cache keeps a model's replies as recordings that can be committed and replayed.
package cache

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

// FormatVersion is the version of the recording format that this build writes.
const FormatVersion = 1

// Recording holds the replies to one form of request: one endpoint, model, prompt, settings
// and catalogue. It is safe for concurrent use.
type Recording struct {
	path   string
	stored map[question][]entry // as the file was opened, so a run never reuses its own replies

	mu    sync.Mutex
	file  *os.File
	added []entry
}

type question struct {
	Input  string `json:"input"`
	Repeat int    `json:"repeat"`
}

type entry struct {
	FormatVersion int    `json:"format_version"` // on each line, so that files can be merged line by line
	Case          string `json:"case"`
	question
	Reply json.RawMessage `json:"reply"`
}

var unfitForFileName = lazy.Regexp(`[^A-Za-z0-9._-]+`)

// Open reads the recording for a request's fingerprint, which may not exist yet.
func Open(dir, model, fingerprint string) (*Recording, error) {
	name := fmt.Sprintf("%.60s-%s.jsonl", unfitForFileName().ReplaceAllString(model, "_"), fingerprint)
	r := &Recording{path: filepath.Join(dir, name), stored: map[question][]entry{}}
	entries, err := read(r.path)
	for _, e := range entries {
		r.stored[e.question] = append(r.stored[e.question], e)
	}
	return r, err
}

// read passes over a line that a kill cut short; that reply is simply asked for again.
func read(path string) ([]entry, error) {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var entries []entry
	for line := range lines(text) {
		var e entry
		err := json.Unmarshal(line, &e)
		if e.FormatVersion > FormatVersion {
			return nil, fmt.Errorf("%s: this recording has format version %d, and this build reads up to %d; upgrade skilldrill", path, e.FormatVersion, FormatVersion)
		}
		if err == nil && e.Reply != nil {
			entries = append(entries, e)
		}
	}
	return entries, nil
}

// lines drops the byte-order mark that an editor may have added, which would cost the first entry.
func lines(text []byte) iter.Seq[[]byte] {
	return bytes.Lines(bytes.TrimPrefix(text, []byte("\uFEFF")))
}

// Get returns the reply to an input's given repeat. Among cases that share an input, each gets its own.
func (r *Recording) Get(caseID, input string, repeat int) (reply string, ok bool) {
	entries := r.stored[question{input, repeat}]
	if len(entries) == 0 {
		return "", false
	}
	return string(entries[max(0, slices.IndexFunc(entries, func(e entry) bool { return e.Case == caseID }))].Reply), true
}

// Put stores a reply at once, so that a kill does not lose what was paid for.
func (r *Recording) Put(caseID, input string, repeat int, reply string) error {
	e := entry{FormatVersion: FormatVersion, Case: caseID, question: question{input, repeat}, Reply: json.RawMessage(reply)}
	if !json.Valid(e.Reply) {
		return nil // a reply with trailing junk is usable once, but not worth keeping
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	line := bytes.NewBuffer(nil)
	if r.file == nil {
		if err := os.MkdirAll(filepath.Dir(r.path), 0o755); err != nil {
			return err
		}
		file, err := os.OpenFile(r.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
		if err != nil {
			return err
		}
		r.file = file
		line.WriteByte('\n') // in case the last line was cut short
	}
	encode(line, e)
	r.added = append(r.added, e)
	_, err := r.file.Write(line.Bytes())
	return err
}

func encode(out *bytes.Buffer, e entry) {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(e) // valid JSON, into memory
}

// Close sorts the file, for small diffs. It keeps what another run has added meanwhile.
func (r *Recording) Close() error {
	if r.file == nil {
		return nil
	}
	closeErr := r.file.Close()
	entries, err := read(r.path)
	if err = errors.Join(closeErr, err); err != nil {
		return err
	}
	entries = append(r.added, entries...) // the newer reply wins
	order := func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.Case, b.Case), cmp.Compare(a.Input, b.Input), cmp.Compare(a.Repeat, b.Repeat))
	}
	slices.SortStableFunc(entries, order)
	var out bytes.Buffer
	for _, e := range slices.CompactFunc(entries, func(a, b entry) bool { return order(a, b) == 0 }) {
		encode(&out, e)
	}
	return textfile.Replace(r.path, out.Bytes())
}
