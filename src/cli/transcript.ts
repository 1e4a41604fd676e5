import { asText } from '../base/data/json';
import { excerpt } from '../base/text/wording';
import type { Board } from '../events/board';
import type { EpisodeEvent } from '../events/events';
import { type Episode, numbersOf } from '../events/run';
import { isHandoff } from '../events/team';
import { showCall } from '../grading/explain';
import { speakerOf } from '../metrics/mind/actions';

const GUTTER = 10;

/** Each row has the number that `--from` takes, which for a call is that of the message that made it. */
export function showTranscript({ started, events }: Episode): string[] {
  const numbers = numbersOf(events);
  let message: number | undefined;
  return events.flatMap((event, index) => {
    if (event.type === 'message') message = numbers.get(index);
    const margin = (at: number) =>
      String(at === 0 && numbers.has(index) ? message : '').padStart(2);
    return [
      ...(index - 1 === started.kept ? ['   (played anew from here)'] : []),
      ...showEvent(event, started.board).map(
        (text, at) => `${margin(at)} ${text.replaceAll('\n', '\n   ')}`,
      ),
    ];
  });
}

export function showEvent(event: EpisodeEvent, board?: Board): string[] {
  if (event.type === 'discarded') return [`(discarded) ${excerpt(event.text)} [${event.reason}]`];
  if (event.type === 'injected') return [row('Injected', event.text)];
  if (event.type !== 'message' && event.type !== 'result') return [];
  if (isHandoff(event)) return [`(${event.agent} hands off to ${event.handsTo})`];
  const who = speakerOf(event.by, board, event.agent);
  if (event.type === 'result') {
    const output = excerpt(asText(event.output));
    return [row(who, `> ${showCall(event)} ${event.ok ? '=>' : 'failed:'} ${output}`)];
  }
  const { said, heard } = event;
  return [...(said ? [row(who, said)] : []), ...(heard === said ? [] : [row('  heard', heard)])];
}

function row(label: string, text: string): string {
  return `${label} `.padEnd(GUTTER) + text.replaceAll('\n', `\n${' '.repeat(GUTTER)}`);
}
