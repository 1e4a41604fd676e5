import { demandSize, MAX_STREAM_BYTES, piecesOf } from '../reply-size';

/** The data of each server-sent event. The SDK's reader would hold an endless line, ever more slowly. */
export async function* eventsIn(response: Response): AsyncGenerator<string> {
  let data = '';
  for await (const line of linesIn(response)) {
    if (line.startsWith('data:')) data += `${line.slice('data:'.length)}\n`;
    demandSize(data.length);
    if (line) continue;
    const whole = data.trim();
    data = '';
    if (whole && whole !== '[DONE]') yield whole;
  }
}

async function* linesIn(response: Response): AsyncGenerator<string> {
  let unfinished = '';
  for await (const piece of piecesOf(response, MAX_STREAM_BYTES)) {
    const [first, ...others] = piece.replaceAll('\r', '').split('\n');
    const lines = [unfinished + first, ...others];
    unfinished = lines.pop() ?? '';
    demandSize(unfinished.length);
    yield* lines;
  }
  // Some servers leave out the blank line after their last event.
  yield* [unfinished, ''];
}
