import type { Finding } from '../../base/text/finding';
import { originOfServer } from '../../base/text/server-url';
import type { Blame } from '../../events/blame';
import type { Draft, Notice, Proposal, RunEvent, RunHeader } from '../../events/events';
import type { OverruleRequest } from '../../events/readings';
import type { Packed } from '../../formats/page/packing';
import type { Format } from '../../formats/reports/formats';
import type { Comparison } from '../../metrics/compare/comparison';
import type { Both } from '../../metrics/compare/pairs';
import type { Summary } from '../../metrics/summary';
import type { EditorReply, EditorRequest } from '../../models/editor-model';
import type { Endpoint, Overrides } from '../../models/endpoints';
import type { LintContext } from '../../prompt/context';
import type { PromptFile } from '../../prompt/prompt';
import type { PastOutcome } from '../../store/latest';
import type { Unsaved } from '../../suite/reader';
import type { Selection } from '../../suite/selection';
import type { BlameRequest } from '../../workflows/blame/prepare';
import type { BlameEstimate } from '../../workflows/blame/wording';
import type { Standing } from '../../workflows/compare/compare';
import type { Imported } from '../../workflows/import/import';
import type { Saved } from '../../workflows/replay/save';
import type { Review } from '../../workflows/review/review';
import type { Scaffolded, ScaffoldRequest } from '../../workflows/scaffold/scaffold';
import type { Estimate } from '../../workflows/sweep/estimate';
import type { Sweep, SweepRequest } from '../../workflows/sweep/prepare';
import type { SweepProgress } from '../../workflows/sweep/progress';
import type { Inspection, Outline } from './outline';

/** The work that the editor hands to another thread, each kind with its input and its result. */
export interface Jobs {
  inspect: { input: Inspection; output: Outline };
  importTau2: { input: { data: string; domain: string; dir: string }; output: Imported };
  review: { input: OnPrompt & { earlier?: Review }; output: Review };
  /** Gives the new text of the finding's file. */
  rewrite: { input: OnPrompt & { finding: Finding }; output: string };
  scaffold: {
    input: { request: ScaffoldRequest; endpoint?: Endpoint; key?: string };
    output: Scaffolded;
  };
  importSessions: {
    input: { path: string; dir: string };
    output: { run: string; problems: readonly string[] };
  };
  latest: { input: { dir: string }; output: PastOutcome[] };
  digests: {
    input: { dir: string; run: string };
    output: { header: RunHeader; digests: Packed; caveats: string[] };
  };
  episode: { input: { dir: string; run: string; episode: string }; output: RunEvent[] };
  overrule: { input: { dir: string; run: string; request: OverruleRequest }; output: string };
  report: { input: { dir: string; run: string; format: Format; root: string }; output: string };
  run: { input: Playing & { selection: Selection }; output: Played };
  sweep: { input: Playing & { request: SweepRequest }; output: Played };
  replay: { input: OnEpisode & { from?: number; takeOver?: boolean }; output: Played };
  estimateBlame: { input: OnEpisode & { request: BlameRequest }; output: BlameEstimate };
  blame: { input: OnEpisode & { request: BlameRequest }; output: Blame };
  propose: { input: OnEpisode; output: { proposal: Proposal; test: string } };
  testFix: { input: OnEpisode & { proposal: Proposal }; output: Both<string> };
  save: { input: { dir: string; run: string; episode: string }; output: Saved };
  /** With no `before`, the run is set against the one before it, if there is one. */
  compare: {
    input: { dir: string; before?: string; after: string };
    output: Comparison | undefined;
  };
  standing: { input: { dir: string }; output: Standing | undefined };
  estimate: {
    input: Omit<Playing, 'keys'> & { request: SweepRequest };
    output: Pick<Sweep, 'header' | 'notices' | 'budget'> & { estimate: Estimate };
  };
}

interface OnPrompt {
  files: PromptFile[];
  context: LintContext;
  endpoint: Endpoint;
  key?: string;
}

export interface OnEpisode extends Playing {
  run: string;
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
}

export interface EndedEpisodes {
  type: 'ended-episodes';
  summaries: readonly Summary[];
  progress?: SweepProgress;
}

/** A run tells every event. A sweep tells only its header, and then the episodes as they end. */
export type Progress = RunEvent | Draft | Notice | EndedEpisodes;

/** What a job may need from the editor part-way, each kind with its input and its answer. */
export interface Questions {
  /** The next line of a user who plays the customer. */
  line: { input: null; output: string | undefined };
  /** One call of one of VS Code's own models. */
  model: { input: EditorRequest; output: EditorReply };
}

/** Whoever waits for an answer. */
export interface Asker {
  /** Aborted once the answer is no longer wanted. */
  signal: AbortSignal;
  /** Present if it wants the answer's text so far, each time that it grows. */
  onText?: (text: string) => void;
}

export type Question = {
  [Kind in keyof Questions]: { kind: Kind; input: Questions[Kind]['input'] };
}[keyof Questions];

export type Answers = {
  [Kind in keyof Questions]?: (
    input: Questions[Kind]['input'],
    asker: Asker,
  ) => Promise<Questions[Kind]['output']>;
};

/** A job's line to the editor. */
export interface Caller {
  signal: AbortSignal;
  tell(progress: Progress): void;
  /** Rejects once the asker's signal is aborted, which by default is the job's. */
  ask<Kind extends keyof Questions>(
    kind: Kind,
    input: Questions[Kind]['input'],
    asker?: Asker,
  ): Promise<Questions[Kind]['output']>;
}

export type Handlers = {
  [Job in keyof Jobs]: (input: Jobs[Job]['input'], caller: Caller) => Promise<Jobs[Job]['output']>;
};

export type ToWorker =
  | { [Job in keyof Jobs]: { id: number; job: Job; input: Jobs[Job]['input'] } }[keyof Jobs]
  | { id: number; job: 'cancel' }
  | { id: number; job: 'text'; question: number; text: string }
  | { id: number; job: 'answer'; question: number; answer?: unknown; error?: string };

export type FromWorker = { id: number } & (
  | { progress: Progress }
  | { question: number; asked: Question; wantsText: boolean }
  | { withdrawn: number }
  | { output: Jobs[keyof Jobs]['output'] }
  | { error: string }
);

/** A key is handed over for one server and one variable, and is used for no other pair. */
export function keySlot({ baseUrl, keyVariable = '' }: Endpoint): string {
  return `${originOfServer(baseUrl)} ${keyVariable}`;
}
