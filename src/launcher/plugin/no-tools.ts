// The plugin's MCP server where `belay init` has registered one too, so that no tool comes twice.
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { version } from '../../../package.json'
import { MCP_SERVER } from '../../core/host.ts'

new Server({ name: MCP_SERVER, version }).connect(new StdioServerTransport())
