import type { JsonObject } from '../base/data/json';
import type { AgentRequest } from '../world/agent-api';
import type { SuiteLoader } from './loader';
import { HostedModule } from './modules/hosted-module';
import type { OwnAgent } from './own-agent';
import type { Config, Limits } from './schema/config';
import type { YamlValue } from './yaml/value';

/** Nothing, if a part of it could not be loaded. */
export async function loadAgent(
  loader: SuiteLoader,
  config: Config,
  yaml: YamlValue,
): Promise<OwnAgent | undefined> {
  if (!config.agent?.module) return {};
  const path = yaml.at('agent', 'module');
  const agent = await loader.part('agent', yaml, (own) => loadModule(own, path, config.limits));
  return agent && { agent };
}

/** The function that `agent.module` exports. */
async function loadModule(loader: SuiteLoader, path: YamlValue, limits: Limits) {
  const { location: namedAt } = path;
  const file = loader.nameOf(path.text, namedAt);
  if (!loader.trusted)
    return loader.passOver(namedAt, `${file} is code, so it is not loaded here.`);
  const limit = { seconds: limits.timeout, key: 'limits.timeout' };
  const loaded = await HostedModule.load(loader, { kind: 'agent', file, namedAt }, limit);
  if (!loaded) return undefined;
  const episodes = new Map<string, object>();
  return (request: AgentRequest, signal: AbortSignal) => {
    const episode = episodes.get(request.conversation) ?? {};
    episodes.set(request.conversation, episode);
    // As the module's state, only what has changed since the last request is sent.
    const state = request as unknown as JsonObject;
    return loaded.module.call('agent', undefined, { signal, episode, state });
  };
}
