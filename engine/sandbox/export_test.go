//go:build linux && (amd64 || arm64)

package sandbox

import "os/exec"

// StartAsIfLandlock starts a confined command as a kernel with an older Landlock would, short of watching its children.
func StartAsIfLandlock(version int, cmd *exec.Cmd, policy Policy) error {
	return startUnder(min(landlock(version), kernelLandlock()), cmd, policy)
}

// KernelLandlock is the version that this kernel has.
func KernelLandlock() int { return int(kernelLandlock()) }
