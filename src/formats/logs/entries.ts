// What each value of a log is, by its content, and what joins it to others.
import { child, isList, isObject, type Json, type JsonObject } from '../../base/data/json';
import { cannotRead } from '../../base/input-file';
import { SetupError } from '../../base/text/setup-error';
import { isResultsFile } from '../tau2/results';
import { jaeger } from './envelopes/jaeger';
import { langfuse } from './envelopes/langfuse';
import { langsmith } from './envelopes/langsmith';
import { openaiAgents } from './envelopes/openai-agents';
import { flat, otlp } from './envelopes/otlp';
import type { Span } from './envelopes/span';
import { conversationIn, nameIn } from './fields';
import { type Log, linksOf, logIn } from './log';
import { isMessage } from './messages/read';
import type { Source } from './sources';
import { valuesOf } from './values';

/** Entries that share a link belong together. One with none stands alone. */
export type Entry = { links: string[]; file: string } & (
  | { kind: 'log'; log: Log; place: string; fallbackId: string }
  | { kind: 'message'; message: Json; place: string; fallbackId: string }
  | { kind: 'span'; span: Span; place: string }
  | { kind: 'results'; results: Json; place: string }
  /** `harms` are the links of the conversations that may have lost something by it. */
  | { kind: 'problem'; problem: string; harms?: string[] }
);

const ENVELOPES = [otlp, jaeger, openaiAgents, langsmith, langfuse, flat];
const CONTAINERS = [
  'data',
  'spans',
  'traces',
  'observations',
  'runs',
  'post',
  'patch',
  'trace',
  'result',
  'results',
  'items',
  'conversations',
  'sessions',
];
const NAMED_ID = /"(?:trace|conversation|session|thread)_?id"\s*:\s*"?([^",}]+)/gi;
const NO_LOG =
  'It is not a list of messages, and has no "messages". score reads tau2-bench results, message logs and traces, in JSON or JSON Lines.';

export function* entriesOf(sources: readonly (Source | string)[]): Generator<Entry> {
  for (const source of sources) {
    const file = typeof source === 'string' ? '' : source.name;
    const problem = (text: string): Entry => ({ kind: 'problem', problem: text, links: [], file });
    if (typeof source === 'string') {
      yield problem(source);
      continue;
    }
    try {
      let isEmpty = true;
      for (const entry of entriesIn(source, sources.length > 1)) {
        isEmpty = false;
        yield entry;
      }
      if (isEmpty) yield problem(`${file} holds no conversation.`);
    } catch (thrown) {
      if (!(thrown instanceof SetupError) && !(thrown as NodeJS.ErrnoException).syscall)
        throw thrown;
      yield problem(thrown instanceof SetupError ? thrown.message : cannotRead(file, thrown));
    }
    if (source.problem) yield problem(source.problem);
  }
}

function* entriesIn(source: Source, isOneOfSeveral: boolean): Generator<Entry> {
  const file = source.name;
  const idOf = (index: number) => (isOneOfSeveral ? `${file}[${index}]` : String(index));
  const looseLink = (id: string | undefined) => (id ? `messages ${id}` : `file ${file}`);
  let count = 0;
  /** In a file that begins with a loose message, whatever is nothing else is one too. */
  let isLoose: boolean | undefined;

  function entriesAt(value: Json, place: string, isWhole = false, outer?: JsonObject): Entry[] {
    const spans = spansIn(value);
    if (spans) return spans.map((span) => entryOfSpan(span, outer, place, file));
    if (isResultsFile(value)) return [{ kind: 'results', results: value, place, file, links: [] }];
    const log = holdsSeveral(value, isWhole) ? undefined : logIn(value);
    if (log) {
      isLoose ??= false;
      return [{ kind: 'log', log, place, file, fallbackId: idOf(count++), links: linksOf(log) }];
    }
    if (isMessage(value) || (isLoose && !isList(value))) {
      isLoose ??= true;
      const links = [looseLink(conversationIn(value))];
      return [{ kind: 'message', message: value, place: file, file, fallbackId: idOf(0), links }];
    }
    const before = count;
    const around =
      isObject(value) && (value.spans || value.traces) ? { ...outer, ...value } : outer;
    const inner = innerOf(value).flatMap((one, index) =>
      entriesAt(one, `${place}: [${index}]`, false, around),
    );
    if (inner.some(({ kind }) => kind !== 'problem')) return inner;
    count = before + 1;
    return [{ kind: 'problem', problem: `${place}: ${NO_LOG}`, file, links: [] }];
  }

  for (const one of valuesOf(source)) {
    if ('value' in one) yield* entriesAt(one.value, one.place, one.isWhole);
    else {
      count++;
      const ids = [...(one.text ?? '').matchAll(NAMED_ID)].map(([, id]) => id);
      const named = ids.flatMap((id) => [`trace ${id}`, `requests ${id}`, looseLink(id)]);
      const harms = [...named, looseLink(undefined)];
      yield { kind: 'problem', problem: one.problem, file, links: [], harms };
    }
  }
}

/** What a list, or a page of an API's answer, holds. */
function innerOf(value: Json): Json[] {
  const all = isList(value) ? [value] : CONTAINERS.map((key) => child(value, key));
  return all.flatMap((one) => (isList(one) ? one : isObject(one) ? [one] : []));
}

/** Whether it holds spans or conversations, though it might be read as one conversation too. */
function holdsSeveral(value: Json, isWhole: boolean): boolean {
  if (!isList(value)) return !child(value, 'messages') && spansIn(innerOf(value)[0]) !== undefined;
  const [first = null] = value;
  return Boolean(spansIn(first) ?? logIn(first)) || (isWhole && value.some(conversationIn));
}

function spansIn(value: Json | undefined): Span[] | undefined {
  if (!isObject(value)) return undefined;
  for (const envelope of ENVELOPES) {
    const spans = envelope(value);
    if (spans) return spans;
  }
  return undefined;
}

/** What holds a list of spans may name their trace or their conversation for them all. */
function entryOfSpan(own: Span, outer: Json | undefined, place: string, file: string): Entry {
  const trace = own.trace ?? nameIn(outer, 'trace_id', 'traceId');
  const conversation = own.conversation ?? conversationIn(outer);
  const ids = trace && own.partial !== 'half' ? [] : [own.id, own.parent];
  const links = [
    ...(trace ? [`trace ${trace}`] : []),
    ...ids.flatMap((id) => (id === undefined ? [] : `span ${id}`)),
    ...(conversation ? [`session ${conversation}`] : []),
  ];
  return { kind: 'span', span: { ...own, trace, conversation }, place, file, links };
}
