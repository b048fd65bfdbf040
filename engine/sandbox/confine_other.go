//go:build !linux || !(amd64 || arm64)

package sandbox

import (
	"os/exec"
	"runtime"
)

func startConfined(*exec.Cmd, Policy) error {
	return unavailable("it needs Linux on amd64 or arm64, and this is " + runtime.GOOS + " on " + runtime.GOARCH)
}
