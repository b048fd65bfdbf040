# The reference MCP servers from npm: installed for the specs to start over stdio, and one served over HTTP.
# shellcheck shell=bash disable=SC2154 # `run` sets $tools

mcp_servers_version=2026.8.31
mcp_sdk_version=1.32.3
mcp_dir=$tools/mcp/$mcp_servers_version-$mcp_sdk_version
mcp_port=$(free_port)

if [[ ! -e $mcp_dir/installed ]]; then
  mkdir -p "$mcp_dir"
  npm install --prefix "$mcp_dir" --ignore-scripts --no-audit --no-fund --loglevel error \
    "@modelcontextprotocol/server-everything@$mcp_servers_version" \
    "@modelcontextprotocol/server-memory@$mcp_servers_version" \
    "@modelcontextprotocol/sdk@$mcp_sdk_version"
  touch "$mcp_dir/installed"
fi

# This server would listen on every interface, and one of its tools prints its environment.
mcp_loopback='import {Server} from "node:net"; const {listen} = Server.prototype;
Server.prototype.listen = function (port, ready) { return listen.call(this, Number(port), "127.0.0.1", ready) }'
start mcp env -i PATH="$PATH" PORT="$mcp_port" node --import "data:text/javascript,$mcp_loopback" \
  "$mcp_dir/node_modules/@modelcontextprotocol/server-everything/dist/index.js" streamableHttp
await mcp curl --max-time 5 --noproxy '*' "http://127.0.0.1:$mcp_port/mcp"

export SKILLDRILL_TEST_MCP_MODULES=$mcp_dir/node_modules
export SKILLDRILL_TEST_MCP_URL=http://127.0.0.1:$mcp_port/mcp
