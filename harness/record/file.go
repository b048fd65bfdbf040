package record

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

// line is any line of a record but the first, which is the header.
type line struct {
	Case     *golden.Case `json:"case,omitempty"`
	Measures []string     `json:"measures,omitempty"` // the case's
	Unasked  bool         `json:"unasked,omitempty"`  // the case is left out, unless a later line has it again
	Trial    *Trial       `json:"trial,omitempty"`
	End      *End         `json:"end,omitempty"`
}

// Writer adds to a record file as trials finish. It is not safe for concurrent use.
type Writer struct {
	file    *os.File
	buffer  *bufio.Writer
	encoder *json.Encoder
}

// Create writes what the run holds so far, apart from its end. The file appears whole or not at all,
// and replaces any other at that path.
func Create(path string, run *Run) (*Writer, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".draft-*")
	if err != nil {
		return nil, err
	}
	defer os.Remove(draft.Name())
	w := &Writer{buffer: bufio.NewWriterSize(draft, 64<<10)}
	w.encoder = json.NewEncoder(w.buffer)
	w.encoder.SetEscapeHTML(false)
	err = w.encoder.Encode(&run.Header)
	err = errors.Join(err, w.AddCases(run.Cases), w.addCases(run.Unasked, true))
	for i := 0; i < len(run.Trials) && err == nil; i++ {
		err = w.Add(&run.Trials[i])
	}
	if err = errors.Join(err, w.Flush(), draft.Chmod(0o644), draft.Close()); err != nil {
		return nil, err
	}
	// Windows renames no open file, so it is opened afresh.
	if err = os.Rename(draft.Name(), path); err != nil {
		return nil, err
	}
	if w.file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0); err != nil {
		return nil, err
	}
	w.buffer.Reset(w.file)
	return w, nil
}

// AddCases appends cases that the run asks.
func (w *Writer) AddCases(cases []golden.Case) error { return w.addCases(cases, false) }

func (w *Writer) addCases(cases []golden.Case, unasked bool) (err error) {
	for i := 0; i < len(cases) && err == nil; i++ {
		err = w.encoder.Encode(line{Case: &cases[i], Measures: cases[i].Measures, Unasked: unasked})
	}
	return err
}

// Add appends a trial, which survives a kill once Flush returns.
func (w *Writer) Add(trial *Trial) error { return w.encoder.Encode(line{Trial: trial}) }

// Flush hands what was added to the operating system.
func (w *Writer) Flush() error { return w.buffer.Flush() }

// Close ends the record.
func (w *Writer) Close(end *End) error {
	return errors.Join(w.encoder.Encode(line{End: end}), w.Flush(), w.file.Close())
}

// IsRecord tells a record, whose first line is whole JSON with an id, from a baseline.
func IsRecord(path string) bool {
	if _, err := ReadHeader(path); err == nil || filepath.Ext(path) != filepath.Ext(FileName) {
		return err == nil
	}
	_, err := ReadBaseline(path)
	return err != nil // a damaged record, and Read will say how
}

// ReadHeader reads only a record's first line.
func ReadHeader(path string) (*Header, error) {
	run, err := read(path, nil)
	if err != nil {
		return nil, err
	}
	return &run.Header, nil
}

// Read reads a record, finished or not. A last line that a kill cut short is left out.
func Read(path string) (*Run, error) {
	run, err := read(path, (*Run).add)
	if err == nil && len(run.Unasked) > 0 {
		asked := make(map[string]bool, len(run.Cases))
		for i := range run.Cases {
			asked[run.Cases[i].ID] = true
		}
		run.Unasked = slices.DeleteFunc(run.Unasked, func(c golden.Case) bool { return asked[c.ID] })
	}
	return run, err
}

