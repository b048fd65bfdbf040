package executor

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/textproto"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/sandbox"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/realpath"
)

// largestUpload bounds all the files of one request.
const largestUpload = 8 << 20

var errNotReadable = errors.New("it is outside the folders that the skill may read")

// formSpec is a body that is sent as a form: URL-encoded, or multipart if it has files.
type formSpec struct {
	fields, files *expr.Template // nil if undeclared
	read          []*expr.Template
	// bases are where relative paths start: the manifest's folder and, for a kept version, the one it was copied from.
	bases []string
}

type writtenForm struct {
	Form  *document.Node   `json:"form"`
	Files *document.Node   `json:"files"`
	Read  []*document.Node `json:"read"`
}

// form returns nil for a body that is no form.
func (p *parser) form(written writtenForm) *formSpec {
	if written.Files == nil && len(written.Read) > 0 {
		p.problems.Addf(written.Read[0].At,
			"read lists the folders that files may come from, but the request has no files; add files, or remove read")
	}
	if written.Form == nil && written.Files == nil {
		return nil
	}
	spec := &formSpec{
		fields: p.requestTemplate(written.Form), files: p.template(written.Files, inputName, varsName),
		read: p.texts("read", written.Read), bases: []string{p.newCommand().dir},
	}
	if p.skill.KeptFrom != "" {
		spec.bases = append(spec.bases, p.skill.KeptFrom)
	}
	if written.Form != nil && written.Form.Kind != document.Map && spec.fields.Type() != "" {
		p.problems.Addf(written.Form.At, "form must be a map, not %s", written.Form.Kind)
	}
	if written.Files != nil && written.Files.Kind != document.Map {
		p.problems.Addf(written.Files.At, "files must be a map of fields to paths, not %s", written.Files.Kind)
	}
	return spec
}

func evalValues(key string, template *expr.Template, scope expr.Scope) (url.Values, error) {
	value, err := template.Eval(scope)
	fields, isObject := value.(map[string]any)
	if err == nil && !isObject && value != nil {
		err = errors.New(key + " must be an object, not " + jsonvalue.TypeOf(value))
	}
	return queryValues(fields), err
}

func (f *formSpec) encode(scope expr.Scope, env Environment) (body []byte, contentType string, err error) {
	fields, err := evalValues("form", f.fields, scope)
	if err != nil || f.files == nil {
		return []byte(fields.Encode()), "application/x-www-form-urlencoded", err
	}
	files, err := evalValues("files", f.files, scope)
	if err != nil {
		return nil, "", err
	}
	var out bytes.Buffer // writing to it cannot fail
	parts, room := multipart.NewWriter(&out), largestUpload
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		for _, value := range fields[name] {
			_ = parts.WriteField(name, value)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		for _, path := range files[name] {
			content, err := f.readFile(path, scope, env.Privacy)
			if err != nil && env.Disposable { // a drill makes its inputs up, paths included
				content, err = []byte("sample"), nil
			}
			if room -= len(content); err == nil && room < 0 {
				err = fmt.Errorf("the files are over the limit of %d MiB", largestUpload>>20)
			}
			if err != nil {
				return nil, "", fmt.Errorf("the file %q: %w", path, err)
			}
			part, _ := parts.CreatePart(textproto.MIMEHeader{
				"Content-Disposition": {multipart.FileContentDisposition(name, filepath.Base(path))},
				"Content-Type":        {cmp.Or(mime.TypeByExtension(filepath.Ext(path)), "application/octet-stream")},
			})
			_, _ = part.Write(content)
		}
	}
	_ = parts.Close()
	// A backend may compare the bytes that come under one idempotency key, so the content decides the boundary.
	random := []byte(parts.Boundary())
	boundary := fmt.Sprintf("%.24x", sha256.Sum256(bytes.ReplaceAll(out.Bytes(), random, nil)))
	return bytes.ReplaceAll(out.Bytes(), random, []byte(boundary)), "multipart/form-data; boundary=" + boundary, nil
}

// readFile reads a file that lies, once its links are followed, in a folder that the skill may read.
func (f *formSpec) readFile(written string, scope expr.Scope, privacy Privacy) ([]byte, error) {
	if strings.ContainsFunc(written, breaksHeaderValue) {
		return nil, errors.New("its name holds a control character")
	}
	var folders []string
	for _, template := range f.read {
		folder, err := evalText(template, scope, nil)
		if err != nil {
			return nil, err
		} else if folder != "" {
			folders = append(folders, folder)
		}
	}
	if len(f.read) == 0 {
		folders = []string{"."}
	}
	why := errNotReadable
	for _, base := range f.bases {
		path := realpath.Of(pathFrom(base, written))
		for _, folder := range folders {
			if folder = realpath.Of(pathFrom(base, folder)); !realpath.Contains(folder, path) {
				continue
			}
			if privacy.covers(path, realpath.Of(base)) {
				return nil, errors.New("no skill may send .skilldrill, .git, .env files or the task store")
			}
			content, err := readWithin(folder, path)
			if why = err; !errors.Is(err, os.ErrNotExist) {
				return content, err
			}
		}
	}
	return nil, why
}

// covers reports whether a file is private or lies in a private folder. A released skill's own folder lies
// within .skilldrill, so the folders that hold it do not count.
func (p Privacy) covers(file, skillDir string) bool {
	for path := file; !realpath.Contains(path, skillDir) && path != filepath.Dir(path); path = filepath.Dir(path) {
		listed := slices.ContainsFunc(p.Files, func(private string) bool { return realpath.Of(private) == path })
		if listed || sandbox.IsPrivateName(filepath.Base(path), path != file) {
			return true
		}
	}
	// Nor may it reach the rest of that .skilldrill.
	return !realpath.Contains(skillDir, file) &&
		slices.Contains(strings.Split(filepath.ToSlash(file), "/"), ".skilldrill")
}

// readWithin cannot be led out of the folder by a link that is made after the path was checked.
func readWithin(folder, path string) ([]byte, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, errors.Unwrap(err)
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a file")
	}
	if folder == path { // read names the file itself
		folder = filepath.Dir(path)
	}
	relative, _ := filepath.Rel(folder, path) // both are absolute
	file, err := os.OpenInRoot(folder, relative)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, largestUpload+1))
}
