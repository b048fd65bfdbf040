package project

import (
	"cmp"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// With a shorter takeover time, a busy worker would pass for a dead one.
const (
	shortestTakeover = 2 * time.Second
	longestTakeover  = 2 * time.Minute
)

// Temporal is the server that keeps the tasks. With no address they are kept in a file.
type Temporal struct {
	Address   string         `json:"address"`
	Namespace string         `json:"namespace"`
	Queue     string         `json:"queue"`
	TLS       *bool          `json:"tls"`
	APIKeyEnv string         `json:"api_key_env"`
	Takeover  skills.Seconds `json:"takeover_seconds"`
}

// UsesTLS is true by default where there is a key.
func (t Temporal) UsesTLS() bool { return *cmp.Or(t.TLS, new(t.APIKeyEnv != "")) }

var (
	queueName = lazy.Regexp(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,49}$`)
	hostName  = lazy.Regexp(`^[A-Za-z0-9_.:-]+$`)
)

// checkTemporal also lays the flags over the file. A key stays with the address that it was named for.
func (p *Project) checkTemporal(problems *problem.List) {
	t, flags := &p.Tasks.Temporal, p.flags.Tasks
	complain := func(key, format string, args ...any) {
		var at problem.Position
		if node := p.root.Get("tasks").Get("temporal").Get(key); node != nil && (key != "address" || flags.Temporal.Address == "") {
			at = node.At
		}
		problems.Addf(at, format, args...)
	}
	if t.APIKeyEnv != "" && !target.IsVariableName(t.APIKeyEnv) {
		complain("api_key_env", "api_key_env takes the name of an environment variable, not the key")
	} else if t.APIKeyEnv != "" && t.Address == "" {
		complain("api_key_env", "api_key_env needs the address that the key is for")
	}
	switch {
	case flags.Store != "" && flags.Temporal.Address != "":
		problems.Addf(problem.Position{}, "--store and --temporal name two places for the tasks; give one")
	case flags.Store != "":
		t.Address = ""
	case flags.Temporal.Address != "" && !strings.EqualFold(flags.Temporal.Address, t.Address):
		t.Address, t.APIKeyEnv = flags.Temporal.Address, ""
	}
	host, port, _ := net.SplitHostPort(t.Address)
	if number, err := strconv.ParseUint(port, 10, 16); t.Address != "" && (err != nil || number == 0 || !hostName().MatchString(host)) {
		complain("address", "the address of Temporal must be HOST:PORT, such as localhost:7233") // unquoted, as it may hold a password
	} else if t.Address != "" && t.APIKeyEnv != "" && !t.UsesTLS() && host != "localhost" && !net.ParseIP(host).IsLoopback() {
		complain("tls", "without tls the key would cross the network to %s in the clear", host)
	}
	if t.Queue != "" && !queueName().MatchString(t.Queue) {
		complain("queue", "the queue %.60q must be 1 to 50 letters, digits and _.-, and begin with a letter or digit", t.Queue)
	}
	if takeover := time.Duration(t.Takeover); takeover != 0 && (takeover < shortestTakeover || takeover > longestTakeover) {
		complain("takeover_seconds", "takeover_seconds must be from %g to %g, not %g", shortestTakeover.Seconds(), longestTakeover.Seconds(), takeover.Seconds())
	}
}

// TemporalKey is empty if the address gets none.
func (p *Project) TemporalKey() (string, error) {
	variable := p.Tasks.Temporal.APIKeyEnv
	if variable == "" {
		return "", nil
	}
	if key := strings.TrimSpace(p.getenv(variable)); key != "" {
		return key, nil
	}
	return "", fmt.Errorf("the environment variable %s, which holds the key for Temporal, is not set", variable)
}
