import type { Blame } from '../events/blame';
import type { Draft, RunEvent, RunHeader } from '../events/events';
import type { Condition } from '../events/matrix';
import type { Correction } from '../events/mental-model';
import type { OverruleRequest } from '../events/readings';
import type { Comparison } from '../metrics/compare/comparison';
import type { Digest } from '../metrics/summary';

export type ToPanel =
  /** A run's conversations are sent as they happen, or when the page asks for one. */
  | {
      type: 'show';
      header: RunHeader;
      digests: Packed;
      live: boolean;
      episode?: string;
      comparison?: Comparison;
      caveats?: readonly string[];
    }
  | { type: 'progress'; events: readonly (RunEvent | Draft)[] }
  /** These replace any of the same id. `status` tells how far a sweep has come. */
  | { type: 'digests'; digests: Packed; status?: string; caveats?: readonly string[] }
  | { type: 'notes'; corrections: readonly Correction[]; blames: readonly Blame[] }
  /** The run waits for the user's line as the customer. */
  | { type: 'listening' }
  | { type: 'finished' }
  /** The bytes of a WAV file in base 64, or none if it has been deleted. */
  | { type: 'audio'; name: string; wav?: string }
  /** Each task's fingerprint as its files now stand, which tells a stale result. */
  | { type: 'fingerprints'; tasks: Readonly<Record<string, string | undefined>> };

/** All that the page can ask for. It names no command and no path. */
export type FromPanel =
  | { type: 'ready' }
  | { type: 'open'; episode: string }
  | { type: 'audio'; name: string }
  | ({ type: 'correct' } & Omit<Correction, 'run'>)
  | ({ type: 'overrule' } & OverruleRequest)
  | { type: 'stop' }
  | {
      type:
        | 'select-model'
        | 'resume'
        | 'delete'
        | 'export'
        | 'past-runs'
        | 'compare'
        | 'accept-fix';
    }
  | {
      type: 'replay' | 'take-over' | 'find-cause' | 'try-fix' | 'save-task';
      episode: string;
      from?: number;
    }
  /** No text ends the conversation. */
  | { type: 'say'; text?: string }
  | { type: 'open-compared'; side: 'before' | 'after'; episode?: string }
  | ({ type: 'run-again'; task: string } & Pick<Condition, 'persona' | 'modality' | 'injection'>)
  | { type: 'reveal-prompt'; quote: string; line: number }
  | { type: 'reveal'; task: string; place?: string };

/** A run as an HTML report carries it. */
export interface Embedded {
  header: RunHeader;
  digests: Packed;
  /** On how the results came about, which the digests do not tell. */
  caveats: readonly string[];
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
