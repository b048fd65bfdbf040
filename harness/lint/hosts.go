package lint

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

func hostRules() []Rule {
	return []Rule{
		{
			ID: "host-skips", Severity: Warning, check: checkHostsLoad,
			Finds: "A SKILL.md that a host would not load",
			Fix:   `keep it at skills/NAME/SKILL.md, with "---" on line 1, a name and a description within the limits`,
		},
		{
			ID: "host-switch", Severity: Warning, check: checkHostSwitches,
			Finds: "A skill that the named host offers though it is hidden, or holds back though it is not",
			Fix:   "hosts obey different switches; set or remove the one that this host reads",
		},
	}
}

// judgedHosts returns the host that the user named, or else all of them.
func (s *subject) judgedHosts() []hosts.Host {
	if host, named := hosts.Find(s.chosen.room.Host); named {
		return []hosts.Host{host}
	}
	return hosts.All()
}

// checkHostsLoad gives each skill one finding, in which hosts with the same reason are named together.
func checkHostsLoad(s *subject, r report) {
	judged := s.judgedHosts()
	for _, skill := range s.own {
		var reasons []string
		var at problem.Position
		skipping := map[string][]string{}
		for _, host := range judged {
			file, reachable := skill.CopyFor(host)
			if file == nil {
				break
			}
			why := host.Skips(file.File)
			if !reachable && s.chosen.room.Host == "" {
				continue // a skill in .claude/skills is not meant for Codex
			} else if !reachable {
				why = skill.Hosts[host.Name].Withheld
			}
			if why == "" {
				continue
			}
			if !slices.Contains(reasons, why) {
				reasons, at = append(reasons, why), problem.Position{Path: file.Path, Line: 1}
			}
			skipping[why] = append(skipping[why], host.Title)
		}
		for i, why := range reasons {
			reasons[i] = "by " + strings.Join(skipping[why], ", ") + ": " + why
		}
		if len(reasons) > 0 {
			r.skill(skill, at, "%s is not loaded %s", skill.Name, strings.Join(reasons, "; nor "))
		}
	}
}

// checkHostSwitches needs a named host, since a switch for one host alone is often what the author wants.
func checkHostSwitches(s *subject, r report) {
	host, named := hosts.Find(s.chosen.room.Host)
	if !named {
		return
	}
	eachSkill(func(skill *skills.Skill, r report) {
		file, _ := skill.CopyFor(host)
		if file == nil {
			return
		}
		if off := host.SwitchedOff(file.File); off != "" && off != hosts.DisableModelInvocation && !skill.Hidden {
			r.skill(skill, skill.Source, "%s does not offer %s: %s", host.Title, skill.Name, off)
		} else if skill.Hidden && !skill.For(host.Name).Hidden {
			r.skill(skill, skill.Field("disable-model-invocation").At,
				"%s offers %s all the same: it does not read disable-model-invocation", host.Title, skill.Name)
		}
	})(s, r)
}
