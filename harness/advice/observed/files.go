package observed

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

// logName matches the files that are read from a folder, rotated and packed ones too.
var logName = lazy.Regexp(`(?i)\.(jsonl?|ndjson|log)(\.\d+)?(\.gz)?$`)

// list returns the named files and the logs in the named folders. Links in a folder are not followed.
func (im *importer) list(paths []string) (files []string, err error) {
	var problems problem.List
	for _, path := range paths {
		switch info, err := os.Stat(path); {
		case err != nil:
			problems = append(problems, problem.OfFile(path, err))
		case !info.IsDir():
			files = append(files, filepath.Clean(path))
		default:
			files = append(files, im.logsIn(path)...)
		}
	}
	slices.Sort(files)
	files = slices.Compact(files)
	for _, file := range files {
		if info, err := os.Stat(file); err == nil { // reading reports the error
			im.Progress.Total.Add(info.Size())
		}
	}
	return files, problems.Err()
}

func (im *importer) logsIn(dir string) (files []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(within string, entry fs.DirEntry, err error) error { // it returns no error
		switch path := filepath.Join(dir, within); {
		case err != nil:
			im.result.Warnings = append(im.result.Warnings, problem.OfFile(path, err))
		case entry.IsDir():
		case entry.Type().IsRegular() && logName().MatchString(within):
			files = append(files, path)
		default:
			im.result.Warnings.Addf(problem.Position{Path: path},
				"not read: it is a link, or its name does not end as a log's does")
		}
		return nil
	})
	return files
}

// logFile is the state of reading one file.
type logFile struct {
	*importer
	path string
	// running is the conversation of a file that has a message in each record.
	running         conversation
	threads         map[string]*conversation // in its place, where the messages name their conversation
	host            *hostFormat
	known           int
	broken, unknown lines
}

// lines keeps the first few of a file's bad records, and counts them all.
type lines struct {
	first problem.List
	count int
}

func (l *lines) add(at problem.Position, why string) {
	if l.count++; l.count <= 10 {
		l.first.Addf(at, "not read: %s", why)
	}
}

func (im *importer) readFile(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var from io.Reader = watched{ctx, file, &im.Progress.Read}
	if strings.EqualFold(filepath.Ext(path), ".gz") {
		if from, err = gzip.NewReader(from); err != nil {
			return fmt.Errorf("unpack: %w", err)
		}
	}
	return im.read(path, from)
}

func (im *importer) read(path string, from io.Reader) error {
	f := &logFile{importer: im, path: path, running: conversation{loads: im.toolLoads, done: im.observe}}
	s := splitter{record: f.record, listEnd: f.endConversation, broken: func(line int, why string) {
		f.broken.add(problem.Position{Path: path, Line: line}, why)
	}}
	err := s.split(textfile.Decoded(from))
	f.endConversation()
	if f.known == 0 && err == nil {
		return errors.New("not read: it holds no spans, chat log or host's conversation in a known format")
	}
	im.result.Files++
	for _, bad := range []lines{f.broken, f.unknown} {
		im.result.Warnings = append(im.result.Warnings, bad.first...)
		if more := bad.count - len(bad.first); more > 0 {
			im.result.Warnings.Addf(problem.Position{Path: path}, "%d more records were not read", more)
		}
	}
	return err
}

func (f *logFile) endConversation() {
	f.endThreads()
	f.running.end()
	f.running.history, f.running.loaded = nil, false
}

func (f *logFile) record(line int, record gjson.Result) {
	f.running.source = filepath.Base(f.path) + ":" + strconv.Itoa(line)
	if f.known == 0 {
		formats := hostFormats()
		if i := slices.IndexFunc(formats, func(h hostFormat) bool { return h.recognises(record) }); i >= 0 {
			// What came before was the host's bookkeeping, and its own tools are no skills.
			f.host, f.unknown, f.running.loads, f.running.done = &formats[i], lines{}, f.hostLoads, f.observeOnHost
		}
	}
	if f.host != nil {
		f.host.read(&f.running, record)
	} else if !f.readTelemetry(record) && !f.readChatLog(record) {
		f.unknown.add(problem.Position{Path: f.path, Line: line}, "it is in no known format")
		return
	}
	f.known++
}

// watched counts the bytes that are read, and stops at an interrupt.
type watched struct {
	ctx   context.Context
	from  io.Reader
	count *atomic.Int64
}

func (w watched) Read(into []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := w.from.Read(into)
	w.count.Add(int64(n))
	return n, err
}
