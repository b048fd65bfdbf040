//go:build !linux

package agent

// stateOf cannot tell whether a folder has changed. Hosts act only on Linux.
func stateOf(string) string { return "" }
