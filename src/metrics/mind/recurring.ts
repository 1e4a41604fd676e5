import { foldText } from '../../base/words/tokens';
import type { Digest } from '../summary';
import type { Gist } from './misalignment';

export interface Recurring extends Pick<Gist, 'topic' | 'reason' | 'prompt'> {
  count: number;
  unrepaired: number;
  episodes: string[];
}

/** The misunderstandings of more than one episode, the commonest first. One joins the first group that it shares a sign with. */
export function recurringIn(digests: readonly Digest[]): Recurring[] {
  const bySign = new Map<string, Recurring>();
  for (const { id, misunderstood } of digests) {
    if (!misunderstood) continue;
    const { topic, reason, prompt, repaired } = misunderstood;
    const signs = signsOf(misunderstood);
    const fresh: Recurring = { topic, reason, prompt, count: 0, unrepaired: 0, episodes: [] };
    const group = signs.map((sign) => bySign.get(sign)).find(Boolean) ?? fresh;
    for (const sign of signs) if (!bySign.has(sign)) bySign.set(sign, group);
    group.count = group.episodes.push(id);
    if (!repaired) group.unrepaired++;
  }
  return [...new Set(bySign.values())]
    .filter(({ count }) => count > 1)
    .sort((a, b) => b.count - a.count);
}

/** A model words a missing sentence anew each time, so there the tool and the reason stand for it. */
function signsOf({ topic, reason, tool, prompt, misheard }: Gist): string[] {
  const cause =
    prompt && !prompt.missing ? `sentence ${prompt.quote}` : tool && `${reason} ${tool}`;
  return [`topic ${foldText(topic)}`, ...(cause && !misheard ? [cause] : [])];
}

export function showRecurring({ topic, count, unrepaired }: Recurring): string {
  return `${topic}: ${count} conversations, ${unrepaired} never cleared up`;
}
