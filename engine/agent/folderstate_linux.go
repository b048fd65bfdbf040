package agent

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"
)

// stateOf returns a text that changes with any write in a folder, or "" if it cannot tell. It holds each entry's time
// of last change, which a program cannot set back as it can the time of modification.
func stateOf(folder string) string {
	var state strings.Builder
	err := filepath.Walk(folder, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		stat := info.Sys().(*syscall.Stat_t)
		fmt.Fprintln(&state, strings.TrimPrefix(path, folder), stat.Ino, stat.Mode)
		if path != folder { // moving the folder changes its own time
			fmt.Fprintln(&state, stat.Size, stat.Ctim.Nano())
		}
		return nil
	})
	switch {
	case err == nil:
		return state.String()
	case state.Len() == 0 && errors.Is(err, fs.ErrNotExist):
		return "absent"
	default:
		return ""
	}
}
