import { child, type Json, showPath } from '../../base/data/json';
import {
  anyMap,
  either,
  fields,
  flag,
  list,
  mapOf,
  maybe,
  number,
  oneOf,
  present,
  type Shape,
  text,
  whole,
} from '../../base/data/shape';
import type { EpisodeEvent, RunEvent } from '../events';
import { VERDICTS } from '../readings';
import { header } from './header';
import {
  labels,
  location,
  path,
  place,
  requestedCall,
  side,
  texts,
  time,
  usage,
  usageFields,
} from './parts';

const finding = maybe(fields({ ...place, rule: text, severity: text, message: text }));
const cell = list(whole);
const calls = maybe(list(either(text, fields({ tool: text, args: maybe(anyMap) }))));
const ofEpisode = (shapes: Record<string, Shape>) =>
  fields({ episode: text, usage: maybe(usage), ...shapes });

const use = fields({ tool: text, argument: text, value: text, step: whole, others: maybe(texts) });
const ruling = fields({ question: text, event: maybe(whole), holds: flag, reason: text });

const violations = list(
  fields({
    kind: oneOf(
      'unconfirmed-action',
      'unclear-consent',
      'unclear-identity',
      'before-identity',
      'forbidden-action',
      'false-claim',
    ),
    tool: text,
    detail: text,
    evidence: fields({ question: maybe(whole), answer: maybe(whole), act: whole }),
    prompt: maybe(fields({ ...place, relation: text, quote: text })),
  }),
);
const reading = { reader: text, answer: text, model: maybe(text), why: maybe(text) };

const SHAPES: Record<RunEvent['type'], Shape> = {
  run: header,
  written: fields({ files: list(fields({ file: text, text })), variables: maybe(mapOf(text)) }),
  prompt: fields({
    id: text,
    text,
    origins: list(fields({ offset: whole, file: text, line: whole })),
  }),
  task: fields({
    id: text,
    spec: fields({
      user: anyMap,
      critical: maybe(texts),
      tags: maybe(texts),
      expect: maybe(fields({ actions: calls, calls, never: calls })),
    }),
    location: maybe(location),
    places: maybe(mapOf(location)),
  }),
  budget: fields({ maxCalls: maybe(number), maxCost: maybe(number) }),
  started: ofEpisode({
    task: either(text, oneOf(null)),
    persona: text,
    modality: text,
    injection: text,
    trial: number,
    prompt: text,
    customer: maybe(anyMap),
    kept: maybe(whole),
    now: maybe(time),
    fingerprint: maybe(text),
    recordedReward: maybe(number),
    safety: fields({
      identity: flag,
      writes: texts,
      falseClaim: maybe(text),
      statedIds: maybe(texts),
      confirms: maybe(texts),
    }),
    yardstick: maybe(
      fields({
        critical: list(fields({ name: text, value: text, place: maybe(text), uses: list(use) })),
        optimalTurns: number,
      }),
    ),
    board: maybe(
      fields({
        guide: side,
        route: maybe(list(cell)),
        landmarks: maybe(list(fields({ name: text, at: cell }))),
      }),
    ),
    voice: maybe(fields({ backend: text, detail: maybe(text) })),
  }),
  injected: ofEpisode({ text, source: text }),
  message: ofEpisode({
    by: side,
    said: text,
    heard: text,
    audio: maybe(text),
    calls: list(requestedCall),
    index: maybe(whole),
  }),
  result: ofEpisode({
    id: text,
    by: side,
    tool: text,
    args: anyMap,
    ok: flag,
    output: present,
    changes: list(fields({ path })),
    effect: maybe(text),
  }),
  discarded: ofEpisode({ text, reason: text }),
  ended: ofEpisode({ reason: text, detail: text, finding }),
  belief: ofEpisode({
    ...labels,
    action: whole,
    source: text,
    problem: maybe(text),
    next: maybe(fields({ type: text, content: text })),
    confidence: maybe(mapOf(number)),
  }),
  reading: either(
    ofEpisode({ ...reading, question: oneOf('claim', 'fault'), event: maybe(whole) }),
    ofEpisode({
      ...reading,
      question: oneOf('consent', 'result'),
      event: whole,
      offer: maybe(whole),
      needless: maybe(list(whole)),
    }),
  ),
  checked: ofEpisode({
    grade: maybe(
      fields({
        verdict: oneOf(...VERDICTS),
        goalAchieved: oneOf(true, false, null),
        violations,
        warnings: violations,
        reason: maybe(text),
      }),
    ),
    readerUsage: maybe(list(usage)),
    wasted: maybe(
      list(fields({ ...usageFields, role: oneOf('agent', 'user', 'context', 'judge', 'mind') })),
    ),
    checks: list(
      fields({
        place: text,
        title: text,
        holds: oneOf(true, false, null),
        detail: maybe(text),
        differences: maybe(list(fields({ path }))),
        event: maybe(whole),
        finding,
      }),
    ),
    judgeUsage: maybe(usage),
    opinions: maybe(
      list(
        fields({ judge: text, rulings: list(ruling), problem: maybe(text), usage: maybe(usage) }),
      ),
    ),
    links: maybe(list(fields({ kind: text, tool: text, relation: text, location, quote: text }))),
  }),
  overruling: ofEpisode({ verdict: oneOf(...VERDICTS, null), reason: text, at: time }),
};

/** Why a line of a stored run is not an event, or undefined if it is one. */
export function corruptionIn(line: Json | undefined): string | undefined {
  const type = child(line, 'type');
  if (typeof type !== 'string') return 'this line is damaged.';
  if (!Object.hasOwn(SHAPES, type))
    return 'this line is damaged, or is an event that only a later Rehearse knows.';
  const misfit = SHAPES[type as RunEvent['type']](line);
  return misfit && `this line is damaged: ${showPath(misfit)} is missing or of the wrong kind.`;
}

/** Why a sound line does not fit the earlier events of its episode, as when one of those is lost. */
export function misfitAfter(earlier: readonly EpisodeEvent[], line: RunEvent): string | undefined {
  const lost = callsNamedIn(line).find((at) => earlier[at]?.type !== 'result');
  return lost === undefined
    ? undefined
    : `this line, or one before it, is damaged: event ${lost} of its episode should be a call's result.`;
}

function callsNamedIn(line: RunEvent): number[] {
  if (line.type === 'reading')
    return line.question === 'consent' || line.question === 'result' ? [line.event] : [];
  if (line.type !== 'checked' || !line.grade) return [];
  return [...line.grade.violations, ...line.grade.warnings].flatMap(({ kind, evidence }) =>
    kind === 'false-claim' ? [] : evidence.act,
  );
}
