package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/skilldrill/skilldrill/internal/lazy"
)

// version is set by the linker in a release's archives.
var version string

var releaseVersion = lazy.Regexp(`^v\d+\.\d+\.\d+$`)

// ownVersion falls back on what Go stamps: a module's version, or a clone's commit.
func ownVersion() string {
	var stamped string
	if info, ok := debug.ReadBuildInfo(); ok {
		stamped = info.Main.Version
	}
	return cmp.Or(version, stamped, "(devel)")
}

func versionLine() string {
	return fmt.Sprintf("%s (%s, %s/%s)", ownVersion(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// releaseTag is empty for a build that is not of a release.
func releaseTag() string { return releaseVersion().FindString(ownVersion()) }
