package container

import (
	"io"
	"os/exec"
)

// The script waits for a line. If its input ends without one, this process has died.
const watchdogScript = `trap '' INT TERM HUP
read -r _ && exit
for id in $(docker -H "$1" ps -aq --filter "label=$2"); do docker -H "$1" rm -fv "$id"; done
for id in $(docker -H "$1" images -q --filter "label=$2"); do docker -H "$1" rmi -f "$id"; done`

// watchdog cleans up after kill -9. It is nil where there is no shell or no docker command,
// and the next Connect does its work.
type watchdog struct {
	command *exec.Cmd
	input   io.WriteCloser
}

func startWatchdog(host, label string) *watchdog {
	if _, err := exec.LookPath("docker"); err != nil {
		return nil
	}
	command := exec.Command("sh", "-c", watchdogScript, "skilldrill-watchdog", host, label)
	input, err := command.StdinPipe()
	if err != nil || command.Start() != nil {
		return nil
	}
	return &watchdog{command: command, input: input}
}

func (w *watchdog) stop() {
	if w != nil {
		_, _ = io.WriteString(w.input, "\n") // it may have been killed
		_ = w.command.Wait()
	}
}
