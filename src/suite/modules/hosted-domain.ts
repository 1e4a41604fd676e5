import { applyDelta } from '../../base/data/delta';
import type { JsonObject } from '../../base/data/json';
import type { Location } from '../../base/text/finding';
import { sentence } from '../../base/text/wording';
import type { Domain, StateFunction, Tool, ToolOutcome } from '../../world/domain';
import { SuiteFault } from '../../world/fault';
import type { SuiteLoader } from '../loader';
import { DEFAULT_TOOL_TIMEOUT, type Limits } from '../schema/config';
import { NoAnswer, type Output } from './host-process';
import { HostedModule } from './hosted-module';

/** The domain that a user's module defines. `data`, if given, replaces the module's own state. */
export async function hostedDomain(
  loader: SuiteLoader,
  file: string,
  namedAt: Location,
  { tool_timeout: seconds = DEFAULT_TOOL_TIMEOUT }: Limits,
  data?: JsonObject,
): Promise<Domain | undefined> {
  const limit = { seconds, key: 'limits.tool_timeout' };
  const loaded = await HostedModule.load(loader, { file, namedAt, data }, limit);
  if (!loaded?.outline) return undefined;
  const { module, outline } = loaded;
  const faultOf =
    (name: string, at: Location) =>
    (thrown: unknown): never => {
      if (!(thrown instanceof NoAnswer)) throw thrown;
      const message = sentence(`${name} gave no result: ${file} ${thrown.message}`);
      throw new SuiteFault(thrown.failure.at ?? at, message, 'module');
    };
  const hosted =
    (method: 'function' | 'sync', name: string, at: Location): StateFunction =>
    (state, args, signal) =>
      module
        .call(method, { name, args }, { state, signal })
        .then(appliedTo(state), faultOf(name, at));

  const tools = outline.tools.map(
    (tool, index): Tool => ({
      ...tool,
      run: (state, args, { now, signal, episode }) =>
        module
          .call('tool', { index, args, now }, { state, signal, episode })
          .then(appliedTo(state), (thrown) => {
            signal.throwIfAborted();
            if (!(thrown instanceof NoAnswer && thrown.failure.silent))
              return faultOf(tool.info.name, tool.location)(thrown);
            return {
              ok: false,
              error: `The tool gave no result within ${seconds} s (${limit.key}).`,
            };
          }),
      identified: (result, _state, _args, _now, signal) =>
        tool.info.identifies &&
        module
          .call('identifies', { index, result }, { signal })
          .catch(faultOf(`"identifies" of ${tool.info.name}`, tool.location)),
    }),
  );
  return {
    state: outline.state,
    compare: outline.compare,
    tools,
    functions: new Map(
      outline.functions.map(({ name, location }) => [name, hosted('function', name, location)]),
    ),
    sync: outline.sync && hosted('sync', 'sync', outline.sync),
    isUsersCode: true,
  };
}

function appliedTo(state: JsonObject): (outcome: Output<'tool'>) => ToolOutcome {
  return (outcome) =>
    outcome.ok ? { ...outcome, state: applyDelta(state, outcome.state) } : outcome;
}
