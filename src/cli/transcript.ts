import { asText } from '../data/json';
import type { EpisodeEvent } from '../events/events';
import { showCall } from '../metrics/explain';
import { excerpt } from '../text/wording';

const GUTTER = 10;

export function showEvent(event: EpisodeEvent): string[] {
  if (event.type === 'discarded') return [`(discarded) ${excerpt(event.text)} [${event.reason}]`];
  if (event.type === 'injected') return [row('Injected', event.text)];
  if (event.type !== 'message' && event.type !== 'result') return [];
  const who = event.by === 'agent' ? 'Agent' : 'Customer';
  if (event.type === 'result')
    return [
      row(
        who,
        `> ${showCall(event)} ${event.ok ? '=>' : 'failed:'} ${excerpt(asText(event.output))}`,
      ),
    ];
  const { said, heard } = event;
  return [...(said ? [row(who, said)] : []), ...(heard === said ? [] : [row('  heard', heard)])];
}

function row(label: string, text: string): string {
  return label.padEnd(GUTTER) + text.replaceAll('\n', `\n${' '.repeat(GUTTER)}`);
}
