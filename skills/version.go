package skills

import (
	"strings"

	"github.com/Masterminds/semver/v3"
)

// parseVersion returns nil for what is no version. It accepts "1.0" and "v2", as published skills do.
func parseVersion(written string) *semver.Version {
	version, err := semver.NewVersion(written)
	if err != nil {
		return nil
	}
	return version
}

// CompareVersions orders by semantic version. Anything else comes below, and no version is lowest.
func CompareVersions(a, b string) int {
	if a == b {
		return 0
	}
	switch first, second := parseVersion(a), parseVersion(b); {
	case first != nil && second != nil:
		return first.Compare(second)
	case first != nil:
		return 1
	case second != nil:
		return -1
	default:
		return strings.Compare(a, b)
	}
}
