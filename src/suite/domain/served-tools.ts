import { wholeSchema } from '../../world/arguments';
import type { ToolServer } from '../../world/domain';
import { SuiteFault } from '../../world/fault';
import { aboutServer, idOfServer, type Server, ServerProblem } from '../../world/mcp/server';
import type { SuiteLoader } from '../loader';
import { isAllowed, programOf, TOOLS_UNCHECKED } from '../programs';
import { usableName } from '../schema/domain';
import type { McpSpec } from '../schema/mcp';
import { unknownNames } from '../yaml/validate';
import type { YamlValue } from '../yaml/value';
import { annotatedEffect, type ImportedTool } from './imported-tools';

/** The tools of one of a domain's MCP servers, unless it may not or cannot be asked. */
export async function servedTools(
  loader: SuiteLoader,
  spec: McpSpec,
  yaml: YamlValue,
): Promise<ImportedTool[] | undefined> {
  const { location } = yaml.at(spec.url ? 'url' : 'command');
  const { url, api_key_env } = spec;
  const server: Server | undefined = url
    ? { type: 'url', url, variables: api_key_env ? [api_key_env] : [] }
    : programOf(loader, spec, location);
  if (!server || !isAllowed(loader, server, location, TOOLS_UNCHECKED)) return undefined;
  const id = idOfServer(server);

  // The SDK is loaded only for the suites that need it.
  const { listingOf } = await import('../../world/mcp/listing');
  const { listings } = loader.options;
  const listing = listings?.get(id) ?? (await listingOf(server, spec.start_timeout));
  listings?.set(id, listing);
  const about = (problem: string) => aboutServer(server, problem);
  if ('problem' in listing) return loader.refuse(location, 'mcp', about(listing.problem));
  const warn = (problem: string) => loader.warn(location, 'mcp', about(problem));
  if (listing.junk) warn(`prints what is no MCP message, and belongs on stderr: ${listing.junk}`);
  if (listing.tools.length === 0) warn('has no tools');

  const names = listing.tools.map(({ name }) => name);
  loader.report(unknownNames(yaml.get('only')?.items() ?? [], 'tool', names));
  // A server that breaks says nothing about the agent, so it leaves the episode ungraded.
  const blame = (thrown: unknown): never => {
    if (!(thrown instanceof ServerProblem)) throw thrown;
    throw new SuiteFault(location, about(thrown.message), 'mcp');
  };
  const toolServer: ToolServer = {
    shared: !(spec.isolated ?? server.type === 'program'),
    async open(signal) {
      const { connect } = await import('../../world/mcp/connect');
      const { call, close } = await connect(server, spec.start_timeout, signal).catch(blame);
      return { close, call: (...given) => call(...given).catch(blame) };
    },
  };
  return listing.tools
    .filter(({ name }) => spec.only?.includes(name) ?? true)
    .map((tool) => ({
      name: usableName(tool.name),
      description: tool.description ?? '',
      parameters: wholeSchema(tool.inputSchema),
      location,
      effect: annotatedEffect(tool.annotations),
      served: { server: toolServer, name: tool.name },
    }));
}
