import { findQuote } from '../../base/text/finding';
import type { RunHeader } from '../../events/events';
import type { FromPanel, Packed, ToPanel } from '../../formats/panel-messages';
import type { Comparison } from '../../metrics/compare/comparison';
import { readBlames, readCorrections, storeCorrection } from '../../store/notes';
import { readAudio } from '../../store/paths';
import type { LiveRun } from '../live-run';
import { rangeOf, reveal, uriOf } from '../locations';
import { promptOfSuite } from '../prompts';
import { execute, type Name, type Target } from '../register-command';
import type { Suites } from '../suites';

export interface Showing {
  dir: string;
  header: RunHeader;
  /** Absent while they are the live run's. */
  digests?: Packed;
  caveats?: readonly string[];
  episode?: string;
  /** With an earlier run. */
  comparison?: Comparison;
  live?: LiveRun;
}

type Request = Exclude<FromPanel, { type: 'ready' }>;

/** The only commands that the page can start. */
const COMMANDS = {
  'select-model': 'selectModel',
  resume: 'resumeSweep',
  delete: 'deleteRun',
  export: 'exportReport',
  'past-runs': 'openRun',
  compare: 'compare',
  'accept-compared': 'acceptFix',
  replay: 'replay',
  'take-over': 'takeOver',
  'find-cause': 'findCause',
  'try-fix': 'tryFix',
  'save-task': 'saveAsTask',
} satisfies Partial<Record<Request['type'], Name>>;

/** Does what the page asks, and gives the reply if there is one. */
export async function answer(
  message: Request,
  showing: Showing,
  suites: Suites,
): Promise<ToPanel | undefined> {
  const { dir, header } = showing;
  switch (message.type) {
    case 'open':
      return {
        type: 'progress',
        events: await suites.read('episode', { dir, run: header.id, episode: message.episode }),
      };
    case 'correct': {
      const { episode, action, labels } = message;
      storeCorrection(dir, { run: header.id, episode, action, labels });
      return notesOn(showing);
    }
    case 'audio':
      return { ...message, wav: await readAudio(dir, message.name) };
    default:
      await act(message, showing, suites);
      return undefined;
  }
}

export async function notesOn({ dir, header }: Showing): Promise<ToPanel> {
  const isOwn = ({ run }: { run: string }) => run === header.id;
  const [corrections, blames] = await Promise.all([readCorrections(dir), readBlames(dir)]);
  return { type: 'notes', corrections: corrections.filter(isOwn), blames: blames.filter(isOwn) };
}

function act(
  message: Exclude<Request, { type: 'open' | 'correct' | 'audio' }>,
  { dir, header, live }: Showing,
  suites: Suites,
): unknown {
  const state = suites.known(dir);
  switch (message.type) {
    case 'overrule':
      return suites.overrule(dir, header.id, message);
    case 'stop':
      return live?.stop();
    case 'say':
      return live?.say?.(message.text);
    case 'open-compared':
      return execute('showResult', {
        dir,
        run: message.run,
        episode: message.episode,
      });
    case 'run-again':
      return execute('runEpisode', { dir, run: header.id, episode: message.episode });
    case 'reveal-prompt': {
      const files = state ? promptOfSuite(state).files : [];
      const [at] = files.flatMap(
        ({ file, text }) => findQuote(file, text, message.quote, message.line) ?? [],
      );
      const file = (at ?? files[0])?.file;
      return file && reveal(uriOf(dir, file), at && rangeOf(at));
    }
    case 'reveal': {
      const task = state?.outline.tasks.find(({ id }) => id === message.task);
      const location = task && (task.places[message.place ?? ''] ?? task.location);
      return location && reveal(uriOf(dir, location.file), rangeOf(location));
    }
    default: {
      const { episode, from }: Target = message as Target;
      const name = COMMANDS[message.type as keyof typeof COMMANDS];
      return execute(name, { dir, run: header.id, episode, from });
    }
  }
}
