package container

import (
	"context"
	"debug/elf"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"strings"
)

// Where an image keeps things.
const (
	binaryPath    = "/skilldrill"
	libraryFolder = "/libraries"
)

// filesOf returns the files that a binary needs, as paths on this machine by their paths in an image.
func filesOf(ctx context.Context, binary, arch string) (files map[string]string, err error) {
	if binary == "" {
		if binary, err = os.Executable(); err != nil {
			return nil, err
		}
	}
	unfit := func(reason string) error {
		return fmt.Errorf("%s cannot run in a container: %s; name an image of skilldrill, or a binary made by "+
			"CGO_ENABLED=0 GOOS=linux GOARCH=%s go build ./cmd/skilldrill", binary, reason, arch)
	}
	if _, err := os.Stat(binary); err != nil {
		return nil, unfit(err.Error())
	}
	file, err := elf.Open(binary)
	if err != nil {
		return nil, unfit("it is not a Linux program")
	}
	defer file.Close()
	if machine, known := machineOf(arch); known && machine != file.Machine {
		return nil, unfit("it is not for the engine's architecture")
	}
	files = map[string]string{binaryPath: binary}
	loader := loaderOf(file)
	if loader == "" {
		return files, nil
	}
	// Only the loader knows where it would find each library, and what those need in turn.
	listing, err := exec.CommandContext(ctx, loader, "--list", binary).Output()
	if err != nil {
		return nil, unfit(fmt.Sprintf("it is linked dynamically, and its libraries cannot be listed here (%v)", err))
	}
	files[loader] = loader
	for line := range strings.Lines(string(listing)) {
		if name, rest, found := strings.Cut(strings.TrimSpace(line), " => "); found {
			source, _, _ := strings.Cut(rest, " (0x")
			files[path.Join(libraryFolder, path.Base(name))] = source
		}
	}
	return files, nil
}

func machineOf(arch string) (machine elf.Machine, known bool) {
	machine, known = map[string]elf.Machine{
		"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64, "ppc64le": elf.EM_PPC64, "riscv64": elf.EM_RISCV, "s390x": elf.EM_S390,
	}[arch]
	return machine, known
}

// loaderOf is empty for a static binary.
func loaderOf(file *elf.File) string {
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_INTERP {
			name, _ := io.ReadAll(segment.Open()) // a broken name fails when it is run
			return strings.TrimRight(string(name), "\x00")
		}
	}
	return ""
}
