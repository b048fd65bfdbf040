//go:build linux && (amd64 || arm64)

package sandbox

import (
	"fmt"
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// landlock is a version of the kernel's Landlock interface; zero means that there is none.
type landlock int

// The versions that added something which the sandbox uses.
const (
	withTruncation landlock = 3  // Linux 6.2
	withTCP        landlock = 4  // Linux 6.7
	withSignals    landlock = 6  // Linux 6.12
	withUDP        landlock = 10 // the first that can tell UDP ports apart
)

const (
	readAccess = unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_READ_DIR
	allAccess  = unix.LANDLOCK_ACCESS_FS_TRUNCATE<<1 - 1
	// writeAccess leaves out making devices.
	writeAccess = allAccess &^ (unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK)
	// fileAccess is all that applies to something other than a folder.
	fileAccess = unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE

	rulePort = 2 // LANDLOCK_RULE_NET_PORT
)

func kernelLandlock() landlock {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0
	}
	return landlock(version)
}

func (l landlock) enforces(policy Policy) error {
	switch {
	case l < withTruncation:
		return unavailable("it needs Linux 6.2 or later with Landlock turned on")
	case l < withTCP && policy.filtersPorts():
		return unavailable("keeping a skill to its declared ports needs Linux 6.7 or later")
	default:
		return nil
	}
}

func (p Policy) filtersPorts() bool { return len(p.Ports) > 0 && !p.AnyNetwork }

// ruleset is the file descriptor of a set of Landlock rules.
type ruleset uintptr

// ruleset allows what the policy declares, and reading those of the implied paths that exist.
func (l landlock) ruleset(policy Policy, implied []string) (ruleset, error) {
	handled := unix.LandlockRulesetAttr{Handled_access_fs: allAccess}
	if l >= withSignals {
		handled.Scoped = unix.LANDLOCK_SCOPE_SIGNAL | unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET
	}
	if policy.filtersPorts() {
		handled.Handled_access_net = unix.LANDLOCK_ACCESS_NET_BIND_TCP | unix.LANDLOCK_ACCESS_NET_CONNECT_TCP
		if l >= withUDP {
			handled.Handled_access_net |= unix.LANDLOCK_ACCESS_NET_BIND_UDP | unix.LANDLOCK_ACCESS_NET_CONNECT_SEND_UDP
		}
	}
	fd, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&handled)), unsafe.Sizeof(handled), 0)
	if errno != 0 {
		return 0, unavailable("make the Landlock rules: " + errno.Error())
	}
	rules := ruleset(fd)
	for _, path := range implied {
		_ = rules.allowPath(path, readAccess) // no system has them all
	}
	err := rules.allowPaths(policy)
	if err == nil && policy.filtersPorts() {
		err = rules.allowPorts(policy.Ports, handled.Handled_access_net)
	}
	if err != nil {
		rules.close()
	}
	return rules, err
}

func (r ruleset) allowPaths(policy Policy) error {
	private := privacyOf(policy)
	for _, path := range slices.Compact(slices.Sorted(slices.Values(policy.Read))) {
		if err := r.allowPublic(path, readAccess, private); err != nil {
			return fmt.Errorf("allow reading %s: %w", path, err)
		}
	}
	for _, path := range policy.Write {
		if err := r.allowPublic(path, writeAccess, private); err != nil {
			return fmt.Errorf("allow writing %s: %w", path, err)
		}
	}
	if policy.WorkDir != "" {
		if err := r.allowPath(policy.WorkDir, writeAccess); err != nil {
			return fmt.Errorf("allow writing %s: %w", policy.WorkDir, err)
		}
	}
	return r.allowPath(os.DevNull, writeAccess)
}

// allowPublic allows a path, but not reading the private files under it.
func (r ruleset) allowPublic(path string, access uint64, private privacy) error {
	parts, whole, err := private.publicParts(path)
	if err != nil {
		return err
	}
	if whole {
		return r.allowPath(path, access)
	}
	for _, part := range parts {
		_ = r.allowPath(part, access) // it may have gone since, and without a rule it only stays closed
	}
	return r.allowPath(path, access&^(unix.LANDLOCK_ACCESS_FS_READ_FILE|unix.LANDLOCK_ACCESS_FS_EXECUTE))
}

func (r ruleset) allowPath(path string, access uint64) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return err
	}
	if stat.Mode&unix.S_IFMT != unix.S_IFDIR {
		access &= fileAccess
	}
	return r.add(unix.LANDLOCK_RULE_PATH_BENEATH, unsafe.Pointer(&unix.LandlockPathBeneathAttr{Allowed_access: access, Parent_fd: int32(fd)}))
}

func (r ruleset) allowPorts(ports []int, handled uint64) error {
	type portRule struct{ access, port uint64 }
	var rules []portRule
	if handled&unix.LANDLOCK_ACCESS_NET_BIND_UDP != 0 {
		rules = append(rules, portRule{access: unix.LANDLOCK_ACCESS_NET_BIND_UDP}) // sending binds a port of the kernel's choice
	}
	for _, port := range ports {
		rules = append(rules, portRule{handled & (unix.LANDLOCK_ACCESS_NET_CONNECT_TCP | unix.LANDLOCK_ACCESS_NET_CONNECT_SEND_UDP), uint64(port)})
	}
	for _, rule := range rules {
		if err := r.add(rulePort, unsafe.Pointer(&rule)); err != nil {
			return fmt.Errorf("allow port %d: %w", rule.port, err)
		}
	}
	return nil
}

func (r ruleset) add(kind uintptr, rule unsafe.Pointer) error {
	if _, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, uintptr(r), kind, uintptr(rule), 0, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

func (r ruleset) restrictThread() error {
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, uintptr(r), 0, 0); errno != 0 {
		return errno
	}
	return nil
}

func (r ruleset) close() { _ = unix.Close(int(r)) }
