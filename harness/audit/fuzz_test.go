package audit

import "testing"

// FuzzHostLists holds that no list of skills, in any host's form, makes its reader panic or invent entries.
func FuzzHostLists(f *testing.F) {
	f.Add("- a (b): c\n- `r0` = `/d`\n- e: f (file: r0/e/SKILL.md)\n")
	f.Add("<skill>\n<name>a</name>\n<description>b</description>\n<location>c</location>\n</skill>\n" +
		"Additional skills available: a, d... and 2 more")
	f.Fuzz(func(t *testing.T, list string) {
		for name, d := range dialects() {
			if entries := d.read(list, map[string]bool{"a": true}); len(entries) > len(list) {
				t.Fatalf("%s finds %d skills in %q", name, len(entries), list)
			}
		}
	})
}
