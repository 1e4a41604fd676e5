import type { JsonObject } from '../base/data/json';
import { HostedModule } from './modules/hosted-module';
import type { SuiteReader } from './reader';
import type { Limits } from './schema/config';
import type { ModuleAgent } from './suite';
import type { YamlValue } from './yaml/value';

/** The function that `agent.module` exports. */
export async function loadAgent(
  reader: SuiteReader,
  path: YamlValue,
  { timeout: seconds }: Limits,
): Promise<ModuleAgent | undefined> {
  const { location: namedAt } = path;
  const file = reader.nameOf(String(path.read()), namedAt);
  if (!reader.trusted) {
    reader.passOver(namedAt, `${file} is code, so it is not loaded here.`);
    return undefined;
  }
  const limit = { seconds, key: 'limits.timeout' };
  const loaded = await HostedModule.load(reader, { kind: 'agent', file, namedAt }, limit);
  if (!loaded) return undefined;
  const episodes = new Map<string, object>();
  return (request, signal) => {
    const episode = episodes.get(request.conversation) ?? {};
    episodes.set(request.conversation, episode);
    // As the module's state, only what has changed since the last request is sent.
    const state = request as unknown as JsonObject;
    return loaded.module.call('agent', undefined, { signal, episode, state });
  };
}
