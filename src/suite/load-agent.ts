import { isObject, type JsonObject } from '../base/data/json';
import type { SuiteLoader } from './loader';
import type { Exported } from './modules/host';
import { HostedModule } from './modules/hosted-module';
import type { AgentParts, AgentServer, Hook, HookName, OwnAgent } from './own-agent';
import { isAllowed, lacksPrompt, programOf } from './programs';
import { type AgentSettings, DEFAULT_START_TIMEOUT, EXPORT } from './schema/agent';
import { type Config, DEFAULT_TOOL_TIMEOUT, type Limits } from './schema/config';
import type { YamlValue } from './yaml/value';

const HOOKS = ['reset', 'state'] as const;
const UNPLAYED = 'your agent cannot be played';

/** Nothing, if a part of it could not be loaded. */
export async function loadAgent(
  loader: SuiteLoader,
  { agent: settings, limits }: Config,
  yaml: YamlValue,
): Promise<OwnAgent | undefined> {
  const agent =
    settings &&
    (await loader.part('agent', yaml, (own) => loadParts(own, settings, yaml.at('agent'), limits)));
  // With half its prompt, it would be another agent.
  if (lacksPrompt(loader) || (settings && !agent)) return undefined;
  return agent ? { agent } : {};
}

async function loadParts(
  loader: SuiteLoader,
  settings: AgentSettings,
  yaml: YamlValue,
  limits: Limits,
): Promise<AgentParts | undefined> {
  const earlier = loader.findings.length;
  const start = serverOf(loader, settings, yaml.at('start'));
  const host = await loadModules(loader, settings, yaml, limits);
  if (settings.module && !host) return undefined;

  const episodes = new Map<string, object>();
  const episodeOf = ({ conversation }: { conversation: string }) =>
    episodes.get(conversation) ?? episodes.set(conversation, {}).get(conversation);
  const seconds = limits.tool_timeout ?? DEFAULT_TOOL_TIMEOUT;
  const hookOf = (name: HookName): Hook | undefined => {
    const written = settings[name];
    const { location } = yaml.at(name, 'command');
    if (typeof written === 'object') {
      const program = programOf(loader, written, location, name);
      if (program) isAllowed(loader, program, location, UNPLAYED);
      return program && { name, location, seconds: written.timeout, program };
    }
    if (!written) return undefined;
    if (!EXPORT.test(written)) return { name, location, seconds, url: written };
    const limit = { seconds, key: 'limits.tool_timeout' };
    return (
      host && {
        name,
        location,
        seconds,
        call: (request, signal) =>
          host.call('hook', { name, request }, { signal, limit, episode: episodeOf(request) }),
      }
    );
  };
  const [reset, state] = HOOKS.map(hookOf);
  const module: AgentParts['module'] =
    host && settings.module
      ? (request, signal) =>
          // As the module's state, only what has changed since the last request is sent.
          host.call('agent', undefined, {
            signal,
            episode: episodeOf(request),
            state: request as unknown as JsonObject,
          })
      : undefined;
  // The rest of the suite can still be checked, and logs scored against it.
  const barred = loader.findings.slice(earlier).find(({ rule }) => rule === 'untrusted')?.message;
  return { module, start, reset, state, barred };
}

function serverOf(
  loader: SuiteLoader,
  { start, url }: AgentSettings,
  yaml: YamlValue,
): AgentServer | undefined {
  if (!start) return undefined;
  const { location } = yaml.at('command');
  const spec = isObject(start) ? start : { command: start };
  const { ready, timeout = DEFAULT_START_TIMEOUT } = {
    ready: undefined,
    timeout: undefined,
    ...spec,
  };
  const address = ready ?? url;
  if (!address) {
    const message = 'With no "url", "start" needs "ready": a URL that answers once it is up.';
    return loader.refuse(location, 'missing-key', message);
  }
  const program = programOf(loader, spec, location, 'start');
  if (program) isAllowed(loader, program, location, UNPLAYED);
  return program && { program, address, mustAnswer: ready !== undefined, seconds: timeout };
}

/** The agent's function and its hooks get one process, so that they share what they keep in memory. */
async function loadModules(
  loader: SuiteLoader,
  settings: AgentSettings,
  yaml: YamlValue,
  limits: Limits,
): Promise<HostedModule | undefined> {
  const exports = (['module', ...HOOKS] as const).flatMap((role): Exported | [] => {
    const written = settings[role];
    if (typeof written !== 'string') return [];
    const [, path, name] = role === 'module' ? ['', written] : (EXPORT.exec(written) ?? []);
    const { location: namedAt } = yaml.at(role);
    return path ? { role, file: loader.nameOf(path, namedAt), name, namedAt } : [];
  });
  const [first] = exports;
  if (!first) return undefined;
  const { file, namedAt } = first;
  if (!loader.trusted)
    return loader.passOver(namedAt, `${file} is code, so it is not loaded here.`);
  const limit = { seconds: limits.timeout, key: 'limits.timeout' };
  return (await HostedModule.load(loader, { exports, file, namedAt }, limit))?.module;
}
