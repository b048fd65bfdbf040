//go:build linux && (amd64 || arm64)

package sandbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// systemPaths are what ordinary programs read as they start. Folders that mix in secrets or
// projects, such as /etc and /usr/src, are entered only by name.
func systemPaths() []string {
	return slices.Concat(
		within("/", "bin", "sbin", "lib", "lib32", "lib64", "nix/store"),
		within("/usr", "bin", "sbin", "lib", "lib32", "lib64", "libexec", "share"),
		within("/usr/local", "bin", "sbin", "lib", "lib64", "libexec", "share"),
		within("/etc", "ld.so.cache", "localtime", "timezone", "locale.alias", "os-release", "mime.types", "fonts", "passwd", "group",
			"nsswitch.conf", "hosts", "host.conf", "resolv.conf", "gai.conf", "services", "protocols",
			"ssl/certs", "ssl/cert.pem", "ssl/openssl.cnf", "ca-certificates", "crypto-policies", "pki/ca-trust", "pki/tls/certs", "pki/tls/openssl.cnf"),
		within("/dev", "zero", "random", "urandom"),
		within("/proc", "cpuinfo", "meminfo", "stat"),
		within("/sys", "devices/system/cpu", "kernel/mm/transparent_hugepage"),
	)
}

func within(folder string, names ...string) []string {
	for i, name := range names {
		names[i] = filepath.Join(folder, name)
	}
	return names
}

// installationOf returns what a command's program is made of, and its interpreter if it is a script.
func installationOf(cmd *exec.Cmd) []string {
	program := cmd.Path
	if !filepath.IsAbs(program) {
		program = filepath.Join(cmd.Dir, program)
	}
	paths, interpreter := partsOf(program), interpreterOf(program)
	if filepath.Base(interpreter) == "node" {
		paths = append(paths, packagesAbove(program)...)
	} else if filepath.Base(program) == "node" {
		if i := slices.IndexFunc(cmd.Args[1:], filepath.IsAbs); i >= 0 {
			paths = append(paths, packagesAbove(cmd.Args[1+i])...)
		}
	}
	if filepath.IsAbs(interpreter) {
		paths = append(paths, partsOf(interpreter)...)
	} else if interpreter != "" {
		paths = append(paths, partsOf(firstOnPath(interpreter, cmd.Environ()))...)
	}
	return paths
}

// packagesAbove returns where node looks for a script's packages, and for whether it is a module.
func packagesAbove(script string) (paths []string) {
	path, err := filepath.EvalSymlinks(script)
	for err == nil && path != "/" {
		path = filepath.Dir(path)
		paths = append(paths, within(path, "node_modules", "package.json")...)
	}
	return paths
}

func firstOnPath(name string, environment []string) string {
	for _, variable := range environment {
		if folders, isPath := strings.CutPrefix(variable, "PATH="); isPath {
			for _, folder := range filepath.SplitList(folders) {
				if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
					return path
				}
			}
		}
	}
	return ""
}

func partsOf(program string) []string {
	target, err := filepath.EvalSymlinks(program)
	if err != nil || program == "" {
		return nil
	}
	paths := slices.Concat([]string{target}, interpreterFolders(program), interpreterFolders(target))
	if base := baseOfVirtualEnvironment(program); base != "" {
		paths = append(paths, interpreterFolders(filepath.Join(base, "python"))...)
	}
	// An npm package needs its neighbours.
	if project, _, found := strings.Cut(target, "/node_modules/"); found {
		paths = append(paths, project+"/node_modules")
	}
	return paths
}

// interpreterFolders returns the code of the installation in whose bin folder a program lies. It never
// returns the whole prefix, which may be ~/.local or the home folder itself.
func interpreterFolders(program string) []string {
	bin := filepath.Dir(program)
	prefix := filepath.Dir(bin)
	if filepath.Base(bin) != "bin" || prefix == "/" || prefix == "/usr" {
		return nil
	}
	libraries, _ := os.ReadDir(filepath.Join(prefix, "lib")) // none means that it is no installation
	if !slices.ContainsFunc(libraries, isInterpreterLibrary) {
		return nil
	}
	return within(prefix, "bin", "lib", "lib64", "pyvenv.cfg", "ssl/cacert.pem", "ssl/openssl.cnf")
}

func isInterpreterLibrary(entry os.DirEntry) bool {
	return slices.ContainsFunc([]string{"python", "pypy", "node_modules", "ruby", "perl"}, func(name string) bool { return strings.HasPrefix(entry.Name(), name) })
}

// baseOfVirtualEnvironment returns the bin folder of the Python that a venv was made from, or "".
func baseOfVirtualEnvironment(program string) string {
	settings, _ := os.ReadFile(filepath.Join(filepath.Dir(program), "..", "pyvenv.cfg"))
	for line := range strings.Lines(string(settings)) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "home" {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
