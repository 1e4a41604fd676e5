import type { Blame } from '../events/blame';
import type { Draft, Notice, Proposal, RunEvent, RunHeader } from '../events/events';
import type { Correction } from '../events/mental-model';
import type { OverruleRequest } from '../events/readings';
import type { Comparison } from '../metrics/compare/comparison';
import type { Hunk } from '../metrics/compare/prompt-diff';
import type { Fingerprints } from '../metrics/stale';
import type { Digest } from '../metrics/summary';
import type { Group } from '../metrics/triage';

export type ToPanel =
  /** A run's conversations are sent as they happen, or when the page asks for one. */
  | {
      type: 'show';
      header: RunHeader;
      digests: Packed;
      live: boolean;
      /** Another process plays it, so it cannot be stopped here, and only its ended episodes are told. */
      elsewhere?: boolean;
      episode?: string;
      comparison?: Comparison;
      caveats?: readonly string[];
      triage?: readonly Group[];
    }
  | { type: 'progress'; events: readonly (RunEvent | Draft)[] }
  /** These replace any of the same id. `status` tells how far a sweep has come. */
  | {
      type: 'digests';
      digests: Packed;
      status?: string;
      caveats?: readonly string[];
      triage?: readonly Group[];
    }
  /** A retry or a long wait. It holds until the run next tells of an event or a digest. */
  | Notice
  /** The blames are the whole suite's, and `blamesOf` picks an episode's. */
  | { type: 'notes'; corrections: readonly Correction[]; blames: readonly Blame[] }
  /** Where the mending of each of the run's episodes stands. These replace all earlier ones. */
  | { type: 'mending'; steps: Readonly<Record<string, MendingStep>> }
  /** What has been asked of the run's episodes, by `keyOf`. These replace all earlier ones. */
  | { type: 'minds'; steps: Readonly<Record<string, MindStep>> }
  /** The run waits for the user's line as the customer. */
  | { type: 'listening' }
  | { type: 'finished' }
  /** The bytes of a WAV file in base 64, or none if it has been deleted. */
  | { type: 'audio'; name: string; wav?: string }
  /** Of the suite's files as they now stand, which tells a stale result. */
  | { type: 'fingerprints'; fingerprints: Fingerprints };

/** `explain` looks back over an episode. `price-lanes` only says what `predict` would cost. */
export interface MindRequest {
  type: 'explain' | 'price-lanes' | 'predict';
  episode: string;
  /** The episode was only opened, so the lack of a model is nothing to complain of. */
  unasked?: boolean;
}

export type MindStep =
  | { is: 'busy' | 'stored' | 'passed-over' }
  | { is: 'priced'; price: string }
  | { is: 'failed'; problem: string; ofModel: boolean };

export function keyOf({ type, episode }: MindRequest): string {
  return `${type === 'explain' ? 'explanation' : 'lanes'} ${episode}`;
}

/** How far the way from a failure to an accepted edit has come. A cause that was found is among the notes. */
export interface MendingStep {
  /** A search that waits for the user to agree to its cost. `from` is the message that "Why?" was asked of. */
  search?: { price: string; detail: string; maxCalls: number; offline: boolean; from?: number };
  /** A model's edit, and a sentence on what testing it would play. */
  fix?: { proposal: Proposal; diff: readonly Hunk[]; test: string };
  /** In place of an edit. */
  objection?: Objection;
  /** How that edit fared. */
  tested?: Comparison;
  accepted?: boolean;
  /** The work that is under way, and its last word of progress. */
  busy?: { doing: Mending; status?: string };
  /** Why the last work came to nothing. `ofModel`: another model or key may help. */
  problem?: { doing: Mending; message: string; ofModel: boolean };
}

/** A model's answer that the test is wrong: a `rule`, or else the task, at the expectation `place`. */
export interface Objection {
  model: string;
  reason: string;
  task: string;
  rule?: string;
  place?: string;
  file: string;
  line: number;
}

/** `find-cause` only prices a search, which `start-search` starts. */
export type Mending = 'find-cause' | 'start-search' | 'try-fix' | 'test-fix' | 'accept-fix';

/** All that the page can ask for. It names no command and no path. */
export type FromPanel =
  | { type: 'ready' }
  | { type: 'open'; episode: string }
  | { type: 'audio'; name: string }
  | ({ type: 'correct' } & Omit<Correction, 'run'>)
  | ({ type: 'overrule' } & OverruleRequest)
  | MindRequest
  | { type: 'stop' }
  | { type: 'select-model' | 'resume' | 'delete' | 'export' | 'compare' }
  /** `run-again` plays the episode's own condition and trial. */
  | { type: 'run-again' | 'replay' | 'take-over' | 'save-task'; episode: string; from?: number }
  /** With `maxCalls`, the search is priced anew. */
  | { type: 'find-cause'; episode: string; from?: number; maxCalls?: number }
  | { type: 'start-search' | 'try-fix' | 'test-fix' | 'accept-fix'; episode: string }
  /** Does again what met a problem; ends the work that is under way, or else drops the step. */
  | { type: 'retry-step' | 'cancel-step'; episode: string }
  /** Opens the edit in a diff editor, or its test in the panel. */
  | { type: 'show-edit' | 'show-test'; episode: string }
  /** Accepts the edit that the comparison on show has tested. */
  | { type: 'accept-compared' }
  /** No text ends the conversation. */
  | { type: 'say'; text?: string }
  /** A changed task's episode names its own run. */
  | { type: 'open-compared'; run: string; episode?: string }
  | { type: 'reveal-prompt'; quote: string; line: number }
  | { type: 'reveal-rule'; rule: string }
  | { type: 'reveal'; task: string; place?: string };

/** A run as an HTML report carries it. */
export interface Embedded {
  header: RunHeader;
  digests: Packed;
  /** On how the results came about, which the digests do not tell. */
  caveats: readonly string[];
  triage?: readonly Group[];
  /** Of some of its episodes, or all. */
  events: readonly RunEvent[];
}

/**
 * Digests as one string, on their way to the panel. VS Code copies a message value by value at each
 * hop, which for ten thousand of them takes far longer than the page does to draw them.
 */
export type Packed = string & { readonly packs: Digest[] };

/** Each value of a field is written once, as episodes share most of theirs. */
export function pack(digests: readonly Digest[]): Packed {
  const fields = [...new Set(digests.flatMap((digest) => Object.keys(digest)))] as (keyof Digest)[];
  const values = new Map<string, number>();
  const rows = digests.map((digest) =>
    fields.map((field) => {
      if (digest[field] === undefined) return -1;
      const text = JSON.stringify(digest[field]);
      if (!values.has(text)) values.set(text, values.size);
      return values.get(text);
    }),
  );
  return `[${JSON.stringify(fields)},[${[...values.keys()]}],${JSON.stringify(rows)}]` as Packed;
}

export function unpack(packed: Packed): Digest[] {
  const [fields, values, rows]: [string[], unknown[], number[][]] = JSON.parse(packed);
  return rows.map((row) => {
    const digest: Record<string, unknown> = {};
    for (const [at, field] of fields.entries()) digest[field] = values[row[at] ?? -1];
    return digest as unknown as Digest;
  });
}
