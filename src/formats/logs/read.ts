import { statSync } from 'node:fs';
import { groupBy } from '../../base/data/group';
import { child, isList, type Json, parseJson } from '../../base/data/json';
import { readJsonFile, readTextFile } from '../../base/input-file';
import { readJson } from '../../base/text/json-text';
import { SetupError } from '../../base/text/setup-error';
import type { Recordings } from '../recording';
import { isResultsFile, readResults } from '../tau2/results';
import { firstOf, isMessage, readLog } from './openai-log';

const FORMATS = 'score reads tau2-bench results, and OpenAI message logs in JSON or JSON Lines.';

/** One value of the file, or why there is none, with the place to name in a message. */
type Part = { place: string } & ({ value: Json } | { problem: string });

/** Tells the format from the content. A bad conversation is named, and the rest are read. */
export function readRecordings(file: string): Recordings {
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory())
    throw new SetupError(`${file} is a folder. Give one file: ${FORMATS}`);
  const text = readTextFile(file, 'data');
  if (!text.trim()) throw new SetupError(`${file} is empty.`);
  const whole = parseJson(text) ?? (isLines(text) ? undefined : readJsonFile(file, text));
  const found =
    whole !== undefined && isResultsFile(whole)
      ? readResults(file, whole)
      : readLogs(file, whole === undefined ? linesOf(file, text) : partsOf(file, whole));
  if (found.recordings.length === 0)
    throw new SetupError(`${found.problems[0] ?? `${file} holds no conversation.`} ${FORMATS}`);
  return found;
}

/** A line that is whole JSON from the margin on does not occur in one pretty-printed value. */
function isLines(text: string): boolean {
  const lines = text.trim().split('\n', 3);
  return (
    lines.length > 1 &&
    lines[0]?.trim() !== '[' &&
    lines.some((line) => /^[[{]/.test(line) && parseJson(line) !== undefined)
  );
}

function linesOf(file: string, text: string): Part[] {
  return text
    .split('\n')
    .flatMap((line, index) =>
      line.trim() ? { place: `${file}:${index + 1}`, ...readJson(line) } : [],
    );
}

function partsOf(file: string, whole: Json): Part[] {
  const list = child(whole, 'conversations') ?? whole;
  if (!isList(list)) return [{ place: file, value: list }];
  return list.map((value, index) => ({ place: `${file}: [${index}]`, value }));
}

function readLogs(file: string, parts: readonly Part[]): Recordings {
  const values = parts.flatMap((part) => ('value' in part ? [part.value] : []));
  const broken = parts.find((part) => 'problem' in part);
  const arePlainMessages = isMessage(values[0]);
  if (arePlainMessages && broken) throw new SetupError(`${broken.place}: ${broken.problem}`);

  const model = child(values[0], 'model');
  const agent = typeof model === 'string' ? model : undefined;
  const found: Recordings = { format: 'openai', agent, recordings: [], problems: [] };
  const logs = arePlainMessages ? byConversation(file, values) : parts;
  for (const [index, part] of logs.entries()) {
    const read = 'problem' in part ? part.problem : readLog(part.value, String(index));
    if (typeof read === 'string') found.problems.push(`${part.place}: ${read}`);
    else found.recordings.push(read);
  }
  return found;
}

/** Loose messages are one conversation, unless each says which it belongs to. */
function byConversation(file: string, messages: readonly Json[]): Part[] {
  const idOf = (message: Json) => firstOf(message, 'conversation_id', 'session_id', 'thread_id');
  return [...groupBy(messages, idOf)].map(([id, own]) => ({
    place: file,
    value: { id: id ?? null, task: child(own[0], 'task') ?? null, messages: own },
  }));
}
