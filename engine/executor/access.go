package executor

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/engine/sandbox"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/lazy"
)

var (
	variableName = lazy.Regexp(`^[A-Za-z_][A-Za-z0-9_]*$`)
	ownAddress   = lazy.Regexp(`^(?:localhost|[0-9.]+|.*:.*)$`) // needs no name server
)

const nameServerPort = 53

type writtenAccess struct {
	Env     *document.Node   `json:"env"`
	Read    []*document.Node `json:"read"`
	Write   []*document.Node `json:"write"`
	Network *document.Node   `json:"network"`
}

// access is what a program declares that it needs from outside.
type access struct {
	variables              []variable
	read, write, addresses []*expr.Template
	hosts                  []*expr.Template // reached through a hostProxy
	folders                []string         // of a skill.yaml's allow_filesystem
	anyNetwork, anyFile    bool
	readsOnly              bool     // its scope keeps it from writing in folders
	readable, writable     []string // the entries of read and write that hold no variable
}

type variable struct {
	name  string
	value *expr.Template // nil to pass on this process's own
}

func (p *parser) access(written writtenAccess) access {
	declared := access{variables: p.variables(written.Env), read: p.texts("read", written.Read), write: p.texts("write", written.Write)}
	declared.readable, declared.writable = literals(written.Read), literals(written.Write)
	if written.Network == nil || written.Network.Kind == document.Bool {
		p.decode(written.Network, &declared.anyNetwork)
		return declared
	}
	var entries []*document.Node
	p.decode(written.Network, &entries)
	declared.addresses = p.addresses("network", entries)
	return declared
}

// hosts adds the only hosts that a program may reach.
func (p *parser) hosts(spec *commandSpec, entries []*document.Node) {
	switch {
	case len(entries) == 0:
	case spec.access.anyNetwork || len(spec.access.addresses) > 0:
		p.problems.Addf(entries[0].At, "give hosts or network, not both: network opens its ports on every host")
	case !spec.confined:
		p.problems.Addf(entries[0].At,
			"hosts cannot be enforced, since a program with side effects is not confined; remove hosts")
	}
	for _, entry := range entries {
		if strings.Contains(entry.Text, "*") {
			p.problems.Addf(entry.At, "hosts: name each host in full, not %s", entry.Quoted())
		}
	}
	spec.access.hosts = p.addresses("hosts", entries)
}

func (p *parser) addresses(key string, entries []*document.Node) []*expr.Template {
	for _, entry := range entries {
		if _, _, err := hostAndPort(entry.Text); err != nil && entry.Text != "" && !strings.Contains(entry.Text, "${") {
			p.problems.Addf(entry.At, "%s: %v", key, err)
		}
	}
	return p.texts(key, entries)
}

func literals(nodes []*document.Node) (texts []string) {
	for _, node := range nodes {
		if !strings.Contains(node.Text, "${") {
			texts = append(texts, node.Text)
		}
	}
	return texts
}

func (p *parser) texts(key string, nodes []*document.Node) []*expr.Template {
	var templates []*expr.Template
	for _, node := range nodes {
		if node.Text == "" {
			p.problems.Addf(node.At, "each entry of %s must be some text", key)
		}
		templates = append(templates, p.template(textNode(node.Text, node.At), varsName))
	}
	return templates
}

// variables reads a name, a map of names to values, or a list of either.
func (p *parser) variables(node *document.Node) []variable {
	if node == nil {
		return nil
	}
	fields := node.Fields
	if node.Text != "" && node.Kind != document.Null {
		fields = []document.Field{{Key: node.Text, At: node.At, Value: &document.Node{}}}
	}
	var variables []variable
	for _, field := range fields {
		declared := variable{name: field.Key}
		switch value := field.Value; {
		case !variableName().MatchString(field.Key):
			p.problems.Addf(field.At, "env: %q is not the name of a variable; write NAME, or NAME: value", field.Key)
		case value.Kind == document.Map, value.Kind == document.List:
			p.problems.Addf(field.At, "the variable %s must be text, not %s", field.Key, value.Kind)
		case value.Kind != document.Null:
			declared.value = p.template(textNode(value.Text, value.At), varsName, secretName)
		}
		variables = append(variables, declared)
	}
	for _, item := range node.Items {
		variables = append(variables, p.variables(item)...)
	}
	return variables
}

func hostAndPort(entry string) (host string, port int, err error) {
	written := entry
	if !strings.Contains(entry, "://") {
		written = "//" + entry
	}
	if address, err := url.Parse(written); err == nil && address.Hostname() != "" {
		usual := map[string]string{"http": "80", "https": "443"}
		if port, err := strconv.ParseUint(cmp.Or(address.Port(), usual[address.Scheme]), 10, 16); err == nil && port > 0 {
			return address.Hostname(), int(port), nil
		}
	}
	return "", 0, fmt.Errorf("%q is not a host and port, such as example.com:443, or a URL", entry)
}

