import { SetupError } from '../../base/text/setup-error';
import type { RunHeader } from '../../events/events';
import type { FromPanel, Packed, ToPanel } from '../../formats/panel-messages';
import type { Comparison } from '../../metrics/compare/comparison';
import type { Group } from '../../metrics/triage';
import { findQuote } from '../../prompt/find-quote';
import { readBlames, readCorrections, storeCorrection } from '../../store/notes';
import { readAudio } from '../../store/paths';
import type { LiveRun } from '../live-run';
import { rangeOf, reveal, uriOf } from '../locations';
import { filesOfSuite } from '../prompts';
import { execute, type Name, requireTrust } from '../register-command';
import type { Runs } from '../runs';
import type { Stores } from '../stores';
import type { Suites } from '../suites';
import type { Mending } from './mending';
import type { Minds } from './minds';

export interface Services {
  suites: Suites;
  stores: Stores;
  runs: Runs;
  mending: Mending;
  minds: Minds;
}

export interface Showing {
  dir: string;
  header: RunHeader;
  /** Absent while they are the live run's. */
  digests?: Packed;
  caveats?: readonly string[];
  triage?: readonly Group[];
  elsewhere?: boolean;
  episode?: string;
  /** With an earlier run. */
  comparison?: Comparison;
  /** Present until the run has ended, and has been read from its file. */
  live?: LiveRun;
}

type Request = Exclude<FromPanel, { type: 'ready' }>;

/** The only commands that the page can start. */
const COMMANDS = {
  'select-model': 'selectModel',
  resume: 'resumeRun',
  delete: 'deleteRun',
  export: 'exportReport',
  compare: 'compare',
  'run-again': 'runAgain',
  replay: 'replay',
  'take-over': 'takeOver',
  'save-task': 'saveAsTask',
} satisfies Partial<Record<Request['type'], Name>>;

/** Does what the page asks, and gives the reply if there is one. */
export async function answer(
  message: Request,
  showing: Showing,
  services: Services,
): Promise<ToPanel | undefined> {
  const { dir, header } = showing;
  switch (message.type) {
    case 'open': {
      const input = { dir, run: header.id, episode: message.episode };
      return { type: 'progress', events: await services.suites.read('episode', input) };
    }
    case 'correct': {
      const { episode, action, labels } = message;
      storeCorrection(dir, { run: header.id, episode, action, labels });
      return notesOn(showing);
    }
    case 'audio':
      return { ...message, wav: await readAudio(dir, message.name) };
    default:
      await act(message, showing, services);
      return undefined;
  }
}

export async function notesOn({ dir, header }: Showing): Promise<ToPanel> {
  const [corrections, blames] = await Promise.all([readCorrections(dir), readBlames(dir)]);
  return { type: 'notes', corrections: corrections.filter(({ run }) => run === header.id), blames };
}

async function act(
  message: Exclude<Request, { type: 'open' | 'correct' | 'audio' }>,
  { dir, header, live, comparison }: Showing,
  { suites, stores, runs, mending, minds }: Services,
): Promise<unknown> {
  const [run, state] = [header.id, suites.known(dir)];
  switch (message.type) {
    case 'overrule':
      if (runs.isWriting(dir, run))
        throw new SetupError('This run is under way. Overrule once it has ended.');
      await suites.read('overrule', { dir, run, request: message });
      return stores.read(dir);
    case 'explain':
    case 'price-lanes':
    case 'predict':
      if (runs.isWriting(dir, run))
        throw new SetupError('This run is under way. Ask once it has ended.');
      return minds.take({ dir, header }, message);
    case 'stop':
      return live?.stop();
    case 'say':
      return live?.say?.(message.text);
    case 'find-cause':
    case 'start-search':
    case 'try-fix':
    case 'test-fix':
    case 'accept-fix':
    case 'retry-step':
    case 'cancel-step':
      return mending.take({ dir, run }, message);
    case 'show-edit': {
      const { fix } = mending.stepsOf({ dir, run })[message.episode] ?? {};
      return fix && mending.showEdit(dir, fix.proposal);
    }
    case 'show-test': {
      const { tested } = mending.stepsOf({ dir, run })[message.episode] ?? {};
      return tested && execute('compare', { dir, run: tested.runs.after });
    }
    case 'accept-compared':
      return comparison?.proposal && requireTrust() && mending.accept(dir, comparison.proposal);
    case 'open-compared':
      return execute('showResult', { dir, run: message.run, episode: message.episode });
    case 'reveal-prompt': {
      const files = state ? await filesOfSuite(state) : [];
      const { quote, line } = message;
      const exact = findQuote(files, quote, { line })?.at;
      const { placeQuotes } = await import('../../prompt/quotes');
      const at = exact ?? placeQuotes(files, [{ text: quote }]).get(quote)?.at;
      const file = (at ?? files[0])?.file;
      return file && reveal(uriOf(dir, file), at && rangeOf(at));
    }
    case 'reveal-rule': {
      const { location } = state?.outline.rules.find(({ id }) => id === message.rule) ?? {};
      return location && reveal(uriOf(dir, location.file), rangeOf(location));
    }
    case 'reveal': {
      const task = state?.outline.tasks.find(({ id }) => id === message.task);
      const location = task && (task.places[message.place ?? ''] ?? task.location);
      return location && reveal(uriOf(dir, location.file), rangeOf(location));
    }
    default: {
      const { episode, from } = 'episode' in message ? message : {};
      return execute(COMMANDS[message.type], { dir, run, episode, from });
    }
  }
}
