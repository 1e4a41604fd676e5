import { isObject } from '../base/data/json';
import { error, type Finding } from '../base/text/finding';
import { unknownName } from '../base/text/suggest';
import { type Mock, mockedTool } from '../world/declared-tool';
import type { Domain, Tool } from '../world/domain';
import type { SetupStep } from '../world/set-up';
import { Compiler } from './compiler';
import type { YamlValue } from './yaml/value';

export function compileSetup(
  source: YamlValue | undefined,
  domain: Domain,
  findings: Finding[],
): SetupStep[] {
  const compiler = new Compiler(findings, ['state', 'now']);
  if (source?.kind !== 'list') return compiler.steps(source);
  const known = [...domain.functions.keys(), ...domain.tools.map(({ info }) => info.name)];
  return source.items().map((step) => {
    const keys = step.entries();
    const name = keys.get('call');
    if (!name) return compiler.step(step);
    const call = String(name.read());
    if (!known.includes(call)) findings.push(unknownName(name.location, 'function', call, known));
    if ([...keys.keys()].some((key) => key !== 'call' && key !== 'args')) {
      findings.push(
        error(step.location, 'invalid-value', 'A step with "call" takes only "args" beside it.'),
      );
    }
    const tool = domain.tools.find(({ info }) => info.name === call);
    if (tool?.served) {
      const message = `${call} belongs to an MCP server, which set-up never calls. Give the server its data when it starts.`;
      findings.push(error(name.location, 'invalid-value', message));
    }
    const args = keys.get('args')?.read(tool?.info.parameters);
    return { call, args: isObject(args) ? args : {}, location: step.location };
  });
}

export function withMocks(
  tools: readonly Tool[],
  mocks: YamlValue | undefined,
  findings: Finding[],
): readonly Tool[] {
  if (!mocks) return tools;
  const names = tools.map(({ info }) => info.name);
  for (const [name, { keyLocation }] of mocks.entries()) {
    if (!names.includes(name)) findings.push(unknownName(keyLocation, 'tool', name, names));
  }
  const compiler = new Compiler(findings, ['state', 'args', 'now']);
  const compile = (mock: YamlValue): Mock =>
    mock.entries().has('returns')
      ? { returns: compiler.value(mock.at('returns')) }
      : { error: compiler.value(mock.at('error')) };
  return tools.map((tool) => {
    const [first, ...rest] = mocks.entries().get(tool.info.name)?.items().map(compile) ?? [];
    return first ? mockedTool(tool, [first, ...rest]) : tool;
  });
}
