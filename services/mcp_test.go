package services_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const everythingCases = `cases:
  - {input: Return the sum of two numbers, expect: get-sum}
  - {skill: get-sum, input: {a: 2, b: 3}, expect: {check: ['output.text.contains("is 5")']}}
  - {skill: get-structured-content, input: {location: Chicago}, expect: {check: [output.humidity > 0]}}
  - {skill: trigger-long-running-operation, input: {duration: 0.1, steps: 2}}
  - {skill: get-resource-reference, input: {resourceId: -1}, expect: {state: FAILED, failure: {kind: skill_error, contains: Invalid resourceId}}}
  - {skill: say, input: {message: 你好}, expect: {output: {text: "Echo: 你好"}}}
`

// The allow-list leaves out the tool that fetches from the internet.
const everythingTools = "scope: read_only, tools: [get-sum, get-structured-content, get-resource-reference, trigger-long-running-operation]"

const rememberWorkflow = `name: remember
steps:
  - {id: store, skill: create_entities, inputs: {entities: [{name: Ada, entityType: person, observations: [wrote a program]}]}}
  - {id: find, skill: search_nodes, inputs: {query: program}}
`

const memoryCases = `cases:
  - {input: Read the entire knowledge graph, expect: read_graph}
  - {workflow: remember, input: {}, expect: {output: {entities: [{name: Ada}]}}}
  - skill: add_observations
    input: {observations: [{entityName: Nobody, contents: [x]}]}
    expect: {state: FAILED, failure: {kind: skill_error, contains: Nobody not found}}
`

// Neither reference server pages its tools.
const pagingServer = `
import {Server} from "@modelcontextprotocol/sdk/server/index.js";
import {StdioServerTransport} from "@modelcontextprotocol/sdk/server/stdio.js";
import {CallToolRequestSchema, ListToolsRequestSchema} from "@modelcontextprotocol/sdk/types.js";

const names = ["first", "second", "third"];
const server = new Server({name: "paging", version: "1"}, {capabilities: {tools: {}}});
server.setRequestHandler(ListToolsRequestSchema, ({params}) => {
  const at = Number(params?.cursor ?? 0);
  return {tools: [{name: names[at], inputSchema: {type: "object"}}], nextCursor: at + 1 < names.length ? String(at + 1) : undefined};
});
server.setRequestHandler(CallToolRequestSchema, ({params}) => ({content: [{type: "text", text: JSON.stringify({called: params.name})}]}));
await server.connect(new StdioServerTransport());
`

var _ = Describe("The MCP servers from npm", func() {
	var p project
	var modules string
	BeforeEach(func() {
		modules, p = addressOf("SKILLDRILL_TEST_MCP_MODULES"), project(GinkgoT().TempDir())
	})
	reference := func(name string) string {
		return fmt.Sprintf("command: [node, %q], read: [%q]", filepath.Join(modules, "@modelcontextprotocol", name, "dist", "index.js"), modules)
	}
	expectPass := func(ctx context.Context, trials int) {
		GinkgoHelper()
		result := p.run(ctx)
		Expect(result.exitCode).To(BeZero())
		Expect(result.trials).To(And(HaveLen(trials), HaveEach(HaveField("Outcome", "correct"))))
	}

	DescribeTable("server-everything is a source of skills and a manifest's executor", func(ctx SpecContext, reach func() string) {
		p.write("skilldrill.yaml", fmt.Sprintf("mcp_servers:\n  everything: {%s, %s}\n", reach(), everythingTools))
		p.write("skills.yaml", "skills:\n  - {name: say, description: Says it back., auth: {scope: read_only}, executor: {mcp: {server: everything, tool: echo}}}\n")
		p.write("cases.yaml", everythingCases)
		expectPass(ctx, 6)
	},
		Entry("over stdio, confined", func() string { return reference("server-everything") }),
		Entry("over HTTP", func() string { return fmt.Sprintf("url: %q", addressOf("SKILLDRILL_TEST_MCP_URL")) }),
	)

	Describe("server-memory", func() {
		var graph string
		BeforeEach(func() {
			graph = filepath.Join(GinkgoT().TempDir(), "graph.jsonl")
			p.write("remember.yaml", rememberWorkflow)
			p.write("cases.yaml", memoryCases)
		})
		declare := func(settings string) {
			p.write("skilldrill.yaml", fmt.Sprintf("workflows: [remember.yaml]\nmcp_servers:\n  memory: {%s, env: {MEMORY_FILE_PATH: %q}, %s}\n", reference("server-memory"), graph, settings))
		}

		It("writes, confined, to the folder that it declares", func(ctx SpecContext) {
			declare(fmt.Sprintf("scope: sandbox, write: [%q]", filepath.Dir(graph)))
			expectPass(ctx, 3)
			Expect(os.ReadFile(graph)).To(ContainSubstring("Ada"))
		})

		It("is refused a folder that it does not declare", func(ctx SpecContext) {
			declare("scope: sandbox")
			result := p.run(ctx)
			Expect(result.exitCode).To(Equal(1))
			Expect(result.stdout).To(ContainSubstring("EACCES"))
			Expect(graph).NotTo(BeAnExistingFile())
		})

		It("writes, unconfined, only under --live", func(ctx SpecContext) {
			declare("scope: write")
			Expect(p.run(ctx).exitCode).To(Equal(3))
			Expect(graph).NotTo(BeAnExistingFile())
			Expect(p.run(ctx, "--live").exitCode).To(BeZero())
			Expect(os.ReadFile(graph)).To(ContainSubstring("Ada"))
		})
	})

	It("a server on the npm SDK is listed to its last page", func(ctx SpecContext) {
		Expect(os.Symlink(modules, filepath.Join(string(p), "node_modules"))).To(Succeed())
		p.write("paging.mjs", pagingServer)
		p.write("skilldrill.yaml", fmt.Sprintf("mcp_servers:\n  paging: {command: node paging.mjs, scope: read_only, read: [%q]}\n", modules))
		p.write("cases.yaml", "cases:\n  - {skill: first, input: {}}\n  - {skill: third, input: {}, expect: {output: {called: third}}}\n")
		expectPass(ctx, 2)
	})
})
