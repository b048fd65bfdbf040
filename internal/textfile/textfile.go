// Package textfile reads a user's file as text, and replaces a file without ever leaving half of it.
package textfile

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/skilldrill/skilldrill/internal/problem"
)

// MaxBytes is the size of the largest input file.
const MaxBytes = 128 << 20

// Read returns a file's text as UTF-8 with "\n" line ends. A byte-order mark selects UTF-16.
// Its error is a problem.Problem.
func Read(path string) ([]byte, error) {
	at := problem.Position{Path: path}
	raw, err := readBounded(path)
	if err != nil {
		return nil, problem.OfFile(path, err)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil {
		return nil, problem.New(at, "%v", err)
	}
	if bytes.IndexByte(text, '\r') >= 0 { // each replacement copies the file
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	for line := range bytes.Lines(text) {
		at.Line++
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, problem.New(at, `not UTF-8 text; save the file as UTF-8 (in a spreadsheet, "CSV UTF-8")`)
		}
	}
	return text, nil
}

// Decoded returns a stream as UTF-8 with no byte-order mark, for a file that is read a line at a time.
func Decoded(from io.Reader) io.Reader {
	return transform.NewReader(from, unicode.BOMOverride(transform.Nop))
}

func readBounded(path string) ([]byte, error) {
	errTooLarge := errors.New("larger than the limit of 128 MiB")
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > MaxBytes {
		return nil, errTooLarge
	}
	// A pipe has no size to check beforehand.
	raw, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if len(raw) > MaxBytes {
		return nil, errTooLarge
	}
	return raw, err
}

// Replace writes a file beside path and renames it into place, making the folder if needed.
// A file that was there keeps its permissions, since its owner may have made it private.
func Replace(path string, content []byte) error { return ReplaceFrom(path, bytes.NewReader(content)) }

// ReplaceFrom is Replace for content that is too large to hold in memory.
func ReplaceFrom(path string, content io.Reader) error {
	mode := os.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		// Renaming over /dev/null would put a plain file in its place.
		if info.Mode()&(os.ModeDevice|os.ModeNamedPipe) != 0 {
			return writeInto(path, content)
		}
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = io.Copy(draft, content)
	if err = errors.Join(err, draft.Chmod(mode), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

func writeInto(path string, content io.Reader) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
