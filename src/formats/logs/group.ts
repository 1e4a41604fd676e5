// The entries that belong together, held until the last has come.
import { isObject, type Json } from '../../base/data/json';
import type { Recording } from '../recording';
import type { Entry } from './entries';
import type { Span } from './envelopes/span';
import { conversationIn, isEmpty } from './fields';
import { type Log, recordingOfLog } from './log';
import type { Item } from './messages/item';
import { type Request, recordingsOfRequests, requestOf } from './requests';
import { recordingOfSpans } from './trace/conversation';

import { type Step, stepOf } from './trace/step';
import { conversationsOf } from './trace/tree';

type EntryOf<Kind> = Extract<Entry, { kind: Kind }>;
type Held = { span: Span; place: string };

/** About the bytes that an object takes besides its texts. */
const OVERHEAD = 500;

export class Group {
  /** About how many bytes it holds. */
  size = 0;
  readonly files = new Set<string>();
  private readonly steps = new Map<string, Step>();
  private readonly halves = new Map<string, Held>();
  private readonly records = new Map<string, Held[]>();
  private readonly messages: Json[] = [];
  private readonly requests: Request[] = [];
  private first?: EntryOf<'message'>;
  /** Each request repeats the history, the prompt and the tools, which are kept once. */
  private readonly shared = new Map<string, unknown>();

  add(entry: EntryOf<'log' | 'message' | 'span'>): void {
    this.files.add(entry.file);
    this.size += OVERHEAD;
    if (entry.kind === 'message') {
      this.first ??= entry;
      this.messages.push(this.share(entry.message));
    } else if (entry.kind === 'log') {
      const request = requestOf(entry.log, entry.fallbackId, entry.place);
      this.requests.push({ ...request, step: this.slim(request.step) });
    } else if (entry.span.partial === 'half') this.addHalf(entry);
    else if (entry.span.partial === 'record') this.addRecord(entry);
    else this.addSpan(entry);
  }

  recordings(): Recording[] {
    if (this.first) return [this.ofMessages(this.first)];
    if (this.requests.length > 0) return recordingsOfRequests(this.requests);
    for (const half of this.halves.values()) this.addSpan(half);
    for (const records of this.records.values())
      for (const call of callsOf(records)) this.addSpan(call);
    const conversations = conversationsOf([...this.steps.values()]);
    return [...conversations].flatMap(([id, nodes]) => recordingOfSpans(id, nodes) ?? []);
  }

  private ofMessages({ message, place, fallbackId }: EntryOf<'message'>): Recording {
    const { task = null, timestamp = null, model = null } = isObject(message) ? message : {};
    const value = { id: conversationIn(message) ?? null, task, timestamp, model };
    const log: Log = { value, request: undefined, asked: this.messages, response: undefined };
    return recordingOfLog(log, fallbackId, place);
  }

  private addSpan({ span, place }: Held): void {
    const step = this.slim(stepOf(span, place));
    const key = `${span.trace} ${span.id}`;
    const known = this.steps.get(key);
    if (!known) return void this.steps.set(key, step);
    // A span may be exported twice, once without its content, or have that in log records.
    const [main, more] =
      span.partial === 'record' || known.run || known.input || known.output
        ? [known, step]
        : [step, known];
    this.steps.set(key, {
      ...filled(main, more),
      kind: main.kind === 'other' ? more.kind : main.kind,
    });
  }

  private addHalf({ span, place }: Held): void {
    const known = this.halves.get(span.id);
    const [main, more] =
      known?.span.content?.kind || !known ? [known?.span ?? span, span] : [span, known.span];
    const content = filled(main.content ?? {}, more.content ?? {});
    const whole = {
      span: { ...filled(main, more), name: main.name || more.name, content },
      place: known?.place ?? place,
    };
    if (known) {
      this.halves.delete(span.id);
      this.addSpan(whole);
    } else {
      this.halves.set(span.id, whole);
      this.size += 2 * JSON.stringify(content).length;
    }
  }

  private addRecord({ span, place }: Held): void {
    const [event] = span.events ?? [];
    if (!event?.name.startsWith('gen_ai.') && !event?.attributes['gen_ai.input.messages']) return;
    const key = `${span.trace} ${span.id}`;
    const held = { span: { ...span, events: this.share(span.events) }, place };
    if (!this.records.get(key)?.push(held)) this.records.set(key, [held]);
  }

  private slim(step: Step): Step {
    const share = (items: Item[] | undefined) => items?.map((item, at) => this.share(item, at));
    this.size += 8 * (step.input?.length ?? 0) + 2 * (step.run?.result.output.length ?? 0);
    const [system, tools] = [this.share(step.system), this.share(step.tools)];
    return { ...step, system, tools, input: share(step.input), output: share(step.output) };
  }

  /** Equal items at two places of one list stay two. */
  private share<Value>(value: Value, at = 0): Value {
    if (value === undefined) return value;
    const key = `${at} ${JSON.stringify(value)}`;
    if (!this.shared.has(key)) {
      this.shared.set(key, value);
      this.size += OVERHEAD + 4 * key.length;
    }
    return this.shared.get(key) as Value;
  }
}

/** `main`, with what it lacks from `more`. */
function filled<Value extends object>(main: Value, more: Value): Value {
  const given = Object.entries(main).filter(
    ([key, value]) => !isEmpty(value) || (more[key as keyof Value] ?? null) === null,
  );
  return { ...more, ...Object.fromEntries(given) };
}

/** The model calls that one span's log records tell of. A request after a reply begins another. */
function callsOf(records: Held[]): Held[] {
  const calls: Held[] = [];
  let isOver = true;
  for (const { span, place } of records.sort((a, b) => (a.span.start ?? 0) - (b.span.start ?? 0))) {
    const isReply = span.name === 'gen_ai.choice';
    const isRequest = !isReply && !/^gen_ai\.(?:tool|assistant)\.message$/.test(span.name);
    if (calls.length === 0 || (isOver && isRequest)) {
      const id = calls.length === 0 ? span.id : `${span.id}.${calls.length}`;
      calls.push({ span: { ...span, id, events: [] }, place });
      isOver = false;
    }
    calls.at(-1)?.span.events?.push(...(span.events ?? []));
    isOver ||= isReply || !span.name.endsWith('.message');
  }
  return calls;
}
