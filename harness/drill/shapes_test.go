package drill_test

import (
	"fmt"
	"strings"
)

// A shape makes the steps of a workflow that calls so many backends.
type shape struct {
	name  string
	steps func(calls int) []string
}

var shapes = []shape{
	{"reads", chainOf("get")},
	{"writes", chainOf("get", "put")},
	{"failing writes", chainOf("get", "retried_put")},
	{"damage passed on", chainOf("echo")},
	{"mcp", chainOf("tool")},
	{"programs", chainOf("program")},
	{"groups", blocksOf(5, func(i int) string { return group(i, 5, idOf(i-1)) })},
	{"one group", func(calls int) []string { return []string{group(0, calls, "1")} }},
	{"branches", blocksOf(2, func(i int) string {
		arm := callStep(fmt.Sprint("a", i), "get", idOf(i-1), "") + ", " + callStep(fmt.Sprint("b", i), "put", "1", "")
		return fmt.Sprintf(`{id: s%d, branches: [{when: "task.id != ''", steps: [%s]}]}`, i, arm)
	})},
	{"nested", blocksOf(2, func(i int) string { return callStep(fmt.Sprint("s", i), "pair", idOf(i-1), "") })},
}

func chainOf(skills ...string) func(int) []string {
	return blocksOf(1, func(i int) string { return callStep(fmt.Sprint("s", i), skills[i%len(skills)], idOf(i-1), "") })
}

func blocksOf(size int, block func(i int) string) func(int) []string {
	return func(calls int) (steps []string) {
		for i := range calls / size {
			steps = append(steps, block(i))
		}
		return steps
	}
}

// idOf reads the id that a step of the top level gave, or is a constant if there is no such step.
func idOf(step int) string {
	if step < 0 {
		return "1"
	}
	return fmt.Sprintf(`"${s%d.output.data.id}"`, step)
}

// callStep sends the step's own name, so that no two steps make the same write.
func callStep(id, skill, x, more string) string {
	return fmt.Sprintf("{id: %s, skill: %s, inputs: {x: %s, by: %s}%s}", id, skill, x, id, more)
}

func group(i, size int, x string) string {
	members := make([]string, size)
	for m := range members {
		members[m] = callStep(fmt.Sprintf("m%d_%d", i, m), "get", x, "")
	}
	return fmt.Sprintf("{id: s%d, join: {on_conflict: first}, parallel: [%s]}", i, strings.Join(members, ", "))
}

func writeShapedProject(steps []string) {
	const (
		post     = `executor: {http: {method: POST, url: "https://shop.example.com/x"}}` + "\n"
		reads    = "auth: {scope: read_only}\nruntime: {retry_policy: safe_retry}\n"
		writes   = "side_effects: [order]\nauth: {scope: %s}\nruntime: {retry_policy: %s}\n"
		output   = "output_schema: {type: object, required: [id], properties: {id: {type: integer%s}}}\n"
		anyInput = "input_schema: {type: object, properties: {x: {}, by: {type: string}}}\n"
	)
	strict, loose := fmt.Sprintf(output, ", minimum: 1"), fmt.Sprintf(output, "")
	routes := "routes:\n"
	for name, manifest := range map[string]string{
		"get":          reads + strict + post,
		"echo":         reads + loose + post,
		"put":          fmt.Sprintf(writes, "write", "no_auto_retry") + strict + post,
		"retried_put":  fmt.Sprintf(writes, "write", "safe_retry") + strict + post,
		"approved_put": fmt.Sprintf(writes, "production", "no_auto_retry") + strict + post,
		"tool":         reads + strict + "executor: {mcp: {server: {url: 'https://shop.example.com/mcp'}, tool: find}}",
		"program":      reads + strict + `executor: {command: [echo, '{"id": 1}']}`,
	} {
		write("skills/"+name+"/manifest.yaml", "name: "+name+"\ndescription: Does it.\n"+anyInput+manifest)
		if name == "echo" {
			routes += `- {skill: echo, replies: [{json: {id: "${body.x}"}}]}` + "\n"
		} else if name != "program" {
			routes += "- {skill: " + name + ", replies: [{json: {id: 1}}]}\n"
		}
	}
	write("stubs.yaml", routes)
	write("workflows/pair.yaml", "name: pair\n"+anyInput+"steps:\n- "+callStep("s0", "echo", `"${input.x}"`, "")+
		"\n- {id: s1, skill: put, inputs: {x: "+idOf(0)+`, by: "${input.by}"}}`)
	write("workflows/w.yaml", "name: w\nsteps:\n- "+strings.Join(steps, "\n- "))
	write("cases.yaml", "- {workflow: w, input: {}}\n- {workflow: pair, input: {x: 1, by: hand}}")
}
