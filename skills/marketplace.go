package skills

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// readMarketplace adds the plugins that a marketplace.json lists from its own folder. Nothing is fetched.
func (d *declarations) readMarketplace(dir, path string) {
	root := d.readDeclaration(dir, path)
	if !isList(root.Get("plugins")) {
		return
	}
	pluginRoot := textOf(root.Get("metadata").Get("pluginRoot"))
	remote := 0
	for _, entry := range root.Get("plugins").Items {
		source := localSource(entry.Get("source"))
		if source == "" {
			// A plugin often lists itself by its public address.
			if textOf(entry.Get("name")) != new(declarations).readPlugin(dir, "").name {
				remote++
			}
			continue
		}
		// Marketplaces that set pluginRoot also write sources in full.
		if below := filepath.Join(pluginRoot, source); pluginRoot != "" && exists(filepath.Join(dir, below)) {
			source = below
		}
		if pluginDir := d.localPath(dir, entry.At, source); pluginDir != "" {
			d.plugins = append(d.plugins, d.readEntry(entry, pluginDir, pluginDir == dir))
		}
	}
	if remote > 0 {
		d.skip(problem.Position{Path: path}, "plugins in other repositories are not fetched (%d of %d)",
			remote, len(root.Get("plugins").Items))
	}
}

func (d *declarations) readEntry(entry *document.Node, dir string, isTop bool) plugin {
	name := cmp.Or(textOf(entry.Get("name")), folderName(dir))
	listed := d.skillPaths(dir, entry.Get("skills"))
	if isTop && len(listed) > 0 { // several plugins share this folder, and each has only the skills that it lists
		return plugin{name: name, dir: dir, paths: listed}
	}
	read := d.readPlugin(dir, name)
	read.paths = slices.Concat(read.paths, listed)
	return read
}

// localSource returns the folder that an entry's source names, or "" if it lies in another repository.
func localSource(source *document.Node) string {
	written := textOf(source)
	if textOf(source.Get("source")) == "local" {
		written = textOf(source.Get("path"))
	} else if url := textOf(source.Get("url")); strings.HasPrefix(url, ".") {
		written = filepath.Join(url, textOf(source.Get("path")))
	}
	if strings.Contains(written, ":") {
		return ""
	}
	return written
}
