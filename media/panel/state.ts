import type { Blame } from '../../src/events/blame';
import type { Draft, RunEvent } from '../../src/events/events';
import type { Correction } from '../../src/events/mental-model';
import { absorb, emptyRun, type Run } from '../../src/events/run';
import { type FromPanel, type ToPanel, unpack } from '../../src/formats/panel-messages';
import type { Comparison } from '../../src/metrics/compare/comparison';
import type { Fingerprints } from '../../src/metrics/stale';
import type { Digest } from '../../src/metrics/summary';

/** The episodes behind a figure. */
export interface Focus {
  title: string;
  episodes: readonly string[];
  /** The metric whose turns are of interest. */
  metric?: string;
}

/** What the user has chosen to look at. */
export interface Choice {
  tab: 'overview' | 'episodes';
  focus?: Focus;
  /** Until the user chooses an episode, the page does. */
  selected?: string;
  hideLanes?: boolean;
  /** The run waits for the user's line as the customer. */
  listening?: boolean;
}

export interface State extends Choice {
  /** Holds the conversations that have been sent, which may be few of the run's. */
  run: Run;
  /** Replaced whenever an episode ends, so that what is worked out from it can be remembered. */
  digests: readonly Digest[];
  live: boolean;
  /** Its episodes came as they happened, and not from its file. */
  watched: boolean;
  /** How far a sweep has come, or what it is waiting for. */
  status?: string;
  drafts: Map<string, Draft>;
  corrections?: readonly Correction[];
  blames?: readonly Blame[];
  /** If present, it is shown in place of the run. */
  comparison?: Comparison;
  caveats?: readonly string[];
  /** Recordings by name: a URL, or null for one that is gone. */
  sounds: Map<string, string | null>;
  fingerprints?: Fingerprints;
}

/** What every part of the page can read and do. */
export interface Page {
  state: State;
  send(message: FromPanel): void;
  choose(choice: Partial<Choice>): void;
}

export function receive(state: State | undefined, message: ToPanel): State | undefined {
  if (message.type === 'show') {
    for (const url of state?.sounds.values() ?? []) if (url) URL.revokeObjectURL(url);
    const { header, live, episode, comparison, caveats } = message;
    return {
      comparison,
      caveats,
      run: emptyRun(header),
      digests: unpack(message.digests),
      live,
      watched: live && !header.sweep,
      tab: header.sweep && !episode ? 'overview' : 'episodes',
      selected: episode,
      hideLanes: state?.hideLanes,
      drafts: new Map(),
      sounds: new Map(),
    };
  }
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
      break;
    }
    case 'notes':
      state.corrections = message.corrections;
      state.blames = message.blames;
      break;
    case 'listening':
      state.listening = true;
      break;
    case 'finished':
      state.live = false;
      state.drafts.clear();
      break;
    case 'audio':
      state.sounds.set(message.name, message.wav ? urlOf(message.wav) : null);
      break;
    case 'fingerprints':
      state.fingerprints = message.fingerprints;
  }
  return state;
}

function add(state: State, event: RunEvent | Draft): void {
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
