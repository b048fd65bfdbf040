package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
)

// version is set by the linker in a release's archives.
var version string

// versionLine falls back on what Go stamps: a module's version, or a clone's commit.
func versionLine() string {
	var stamped string
	if info, ok := debug.ReadBuildInfo(); ok {
		stamped = info.Main.Version
	}
	return fmt.Sprintf("%s (%s, %s/%s)", cmp.Or(version, stamped, "(devel)"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
