package observed

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"

	"github.com/tidwall/gjson"
)

// mostRecordBytes bounds the memory that one JSON object takes, however large its file is.
const mostRecordBytes = 64 << 20

// splitter finds the JSON objects of a stream: one a line, spread over lines, or in lists.
// Unlike a decoder, it goes on after a broken one.
type splitter struct {
	record  func(line int, value gjson.Result)
	listEnd func()
	broken  func(line int, why string)

	text                        []byte
	line, start, depth          int
	inString, escaped, skipping bool
	midLine                     bool
}

func (s *splitter) split(from io.Reader) error {
	in := bufio.NewReaderSize(from, 1<<16)
	for s.line = 1; ; {
		piece, err := in.ReadSlice('\n')
		if len(piece) > 0 {
			s.take(piece)
		}
		if errors.Is(err, io.EOF) {
			s.drop("it is cut off")
			return nil
		} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

// take reads a line, or a piece of a long one.
func (s *splitter) take(piece []byte) {
	if !s.midLine && (piece[0] == '{' || s.inString) { // no object goes on like this
		s.drop("it is cut off")
	}
	from := 0
	for i := 0; i < len(piece) && !s.skipping; i++ {
		switch b := piece[i]; {
		case s.inString:
			s.inString, s.escaped = s.escaped || b != '"', !s.escaped && b == '\\'
		case b == '{':
			if s.depth++; s.depth == 1 {
				s.start, from = s.line, i
			}
		case s.depth > 0 && b == '}':
			if s.depth--; s.depth == 0 {
				s.keep(piece[from : i+1])
				s.finish()
			}
		case s.depth > 0:
			s.inString = b == '"'
		case b == ']':
			s.listEnd()
		case b > ' ' && b != '[' && b != ',':
			s.broken(s.line, "it is not a JSON object")
			s.skipping = true
		}
	}
	if s.depth > 0 {
		s.keep(piece[from:])
	}
	if s.midLine = piece[len(piece)-1] != '\n'; !s.midLine {
		s.line, s.skipping = s.line+1, false
	}
}

func (s *splitter) keep(piece []byte) {
	if len(s.text) <= mostRecordBytes {
		s.text = append(s.text, piece...)
	}
}

func (s *splitter) finish() {
	switch {
	case len(s.text) > mostRecordBytes:
		s.broken(s.start, "it is larger than the limit of 64 MiB for one object; export JSON lines")
	case !json.Valid(s.text): // gjson's own check has no limit on nesting
		s.broken(s.start, "it is not valid JSON")
	default:
		s.record(s.start, gjson.ParseBytes(s.text))
	}
	s.text = s.text[:0]
}

func (s *splitter) drop(why string) {
	if s.depth > 0 {
		s.broken(s.start, why)
	}
	s.text, s.depth, s.inString, s.escaped = s.text[:0], 0, false, false
}

// first returns the first of the paths that holds anything.
func first(value gjson.Result, paths ...string) gjson.Result {
	for _, path := range paths {
		if found := value.Get(path); found.Type != gjson.Null {
			return found
		}
	}
	return gjson.Result{}
}

// unwrapped reads JSON that was logged as text.
func unwrapped(value gjson.Result) gjson.Result {
	if value.Type == gjson.String && json.Valid([]byte(value.Str)) {
		return gjson.Parse(value.Str)
	}
	return value
}
