//go:build linux && (amd64 || arm64)

package sandbox

import (
	"math"
	"unsafe"

	"golang.org/x/sys/unix"
)

// verdict is what seccomp does with a system call.
type verdict uint32

const (
	allow   verdict = unix.SECCOMP_RET_ALLOW
	deny            = unix.SECCOMP_RET_ERRNO | verdict(unix.EACCES) // as Landlock does
	absent          = unix.SECCOMP_RET_ERRNO | verdict(unix.ENOSYS) // so that callers fall back on another
	pretend verdict = unix.SECCOMP_RET_ERRNO                        // success, with nothing done
)

// Offsets in the kernel's seccomp_data, on a little-endian machine.
const (
	numberOffset       = 0
	architectureOffset = 4
	argumentsOffset    = 16
)

const (
	load    = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
	and     = unix.BPF_ALU | unix.BPF_AND | unix.BPF_K
	ifEqual = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
	ifAbove = unix.BPF_JMP | unix.BPF_JGT | unix.BPF_K
	finish  = unix.BPF_RET | unix.BPF_K
)

// condition holds when the masked bits of one 32-bit word of a call have a value.
type condition struct{ offset, mask, value uint32 }

func argumentBits(index, mask, value uint32) condition {
	return condition{argumentsOffset + 8*index, mask, value}
}

func argumentIs(index, value uint32) condition { return argumentBits(index, math.MaxUint32, value) }

func upperHalfIs(index, value uint32) condition {
	return condition{argumentsOffset + 8*index + 4, math.MaxUint32, value}
}

// filter is a seccomp program. Its first rule that fits a call decides; with none, the call is allowed.
type filter []unix.SockFilter

// newFilter refuses calls by another architecture's numbers, and those newer than newest.
func newFilter(newest uint32) filter {
	return filter{
		{Code: load, K: architectureOffset},
		{Code: ifEqual, K: architecture, Jt: 1},
		{Code: finish, K: uint32(absent)},
		{Code: load, K: numberOffset},
		{Code: ifAbove, K: newest, Jf: 1},
		{Code: finish, K: uint32(absent)},
	}
}

// always gives each of the calls a verdict.
func (f *filter) always(result verdict, calls ...uint32) {
	for _, call := range calls {
		*f = append(*f, unix.SockFilter{Code: ifEqual, K: call, Jf: 1}, unix.SockFilter{Code: finish, K: uint32(result)})
	}
}

// when gives a call a verdict if all the conditions hold.
func (f *filter) when(result verdict, call uint32, conditions ...condition) {
	const perCondition = 3
	remaining := uint8(perCondition*len(conditions) + 1)
	*f = append(*f, unix.SockFilter{Code: ifEqual, K: call, Jf: remaining + 1})
	for _, c := range conditions {
		remaining -= perCondition
		*f = append(*f, filter{{Code: load, K: c.offset}, {Code: and, K: c.mask}, {Code: ifEqual, K: c.value, Jf: remaining}}...)
	}
	*f = append(*f, filter{{Code: finish, K: uint32(result)}, {Code: load, K: numberOffset}}...)
}

func (f filter) restrictThread() error {
	f = append(f, unix.SockFilter{Code: finish, K: uint32(allow)})
	program := unix.SockFprog{Len: uint16(len(f)), Filter: &f[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return errno
	}
	return nil
}
