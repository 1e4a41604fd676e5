// A log's results as mocks. They answer by a call's arguments, so that any route finds the same records.

import { groupBy } from '../../base/data/collections';
import {
  asText,
  isList,
  isObject,
  type Json,
  type JsonObject,
  parseJson,
} from '../../base/data/json';
import { requiredOf } from '../../base/data/json-schema';
import type { EpisodeEvent, Result } from '../../events/events';
import { eventsOf } from '../../events/run';
import { findPlaceholders } from '../../prompt/placeholders';
import { NO_RESULT } from '../../runner/recorded-calls';
import { nameInWords } from '../../suite/domain/tool-words';
import type { TaskSpec } from '../../suite/schema/task';
import type { ToolInfo } from '../../world/domain';
import { essentialArguments, isSound, soundArguments } from './arguments';

type Mock = TaskSpec['mocks'][string][number];

const NOT_FOUND: Mock = { error: 'Nothing is on record for these arguments.' };
const NO_DETAILS = { ok: true, note: 'No further details are on record.' };
const DONE: Mock = { returns: { ok: true } };
/** Has the fields that a condition under `identifies` is likely to read. */
export const IDENTIFIED = { ok: true, found: true, verified: true };
const RECORD_KEY = /\b(?:id|number|email|phone|code|reference)$/;

/** What the suite that gets the task can answer by itself. */
export interface Host {
  /** Its data has the log's records. */
  knowsRecords: boolean;
  /** For a tool that would not find this customer, a result that identifies them. */
  identifying: ReadonlyMap<string, Json>;
}

/** With no `host` the task gets a suite of its own, whose tools know nothing. */
export function mocksOf(
  events: readonly EpisodeEvent[],
  tools: readonly ToolInfo[],
  host?: Host,
): TaskSpec['mocks'] {
  const results = eventsOf(events, 'result').filter(({ output }) => output !== NO_RESULT);
  const usable = results.filter((result, at) => !showsChange(result, results.slice(0, at)));
  const records = usable.flatMap(({ ok, effect, output }) =>
    ok && effect === 'read' ? recordsIn(parseJson(asText(output))) : [],
  );
  const mocksFor = (tool: ToolInfo): Mock[] => {
    const own = usable.filter((one) => one.tool === tool.name && one.by === tool.side);
    const recorded = recordedMocks(own, tool, events);
    if (recorded.some(({ args }) => !args)) return recorded;
    if (tool.effect !== 'read' && !tool.identifies)
      return tool.effect === 'transfer' ? recorded : [...recorded, DONE];
    if (own.length > 0) return host ? recorded : [...recorded, NOT_FOUND];
    if (host && tool.identifies) {
      const result = host.identifying.get(tool.name);
      return result === undefined ? [] : [mockOf({ ok: true, output: result })];
    }
    const keys = requiredOf(tool.parameters);
    if (host && (host.knowsRecords || !keys.some((key) => RECORD_KEY.test(nameInWords(key)))))
      return [];
    return [...mocksFromRecords(tool, records), { returns: NO_DETAILS }];
  };
  const entries = tools.map((tool) => [tool.name, mocksFor(tool)] as const);
  return Object.fromEntries(entries.filter(([, mocks]) => mocks.length > 0));
}

/** A record that was read only after it was changed would tell another agent that the work is done. */
function showsChange({ effect, by, args }: Result, earlier: readonly Result[]): boolean {
  const values = Object.values(args);
  return (
    effect === 'read' &&
    by === 'agent' &&
    values.length > 0 &&
    earlier.some(
      (one) =>
        one.ok &&
        one.effect !== 'read' &&
        values.every((value) => Object.values(one.args).includes(value)),
    )
  );
}

function recordedMocks(
  results: readonly Result[],
  tool: ToolInfo,
  events: readonly EpisodeEvent[],
): Mock[] {
  const keyOf = (args: JsonObject) => JSON.stringify(Object.entries(args).sort());
  // The tool's schema refuses an unsound call before any mock is asked.
  const calls = results
    .filter(({ ok, args }) => ok || isSound(args, tool))
    .map((result) => ({
      result,
      essential: essentialArguments(result, tool, events),
      whole: soundArguments(result.args, tool),
    }));
  const lists = [...groupBy(calls, ({ essential }) => keyOf(essential)).values()].flatMap(
    (alike) => {
      const variants = [...groupBy(alike, ({ whole }) => keyOf(whole)).values()];
      const usual = variants.find((own) => own.some(({ result }) => result.ok)) ?? variants[0];
      return variants.map((own) => ({
        args: own[0]?.[own === usual ? 'essential' : 'whole'] ?? {},
        answers: own.map(({ result }) => result),
      }));
    },
  );
  // A call gets the first list that matches, so the narrower ones go first.
  lists.sort((a, b) => Object.keys(b.args).length - Object.keys(a.args).length);
  return lists.flatMap(({ args, answers }) => {
    // A fault that passed is part of the case. What the customer's own tools show changes as they act.
    const success = tool.side === 'agent' ? answers.findIndex(({ ok }) => ok) : answers.length;
    const selector = Object.keys(args).length > 0 && { args };
    return answers
      .slice(0, Math.max(0, success) + 1)
      .map((one) => ({ ...selector, ...mockOf(one) }));
  });
}

/** A look-up that the log never made can give what other results held under its one argument. */
function mocksFromRecords(tool: ToolInfo, records: readonly JsonObject[]): Mock[] {
  const [key, ...others] = requiredOf(tool.parameters);
  if (key === undefined || others.length > 0) return [];
  const found = records.filter((record) => typeof record[key] === 'string');
  return [...groupBy(found, (record) => record[key] as string)].flatMap(([value, own]) => {
    const [output = {}] = own.toSorted((a, b) => Object.keys(b).length - Object.keys(a).length);
    const args = { [key]: value };
    return isSound(args, tool) ? { args, ...mockOf({ ok: true, output }) } : [];
  });
}

function recordsIn(value: Json | undefined): JsonObject[] {
  if (isList(value)) return value.flatMap(recordsIn);
  return isObject(value) ? [value, ...Object.values(value).flatMap(recordsIn)] : [];
}

function mockOf({ ok, output }: Pick<Result, 'ok' | 'output'>): Mock {
  const text = literal(asText(output));
  if (!ok) return { error: text };
  // Read as JSON, a long number would turn into text.
  const isData = /^[[{]/.test(text) && !/[:,[]\s*\d{16}/.test(text);
  return { returns: (isData && parseJson(text)) || text };
}

/** A recorded result is data, even where it looks like an expression or a placeholder. */
export function literal(text: string): string {
  const openings = new Set(findPlaceholders(text).flatMap(({ start }) => [start, start + 1]));
  return text.replace(/\{/g, (brace, at: number) =>
    openings.has(at) || text.endsWith('${{', at + 2) ? "${{ '{' }}" : brace,
  );
}
