package sandbox

import "golang.org/x/sys/unix"

const architecture = unix.AUDIT_ARCH_AARCH64

func oldMetadataCalls() []uint32 { return nil }
