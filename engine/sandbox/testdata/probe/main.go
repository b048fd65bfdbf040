//go:build unix

// Probe does the one thing that its arguments name, and prints {"result": ...} or fails.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

func main() {
	result, err := try(os.Args[1], os.Args[2:])
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(map[string]string{"result": result})
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func try(verb string, args []string) (string, error) {
	switch verb {
	case "read":
		text, err := os.ReadFile(args[0])
		return string(text), err
	case "write":
		return "", os.WriteFile(args[0], []byte("written"), 0o600)
	case "remove":
		return "", os.Remove(args[0])
	case "truncate":
		return "", os.Truncate(args[0], 0)
	case "link":
		return "", os.Link(args[0], "link")
	case "chmod":
		return "", os.Chmod(args[0], 0o777)
	case "env":
		return os.Getenv(args[0]), nil
	case "send":
		connection, err := net.Dial(args[0], args[1])
		if err == nil {
			_, err = io.WriteString(connection, "hello")
		}
		return "", err
	case "listen":
		_, err := net.Listen("tcp", "127.0.0.1:0")
		return "", err
	case "signal":
		pid, _ := strconv.Atoi(args[0])
		return "", syscall.Kill(pid, syscall.SIGTERM)
	case "spawn":
		return "", spawn(args[0], args[1])
	case "hang":
		time.Sleep(time.Minute)
	}
	return "", fmt.Errorf("cannot %s", verb)
}

// spawn starts three children that hang, two of which try to leave the group, and lists the whole
// family in a file. Then it hangs or exits.
func spawn(list, then string) error {
	pids := []int{os.Getpid()}
	for _, attributes := range []syscall.SysProcAttr{{}, {Setpgid: true}, {Setsid: true}} {
		child := exec.Command(os.Args[0], "hang")
		child.Stdout, child.SysProcAttr = os.Stdout, &attributes
		if err := child.Start(); err != nil {
			return err
		}
		pids = append(pids, child.Process.Pid)
	}
	text, _ := json.Marshal(pids)
	if err := os.WriteFile(list, text, 0o600); err != nil {
		return err
	}
	if then == "hang" {
		time.Sleep(time.Minute)
	}
	return nil
}
