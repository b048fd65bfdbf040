//go:build linux && (amd64 || arm64)

package sandbox

import "golang.org/x/sys/unix"

// socketKind masks out the flags that share an argument with a socket's type.
const socketKind = 0xf

// syscallFilter closes what Landlock leaves open.
func syscallFilter(version landlock, policy Policy, groupPassword uint32) filter {
	// Later calls are unknown to these rules, and some of them change files.
	f := newFilter(unix.SYS_MSEAL)
	f.limitNetwork(version, policy)
	f.keepInGroup(groupPassword)
	if version < withSignals {
		f.forbidSignals()
	}
	f.freezeMetadata()
	f.isolate()
	return f
}

func (f *filter) limitNetwork(version landlock, policy Policy) {
	for _, family := range []uint32{unix.AF_INET, unix.AF_INET6} {
		ofFamily := argumentIs(0, family)
		allowKind := func(kind, protocol uint32) {
			f.when(allow, unix.SYS_SOCKET, ofFamily, argumentBits(1, socketKind, kind), argumentIs(2, 0))
			f.when(allow, unix.SYS_SOCKET, ofFamily, argumentBits(1, socketKind, kind), argumentIs(2, protocol))
		}
		if policy.AnyNetwork {
			f.when(allow, unix.SYS_SOCKET, ofFamily)
		} else if policy.filtersPorts() {
			allowKind(unix.SOCK_STREAM, unix.IPPROTO_TCP)
			if version >= withUDP && !policy.TCPOnly {
				allowKind(unix.SOCK_DGRAM, unix.IPPROTO_UDP)
			}
		}
	}
	if policy.AnyNetwork {
		f.when(allow, unix.SYS_SOCKET, argumentIs(0, unix.AF_NETLINK), argumentIs(2, unix.NETLINK_ROUTE)) // lists the interfaces
	} else {
		// Listening unbound, and connecting by TCP Fast Open, go around Landlock's rules on ports.
		f.always(deny, unix.SYS_LISTEN)
		f.when(deny, unix.SYS_SENDTO, argumentBits(3, unix.MSG_FASTOPEN, unix.MSG_FASTOPEN))
		f.when(deny, unix.SYS_SENDMSG, argumentBits(2, unix.MSG_FASTOPEN, unix.MSG_FASTOPEN))
		f.when(deny, unix.SYS_SENDMMSG, argumentBits(3, unix.MSG_FASTOPEN, unix.MSG_FASTOPEN))
	}
	// Interpreters use connected pairs as pipes. A pair for datagrams could be aimed at another socket.
	for _, kind := range []uint32{unix.SOCK_STREAM, unix.SOCK_SEQPACKET} {
		f.when(allow, unix.SYS_SOCKETPAIR, argumentIs(0, unix.AF_UNIX), argumentBits(1, socketKind, kind))
	}
	f.always(deny, unix.SYS_SOCKET, unix.SYS_SOCKETPAIR)
	f.always(absent, unix.SYS_IO_URING_SETUP) // its operations are not filtered
}

// keepInGroup makes one signal to the group reach every descendant. A program that believes it has
// a group of its own, as timeout(1) does, must then not signal "its" group.
func (f *filter) keepInGroup(password uint32) {
	f.when(allow, unix.SYS_SETPGID, upperHalfIs(1, password))
	f.always(pretend, unix.SYS_SETPGID, unix.SYS_SETSID)
	f.when(pretend, unix.SYS_KILL, argumentIs(0, 0))
}

// forbidSignals is for kernels that cannot tell a process inside the sandbox from one outside.
func (f *filter) forbidSignals() {
	f.always(deny, unix.SYS_KILL, unix.SYS_TKILL, unix.SYS_TGKILL, unix.SYS_RT_SIGQUEUEINFO, unix.SYS_RT_TGSIGQUEUEINFO, unix.SYS_PIDFD_SEND_SIGNAL)
	const setOwner, setSocketGroup = 0x8901, 0x8902 // FIOSETOWN and SIOCSPGRP
	f.when(deny, unix.SYS_FCNTL, argumentIs(1, unix.F_SETOWN))
	f.when(deny, unix.SYS_FCNTL, argumentIs(1, unix.F_SETOWN_EX))
	f.when(deny, unix.SYS_IOCTL, argumentIs(1, setOwner))
	f.when(deny, unix.SYS_IOCTL, argumentIs(1, setSocketGroup))
}

// freezeMetadata stops changes to modes, owners, times and attributes, which Landlock allows on any file.
// They seem to succeed, because copying or unpacking a file in the work folder makes them too.
func (f *filter) freezeMetadata() {
	f.always(pretend, unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_FCHMODAT2, unix.SYS_FCHOWN, unix.SYS_FCHOWNAT, unix.SYS_UTIMENSAT,
		unix.SYS_SETXATTR, unix.SYS_LSETXATTR, unix.SYS_FSETXATTR, unix.SYS_REMOVEXATTR, unix.SYS_LREMOVEXATTR, unix.SYS_FREMOVEXATTR)
	f.always(pretend, oldMetadataCalls()...)
	f.when(deny, unix.SYS_IOCTL, argumentIs(1, unix.FS_IOC_SETFLAGS))
}

// isolate denies the ways to other processes' memory, limits, keys, queues and terminals.
func (f *filter) isolate() {
	f.always(deny, unix.SYS_PTRACE, unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV, unix.SYS_PIDFD_GETFD,
		unix.SYS_PERF_EVENT_OPEN, unix.SYS_BPF, unix.SYS_SYSLOG, unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY,
		unix.SYS_SHMGET, unix.SYS_SHMAT, unix.SYS_SHMCTL, unix.SYS_SEMGET, unix.SYS_SEMOP, unix.SYS_SEMTIMEDOP, unix.SYS_SEMCTL,
		unix.SYS_MSGGET, unix.SYS_MSGSND, unix.SYS_MSGRCV, unix.SYS_MSGCTL, unix.SYS_MQ_OPEN, unix.SYS_MQ_UNLINK)
	f.when(allow, unix.SYS_PRLIMIT64, argumentIs(0, 0))
	f.always(deny, unix.SYS_PRLIMIT64)
	f.when(deny, unix.SYS_IOCTL, argumentIs(1, unix.TIOCSTI))
}