// read hands each line after the header to take. With none, it stops at the header.
func read(path string, take func(*Run, line)) (*Run, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// Until the header has been read, this may be any file, of any size.
	bounded := &io.LimitedReader{R: textfile.Decoded(file), N: textfile.MaxBytes + 1}
	reader := bufio.NewReaderSize(bounded, 64<<10)
	at := problem.Position{Path: path, Line: 1}
	run := &Run{}
	first, _ := reader.ReadBytes('\n') // whatever went wrong, there is then no header
	if len(first) > textfile.MaxBytes {
		return nil, problem.New(at, "not a run record: its first line is longer than the limit of %d MiB", textfile.MaxBytes>>20)
	}
	bounded.N = math.MaxInt64
	if err := checkVersion(first, at, "run record"); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(first, &run.Header); err != nil || run.ID == "" || run.Repeat < 1 {
		return nil, problem.New(at, "not a run record; --out writes one as record.jsonl")
	}
	if run.Repeat > MaxRepeat {
		return nil, problem.New(at, "the record is damaged: it states %d repeats, and a run has at most %d", run.Repeat, MaxRepeat)
	}
	if run.Baseline != nil {
		if err := run.Baseline.checkCounts(at, maxRepeatNumber); err != nil {
			return nil, err
		}
	}
	var old *migration
	if run.FormatVersion < firstWithScores {
		old = migrateHeader(&run.Header)
	}
	for take != nil {
		at.Line++
		text, err := reader.ReadBytes('\n')
		if errors.Is(err, io.EOF) && !json.Valid(text) {
			break
		} else if err != nil && !errors.Is(err, io.EOF) {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if len(bytes.TrimSpace(text)) == 0 {
			continue
		}
		entry, err := parseLine(text)
		if err == nil && old != nil {
			err = old.line(&entry, text)
		}
		if err != nil {
			return nil, problem.New(at, "the record is damaged: %v", err)
		}
		take(run, entry)
	}
	return run, nil
}

// parseLine returns a line with a case, else a trial, else an end.
func parseLine(text []byte) (entry line, err error) {
	if err := json.Unmarshal(text, &entry); err != nil {
		return line{}, err
	}
	if entry.Trial != nil && (entry.Trial.Repeat < 0 || entry.Trial.Repeat >= maxRepeatNumber) {
		entry.Trial = nil
	}
	if entry.Case != nil {
		switch kind := entry.Case.Kind(); kind {
		case golden.RoutingCase, golden.SkillCase, golden.WorkflowCase, golden.AgentCase, golden.DrillCase:
		default:
			return line{}, fmt.Errorf("%q is not a kind of case", kind)
		}
	}
	if entry.Case == nil && entry.Trial == nil && entry.End == nil {
		return line{}, errors.New("this line is not a case, a trial or the end of a run")
	}
	return entry, nil
}

func (r *Run) add(entry line) {
	switch {
	case entry.Case != nil && entry.Unasked:
		entry.Case.Measures = entry.Measures
		r.Unasked = append(r.Unasked, *entry.Case)
	case entry.Case != nil:
		entry.Case.Measures = entry.Measures
		r.Cases = append(r.Cases, *entry.Case)
	case entry.Trial != nil:
		if r.Trials == nil { // growing step by step would copy a large run many times
			r.Trials = make([]Trial, 0, len(r.Cases))
		}
		r.Trials = append(r.Trials, *entry.Trial)
	default:
		r.End = entry.End
	}
}

// MaxRepeat is the most repeats of a case.
const MaxRepeat = 1000

const maxRepeatNumber = 2 * MaxRepeat

// versionOf is zero for a text that states no version.
func versionOf(text []byte) int {
	var head struct {
		FormatVersion int `json:"format_version"`
	}
	_ = json.Unmarshal(text, &head) // whoever reads the rest reports what is wrong with it
	return head.FormatVersion
}

func checkVersion(text []byte, at problem.Position, kind string) error {
	if version := versionOf(text); version > FormatVersion {
		const format = "this %s has format version %d, and this build reads up to %d; upgrade skilldrill"
		return problem.New(at, format, kind, version, FormatVersion)
	}
	return nil
}
