import { asText } from '../data/json';
import type { Board } from '../events/board';
import type { EpisodeEvent } from '../events/events';
import type { Episode } from '../events/run';
import { showCall } from '../metrics/explain';
import { speakerOf } from '../mind/actions';
import { excerpt } from '../text/wording';

const GUTTER = 10;

export function showTranscript({ started, events }: Episode): string[] {
  return events.flatMap((event) => showEvent(event, started.board));
}

function showEvent(event: EpisodeEvent, board: Board | undefined): string[] {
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
