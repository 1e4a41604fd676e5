import { fingerprint } from '../base/data/fingerprint';
import { FORMAT_VERSION, type RunHeader } from '../events/events';
import { newId } from '../store/ids';

export type About = Omit<RunHeader, 'type' | 'version' | 'id' | 'startedAt'>;

export function newHeader(about: About): RunHeader {
  const now = new Date();
  return {
    type: 'run',
    version: FORMAT_VERSION,
    id: newId(now),
    startedAt: now.toISOString(),
    ...about,
    models: storable(about.models),
  };
}

/** The path of an agent's URL may hold a token, so a fingerprint stands for it. */
function storable(models: About['models']): About['models'] {
  const { agent } = models;
  if (typeof agent !== 'object' || !agent.own || agent.own.module) return models;
  const { origin, pathname, hash } = new URL(agent.baseUrl);
  const baseUrl = pathname === '/' ? `${origin}/${hash}` : `${origin}/#${fingerprint(pathname)}`;
  return { ...models, agent: { ...agent, baseUrl } };
}
