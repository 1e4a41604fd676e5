import type { Access } from '../models/access';
import { OFFLINE, type Overrides } from '../models/endpoints';
import type { Suite } from '../suite/suite';
import { isWrite } from '../world/domain';
import { DEFAULT_CONCURRENCY } from './pool';

/** How many of `episodes` may be played at once. It says why, if that is fewer than was asked for. */
export function concurrencyOf(
  suite: Suite,
  episodes: number,
  { concurrency = DEFAULT_CONCURRENCY, overrides, notify }: Access & { concurrency?: number },
): number {
  const why = Math.min(concurrency, episodes) > 1 && sharesState(suite, overrides);
  if (why) notify?.(`Episodes are played one at a time. ${why}`);
  return why ? 1 : concurrency;
}

/** Why episodes that ran at once could change each other's data, if they could. */
function sharesState(
  { config: { agent }, domain: { tools } }: Suite,
  { model }: Overrides,
): string | undefined {
  const served = tools.find(({ info, served }) => served?.server.shared && isWrite(info));
  if (served)
    return `${served.info.name} writes to an MCP server that all episodes share. If it keeps them apart, set "isolated: true" on it.`;
  // Whether an agent runs its tools by itself shows only once it has.
  const mayWrite = agent?.calls === 'hidden' || tools.some(({ info }) => isWrite(info));
  return agent && mayWrite && !agent.isolated && model !== OFFLINE
    ? 'Your agent may write to a back end that all episodes share. If it does not, set "agent.isolated: true".'
    : undefined;
}
