// What passes between the editor and its worker, beside the jobs' own inputs and results.

import { originOfServer } from '../../base/text/server-url';
import type { Remedies } from '../../base/text/setup-error';
import type { Draft, Notice, RunEvent } from '../../events/events';
import type { Digest } from '../../metrics/summary';
import type { EditorReply, EditorRequest } from '../../models/editor-model';
import type { Endpoint, Overrides } from '../../models/endpoints';
import type { Unsaved } from '../../suite/find';
import type { SweepProgress } from '../../workflows/sweep/wording';

export interface OnRun {
  dir: string;
  run: string;
}

export interface OnEpisode extends Playing, OnRun {
  episode: string;
}

export interface Playing {
  dir: string;
  unsaved: Unsaved;
  overrides: Overrides;
  keys: Record<string, string>;
}

export interface Played {
  skipped: string[];
  /** Why a sweep did not play every episode. */
  stopped?: string;
  /** What went otherwise than the user would expect. */
  note?: string;
}

interface EndedEpisodes {
  type: 'ended-episodes';
  digests: readonly Digest[];
  progress?: SweepProgress;
}

/** A run tells every event. A sweep tells only its header, and then the episodes as they end. */
export type Progress = RunEvent | Draft | Notice | EndedEpisodes;

/** Whoever waits for an answer. */
export interface Asker {
  /** Aborted once the answer is no longer wanted. */
  signal: AbortSignal;
  /** Present if it wants the answer's text so far, each time that it grows. */
  onText?: (text: string) => void;
}

/** What a job may need from the editor part-way. */
interface Questions {
  /** The next line of a user who plays the customer. */
  line(input: null, asker: Asker): Promise<string | undefined>;
  /** One call of one of VS Code's own models. */
  model(input: EditorRequest, asker: Asker): Promise<EditorReply>;
}

export type Answers = Partial<Questions>;

/** A job's line to the editor. */
export interface Caller {
  signal: AbortSignal;
  tell(progress: Progress): void;
  /** Rejects once the asker's signal is aborted, which by default is the job's. */
  ask<Kind extends keyof Questions>(
    kind: Kind,
    input: Parameters<Questions[Kind]>[0],
    asker?: Asker,
  ): Promise<Awaited<ReturnType<Questions[Kind]>>>;
}

/** What the worker can call in the editor. A question is numbered, so that it can be withdrawn. */
export interface EditorSide {
  tell(job: number, progress: Progress): void;
  ask(
    job: number,
    question: number,
    kind: keyof Questions,
    input: unknown,
    wantsText: boolean,
  ): unknown;
  withdraw(question: number): void;
}

export const NO_RESULTS = 'There are no results yet. Run an episode first.';

export const EDITOR_REMEDIES: Remedies = {
  'give-key': 'Enter one with Select model, or start VS Code with that variable.',
  'limit-calls': 'Or set max_calls in place of max_cost, under "sweep".',
  'name-judge': 'Name one under models.judge in rehearse.yaml.',
  'name-judge-of-logs': 'Choose one with Select model, and score the logs again.',
  'name-message': 'Use "Why?" beside it in the panel.',
  'name-runs': () =>
    'There is nothing to compare with yet. Run the same tasks after an edit, or choose any two runs in the Runs view.',
  'name-suite': () => NO_RESULTS,
  'name-model': 'Name one in rehearse.yaml, or with Select model.',
  'use-same-model': 'To resume it, name that model in rehearse.yaml, or with Select model.',
};

/** A key is handed over for one server and one variable, and is used for no other pair. */
export function keySlot({ baseUrl, keyVariable = '' }: Endpoint): string {
  return `${originOfServer(baseUrl)} ${keyVariable}`;
}
