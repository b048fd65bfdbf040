package executor

import (
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
)

// goModule is a folder on this disk from which a build may take packages.
type goModule struct {
	dir    string
	prefix string // of the import paths that it holds; empty for a vendor folder
	index  string // the file that describes it
	loose  bool   // no plain relative path leads to it from the main module
}

// modulesOf lists a package's own module, then its vendor folder, its local replacements and its workspace.
func modulesOf(dir string) []goModule {
	root, text := nearest(dir, "go.mod")
	if root == "" {
		return []goModule{{dir: dir, prefix: "/"}}
	}
	modules := append([]goModule{{dir: root, prefix: modfile.ModulePath(text) + "/"}}, dependenciesOf(root)...)
	top, work := workspaceOf(root)
	used := usedBy(top, work)
	if !slices.Contains(used, root) {
		return modules
	}
	shared := append(vendored(top), replaced(top, work.Replace)...)
	for _, other := range slices.DeleteFunc(used, func(other string) bool { return other == root }) {
		text, _ := os.ReadFile(filepath.Join(other, "go.mod"))
		shared = append(append(shared, goModule{dir: other, prefix: modfile.ModulePath(text) + "/"}), dependenciesOf(other)...)
	}
	for _, module := range shared {
		module.loose = true
		modules = append(modules, module)
	}
	return modules
}

func dependenciesOf(root string) []goModule {
	text, _ := os.ReadFile(filepath.Join(root, "go.mod"))
	// ParseLax drops replacements, and Parse refuses the directives of a later Go, so only their lines are parsed.
	lax, err := modfile.ParseLax("go.mod", text, nil)
	if err != nil {
		return vendored(root) // building it says what is wrong
	}
	lax.Syntax.Stmt = slices.DeleteFunc(lax.Syntax.Stmt, func(statement modfile.Expr) bool {
		line, isLine := statement.(*modfile.Line)
		block, isBlock := statement.(*modfile.LineBlock)
		return (!isLine || line.Token[0] != "replace") && (!isBlock || block.Token[0] != "replace")
	})
	file, err := modfile.Parse("go.mod", modfile.Format(lax.Syntax), nil)
	if err != nil {
		return vendored(root)
	}
	return append(vendored(root), replaced(root, file.Replace)...)
}

func vendored(root string) []goModule {
	dir := filepath.Join(root, "vendor")
	if !exists(filepath.Join(dir, "modules.txt")) {
		return nil
	}
	return []goModule{{dir: dir, index: "modules.txt", loose: resolve(root, "vendor") != dir}}
}

func replaced(root string, replacements []*modfile.Replace) (modules []goModule) {
	for _, r := range replacements {
		if r.New.Version == "" {
			dir := resolve(root, r.New.Path)
			modules = append(modules, goModule{dir: dir, prefix: r.Old.Path + "/", index: "go.mod", loose: filepath.IsAbs(r.New.Path) || dir != filepath.Join(root, r.New.Path)})
		}
	}
	return modules
}

// workspaceOf reads the go.work that Go would take for a folder. It is nil if there is none.
func workspaceOf(dir string) (top string, work *modfile.WorkFile) {
	top, text := nearest(dir, "go.work")
	if named := os.Getenv("GOWORK"); named != "" && named != "auto" {
		top = filepath.Dir(named)
		text, _ = os.ReadFile(named)
		if named == "off" {
			top = ""
		}
	}
	if top != "" {
		work, _ = modfile.ParseWork("go.work", text, nil) // building it says what is wrong
	}
	return top, work
}

func usedBy(top string, work *modfile.WorkFile) (dirs []string) {
	if work == nil {
		return nil
	}
	for _, use := range work.Use {
		dirs = append(dirs, resolve(top, use.Path))
	}
	return dirs
}

// outsideWorkspace holds for a package under a go.work that does not use its module, as a kept copy is.
func outsideWorkspace(dir string) bool {
	root, _ := nearest(dir, "go.mod")
	top, work := workspaceOf(dir)
	return work != nil && !slices.Contains(usedBy(top, work), root)
}

// nearest finds a file in a folder or above it.
func nearest(dir, name string) (holder string, text []byte) {
	for ; ; dir = filepath.Dir(dir) {
		if text, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
			return dir, text
		}
		if dir == filepath.Dir(dir) {
			return "", nil
		}
	}
}

// resolve returns where a path that is written in a folder really leads.
func resolve(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
