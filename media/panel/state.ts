import type { Draft, RunEvent } from '../../src/events/events';
import type { ToPanel } from '../../src/events/panel-messages';
import { absorb, emptyRun, type Run } from '../../src/events/run';

export interface State {
  run?: Run;
  live: boolean;
  /** The episode that the user chose. Until they do, the page chooses. */
  selected?: string;
  drafts: Map<string, Draft>;
  fingerprints?: Readonly<Record<string, string | undefined>>;
}

export function initialState(): State {
  return { live: false, drafts: new Map() };
}

export function receive(state: State, message: ToPanel): void {
  switch (message.type) {
    case 'show':
      Object.assign(state, {
        run: undefined,
        live: message.live,
        selected: message.episode,
        drafts: new Map(),
      });
      for (const event of message.events) add(state, event);
      break;
    case 'progress':
      add(state, message.event);
      break;
    case 'finished':
      state.live = false;
      state.drafts.clear();
      break;
    case 'fingerprints':
      state.fingerprints = message.tasks;
  }
}

function add(state: State, event: RunEvent | Draft): void {
  if (event.type === 'draft') {
    state.drafts.set(event.episode, event);
    return;
  }
  if (event.type === 'run') state.run = emptyRun(event);
  if ('episode' in event) state.drafts.delete(event.episode);
  if (state.run) absorb(state.run, event);
}
