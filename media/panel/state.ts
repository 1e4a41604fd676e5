import type { Blame } from '../../src/events/blame';
import type { Draft, RunEvent } from '../../src/events/events';
import type { Correction } from '../../src/events/mental-model';
import { absorb, emptyRun, type Run } from '../../src/events/run';
import {
  type MendingStep,
  type MindStep,
  type ToPanel,
  unpack,
} from '../../src/formats/panel-messages';
import type { Comparison } from '../../src/metrics/compare/comparison';
import type { Fingerprints } from '../../src/metrics/stale';
import type { Digest } from '../../src/metrics/summary';
import type { Group } from '../../src/metrics/triage';

/** All that the host has told of the run on show. */
export interface State {
  /** Holds the conversations that have been sent, which may be few of the run's. */
  run: Run;
  /** Replaced whenever an episode ends, so that what is worked out from it can be remembered. */
  digests: readonly Digest[];
  live: boolean;
  /** Another process plays it. */
  elsewhere?: boolean;
  /** Its episodes came as they happened, and not from its file. */
  watched: boolean;
  /** How far a sweep has come. */
  status?: string;
  /** Of a retry or a long wait. */
  notice?: string;
  /** The run waits for the user's line as the customer. */
  listening?: boolean;
  /** When each episode last told of anything. */
  heardAt: Map<string, number>;
  drafts: Map<string, Draft>;
  corrections?: readonly Correction[];
  blames?: readonly Blame[];
  steps?: Readonly<Record<string, MendingStep>>;
  minds?: Readonly<Record<string, MindStep>>;
  /** If present, it is shown in place of the run. */
  comparison?: Comparison;
  caveats?: readonly string[];
  triage?: readonly Group[];
  /** Recordings by name: a URL, or null for one that is gone. */
  sounds: Map<string, string | null>;
  fingerprints?: Fingerprints;
}

export function receive(state: State | undefined, message: ToPanel): State | undefined {
  if (message.type === 'show') return show(state, message);
  if (!state) return undefined;
  switch (message.type) {
    case 'progress':
      for (const event of message.events) add(state, event);
      break;
    case 'digests': {
      const fresh = unpack(message.digests);
      const replaced = new Set(fresh.map(({ id }) => id));
      state.digests = [...state.digests.filter(({ id }) => !replaced.has(id)), ...fresh];
      state.status = message.status;
      state.caveats = message.caveats ?? state.caveats;
      state.triage = message.triage ?? state.triage;
      state.notice = undefined;
      break;
    }
    case 'notice':
      state.notice = message.message;
      break;
    case 'notes':
      state.corrections = message.corrections;
      state.blames = message.blames;
      break;
    case 'mending':
      state.steps = message.steps;
      break;
    case 'minds':
      state.minds = message.steps;
      break;
    case 'listening':
      state.listening = true;
      break;
    case 'finished':
      state.live = false;
      state.listening = false;
      state.drafts.clear();
      break;
    case 'audio':
      state.sounds.set(message.name, message.wav ? urlOf(message.wav) : null);
      break;
    case 'fingerprints':
      // A hunt's tasks are in no file, so they can neither be edited nor played again.
      if (!state.run.header.hunt && !state.run.header.varied)
        state.fingerprints = message.fingerprints;
  }
  return state;
}

function show(state: State | undefined, message: Extract<ToPanel, { type: 'show' }>): State {
  const { header, live, elsewhere, comparison, caveats, triage } = message;
  const isResumed = live && !state?.live;
  // Were the same run emptied until it is told again, the page would shrink and lose its place.
  const kept = state?.run.header.id === header.id && !isResumed ? state : undefined;
  if (!kept) for (const url of state?.sounds.values() ?? []) if (url) URL.revokeObjectURL(url);
  return {
    heardAt: new Map(),
    sounds: new Map(),
    ...kept,
    run: { ...(kept?.run ?? emptyRun(header)), header },
    digests: unpack(message.digests),
    live,
    elsewhere,
    watched: kept?.watched ?? (live && !elsewhere && !header.sweep),
    listening: live && kept?.listening,
    drafts: new Map(),
    comparison,
    caveats,
    triage,
  };
}

function add(state: State, event: RunEvent | Draft): void {
  state.notice = undefined;
  if ('episode' in event) state.heardAt.set(event.episode, Date.now());
  if (event.type === 'draft') {
    state.drafts.set(event.episode, event);
    return;
  }
  absorb(state.run, event);
  if ('episode' in event) state.drafts.delete(event.episode);
}

function urlOf(wav: string): string {
  const bytes = Uint8Array.from(atob(wav), (character) => character.charCodeAt(0));
  return URL.createObjectURL(new Blob([bytes], { type: 'audio/wav' }));
}
