package stub

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/filekind"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Load reads the stubs at each path: a file, or a folder of YAML files. Its error is a problem.List
// of every mistake; the stubs are then good only for their names.
func Load(paths ...string) (*Stubs, error) {
	l := loader{stubs: &Stubs{written: map[string][]json.RawMessage{}}, seen: map[string]bool{}}
	for _, path := range paths {
		l.path(path)
	}
	return l.stubs, l.problems.Err()
}

type loader struct {
	stubs    *Stubs
	seen     map[string]bool
	problems problem.List
}

func (l *loader) path(root string) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		l.file(root)
		return
	}
	l.problems.Add(problem.Position{Path: root}, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(name)) {
			l.file(filepath.Join(root, name))
		}
		return err
	}))
}

func (l *loader) file(path string) {
	if l.seen[filepath.Clean(path)] {
		return
	}
	l.seen[filepath.Clean(path)] = true
	node, err := document.Read(path)
	if err != nil {
		l.problems.Add(problem.Position{Path: path}, err)
		return
	}
	before := len(l.problems)
	l.document(node)
	l.problems = append(l.problems[:before], filekind.Stubs.Explain(node, l.problems[before:])...)
}

func (l *loader) document(node *document.Node) {
	var written struct {
		Routes []*document.Node `json:"routes"`
		Model  []*document.Node `json:"model"`
		Faults []*document.Node `json:"faults"`
		Skills []Skill          `json:"skills"`
	}
	if l.decode(node, &written) && len(written.Routes)+len(written.Model)+len(written.Faults) == 0 && node.Get("skills") == nil {
		l.problems.Addf(problem.Position{Path: node.At.Path}, "a stub file needs routes, model or faults")
	}
	l.stubs = l.stubs.With(written.Skills...)
	for _, item := range written.Faults {
		fault, problems := faults.Decode(item)
		l.stubs.faults, l.problems = append(l.stubs.faults, fault), append(l.problems, problems...)
	}
	for _, item := range written.Routes {
		l.route(item)
	}
	for _, item := range written.Model {
		l.modelReply(item)
	}
}

func (l *loader) route(node *document.Node) {
	var written struct {
		Skill   string           `json:"skill"`
		Method  string           `json:"method"`
		Path    string           `json:"path"`
		Effect  *bool            `json:"effect"`
		Key     keyPolicy        `json:"idempotency_key"`
		Replies []*document.Node `json:"replies"`
	}
	readable := l.decode(node, &written)
	r := &route{at: node.At, address: address{skill: written.Skill, method: strings.ToUpper(written.Method), path: written.Path}}
	r.effect, r.honoursKey, r.written = written.Effect, bool(written.Key), node.JSON()
	for _, item := range written.Replies {
		r.replies = append(r.replies, l.reply(item))
	}
	if readable {
		l.checkRoute(r)
	}
	l.stubs.routes = append(l.stubs.routes, r)
	if r.skill != "" {
		l.stubs.written[r.skill] = append(l.stubs.written[r.skill], r.written)
	}
}

func (l *loader) checkRoute(r *route) {
	methods := []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
	twin := slices.IndexFunc(l.stubs.routes, func(other *route) bool { return other.address == r.address })
	switch {
	case (r.method == "") != (r.path == ""), r.skill == "" && r.path == "":
		l.problems.Addf(r.at, "a route needs a skill, or a method and a path, or all three")
	case r.method != "" && !slices.Contains(methods, r.method):
		l.problems.Addf(r.at, "unknown method %q%s", r.method, problem.Suggest(r.method, methods))
	case r.path != "" && (r.path[0] != '/' || strings.Contains(r.path, "?")):
		l.problems.Addf(r.at, "path %q must start with / and have no query; match the query in a reply", r.path)
	case twin >= 0:
		l.problems.Addf(r.at, "the route for %s is already declared at %s", r.address, l.stubs.routes[twin].at)
	case len(r.replies) == 0:
		l.problems.Addf(r.at, "the route for %s has no replies", r.address)
	}
}

func (l *loader) decode(node *document.Node, out any) (ok bool) {
	problems := document.Decode(node, out)
	l.problems = append(l.problems, problems...)
	return len(problems) == 0
}
