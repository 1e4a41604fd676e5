import { asText } from '../data/json';
import type { Board } from '../events/board';
import type { EpisodeEvent } from '../events/events';
import { type Episode, numbersOf } from '../events/run';
import { showCall } from '../metrics/explain';
import { speakerOf } from '../mind/actions';
import { excerpt } from '../text/wording';

const GUTTER = 10;

/** Each message and result has the number that `--from` takes. */
export function showTranscript({ started, events }: Episode): string[] {
  const numbers = numbersOf(events);
  return events.flatMap((event, index) => [
    ...(index - 1 === started.kept ? ['   (played anew from here)'] : []),
    ...showEvent(event, started.board).map(
      (text, at) =>
        `${String((at === 0 ? numbers.get(index) : undefined) ?? '').padStart(2)} ${text.replaceAll('\n', '\n   ')}`,
    ),
  ]);
}

export function showEvent(event: EpisodeEvent, board?: Board): string[] {
  if (event.type === 'discarded') return [`(discarded) ${excerpt(event.text)} [${event.reason}]`];
  if (event.type === 'injected') return [row('Injected', event.text)];
  if (event.type !== 'message' && event.type !== 'result') return [];
  const who = speakerOf(event.by, board);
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