// grant is a program's declared access, with its values filled in.
type grant struct {
	policy      sandbox.Policy
	environment []string
	hosts       []string // the only ones that it may reach, if there are any
	folders     []string // those that it writes, which are made if they are missing
}

func (c *commandSpec) grant(scope expr.Scope, env Environment, noted *secrets) (grant, error) {
	g := grant{policy: sandbox.Policy{Read: []string{c.dir}, AnyNetwork: c.access.anyNetwork}}
	g.policy.Confined = env.Disposable || c.confined && !env.Unconfined
	if env.Disposable && !c.confined && env.Privacy.Project != "" { // it has had no need to declare what it reads
		g.policy.Read = append(g.policy.Read, env.Privacy.Project)
	}
	g.policy.Code, g.policy.Project, g.policy.Private = c.dir, env.Privacy.Project, env.Privacy.Files
	addresses, hosts := c.access.addresses, c.access.hosts
	if env.Stub != nil { // the stub's port takes the place of whatever network was declared
		g.policy.AnyNetwork, addresses, hosts = false, nil, nil
		if err := g.addAddress(env.Stub.Host); err != nil {
			return g, err
		}
		if env.StubAsProxy {
			g.environment = append(g.environment, "http_proxy="+env.Stub.String(), "https_proxy="+env.Stub.String())
		}
	}
	if c.access.anyFile {
		g.policy.Read = []string{string(os.PathSeparator)}
	}
	c.grantFolders(&g.policy, env)
	// In a kept version, the data beside shared code is a link to the project's.
	for _, path := range c.access.readable {
		if original := filepath.Join(c.keptFrom, path); c.keptFrom != "" && !filepath.IsAbs(path) && exists(original) {
			g.policy.Read = append(g.policy.Read, original)
		}
	}
	for _, declared := range []struct {
		templates []*expr.Template
		add       func(string) error
	}{
		{c.access.read, func(path string) error { g.policy.Read = append(g.policy.Read, c.path(path)); return nil }},
		{c.access.write, func(path string) error {
			return g.addWritable(c.path(path), strings.HasSuffix(path, "/"), env)
		}},
		{addresses, g.addAddress},
		{hosts, g.addHost},
	} {
		for _, template := range declared.templates {
			value, err := template.Eval(scope)
			if err != nil {
				return g, err
			}
			if err := declared.add(jsonvalue.Text(value)); err != nil {
				return g, err
			}
		}
	}
	return g, g.addVariables(c.access.variables, scope, env, noted)
}

func (g *grant) addWritable(path string, folder bool, env Environment) error {
	if g.policy.Write = append(g.policy.Write, path); !folder {
		return nil
	}
	if g.folders = append(g.folders, path); env.Disposable {
		return nil // it is made in the copy
	}
	return os.MkdirAll(path, 0o777)
}

// grantFolders leaves out a folder that cannot be made, since a package names those of its author's machine.
func (c *commandSpec) grantFolders(policy *sandbox.Policy, env Environment) {
	for _, written := range c.access.folders {
		folder := c.path(strings.TrimRight(written, "*"))
		if original := pathFrom(c.keptFrom, written); c.keptFrom != "" && !exists(folder) {
			folder = original
		}
		switch readsOnly := c.access.readsOnly || env.Disposable; {
		case readsOnly && exists(folder):
			policy.Read = append(policy.Read, folder)
		case !readsOnly && (exists(folder) || os.MkdirAll(folder, 0o777) == nil):
			policy.Write = append(policy.Write, folder)
		}
	}
}

func (g *grant) addHost(entry string) error {
	host, port, err := hostAndPort(entry)
	g.hosts = append(g.hosts, proxyAddress(host, port))
	return err
}

func (g *grant) addAddress(entry string) error {
	host, port, err := hostAndPort(entry)
	if err != nil {
		return err
	}
	g.policy.Ports = append(g.policy.Ports, port)
	if g.policy.Confined && !ownAddress().MatchString(host) {
		// Most kernels cannot open one UDP port alone, so the C library is told to ask over TCP.
		g.policy.Ports, g.environment = append(g.policy.Ports, nameServerPort), append(g.environment, "RES_OPTIONS=use-vc")
	}
	return nil
}

func (g *grant) addVariables(variables []variable, scope expr.Scope, env Environment, noted *secrets) error {
	for _, declared := range variables {
		if declared.value != nil {
			value, err := declared.value.Eval(scope)
			if err != nil {
				return err
			}
			g.environment = append(g.environment, declared.name+"="+jsonvalue.Text(value))
		} else if value := env.secret(declared.name); value != "" {
			noted.addVariable(declared.name, value, env.Privacy)
			g.environment = append(g.environment, declared.name+"="+value)
		}
	}
	return nil
}
