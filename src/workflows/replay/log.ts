// Makes a logged episode ready to be saved: without personal data, and with what its suite can answer.

import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { asText, type Json, leaves, parseJson } from '../../base/data/json';
import { SetupError } from '../../base/text/setup-error';
import { count, listOf } from '../../base/text/wording';
import { eventsOf } from '../../events/run';
import { type Ask, nobody } from '../../grading/reader';
import type { Access } from '../../models/access';
import { connect } from '../../models/connect';
import { openReaders } from '../../runner/readers';
import type { StoredEpisode } from '../../store/stored-episode';
import { kindOfFile } from '../../suite/find';
import type { TaskSpec } from '../../suite/schema/task';
import type { LoadedSuite } from '../../suite/suite';
import type { Expected } from './expected';
import { readerOfLog } from './log-reader';
import { withTools } from './log-suite';
import { type Host, IDENTIFIED } from './mocks';
import { anonymise } from './personal/anonymise';

/** With more, capitals say little of names, as in German, and the guesses would spoil the task. */
const MAX_GUESSES = 20;

const KINDS = { names: 'name', emails: 'email', phones: 'phone number', cards: 'card number' };

interface Destination {
  dir: string;
  loaded?: LoadedSuite;
  /** The task goes into that suite. */
  fits?: boolean;
  spec?: TaskSpec;
  asked: Expected & { id?: string };
}

/** A replay keeps the messages of the log that it went on from. */
export function isLogged({ header, episode }: StoredEpisode): boolean {
  const messages = eventsOf(episode.events, 'message');
  return header.recorded !== undefined || messages.some(({ index }) => index !== undefined);
}

export async function prepareLog(stored: StoredEpisode, destination: Destination, access: Access) {
  const { dir, loaded, fits, spec, asked } = destination;
  const held = loaded ? await textOf(loaded, spec) : '';
  const tools = fits && loaded ? loaded.tools.map(({ info }) => info) : undefined;
  const { original, clean, standIns, keptIn, guessed, unread, isSuitesCustomer } = await anonymise(
    withTools(stored, tools),
    {
      held,
      policy: loaded?.prompt.map(({ text }) => text).join('\n') ?? '',
      withPrompt: !fits,
      given: [asked.should ?? [], asked.id ?? []].flat(),
      ask: askerOf(stored, dir, access),
    },
  );
  const { id, should } = asked;
  return {
    original,
    request: { ...asked, id: id && clean(id), should: should && clean(should) },
    host:
      fits && loaded ? await hostOf(loaded, original, held, isSuitesCustomer, access) : undefined,
    /** Says what was replaced in the text that is about to be written. */
    account(written: string) {
      const text = written.toLowerCase();
      const used = (own: readonly string[]) =>
        own.filter((one) => text.includes(one.toLowerCase()));
      const guesses = used(guessed);
      if (unread && guesses.length > MAX_GUESSES) {
        const cause = `${guesses.length} capitalised words may be names, and it takes a reader to tell. ${unread}`;
        throw new SetupError(cause, { remedy: 'name-judge-of-logs' });
      }
      const kinds = Object.keys(KINDS) as (keyof typeof KINDS)[];
      const counts = kinds.map((kind) => [kind, used(standIns[kind]).length] as const);
      const found = counts.flatMap(([kind, n]) => (n > 0 ? count(n, KINDS[kind]) : []));
      const kept = keptIn(written);
      const notes = [
        `${found.length > 0 ? `Replaced ${listOf(found, 'and')}` : 'Found nothing to replace'}. Addresses, dates of birth and most ids stay, so read it before you commit it.`,
        kept.length > 0 &&
          `Kept where the suite holds it, or where it reads as a date, a key or a word of the prompt: ${kept.join(', ')}.`,
        guesses.length > 0 &&
          `Some capitalised words were only taken for names: see ${listOf(guesses, 'and')}.`,
        unread && `${unread} So a name in prose stays unless its capital gives it away.`,
      ];
      return {
        replaced: Object.fromEntries(counts),
        kept,
        notes: notes.filter((note) => typeof note === 'string'),
      };
    },
  };
}

/** A reader that cannot be reached leaves the names to the guesses, which err on the safe side. */
function askerOf({ header }: StoredEpisode, dir: string, access: Access): Ask {
  const judge = readerOfLog(header, access.overrides);
  const open = async () => {
    if (!judge) return nobody('No reader looked for names.');
    try {
      const options = { dir, connect: () => connect(judge, access) };
      return (await openReaders({ judges: [judge] }, options)).reader;
    } catch (thrown) {
      if (thrown instanceof SetupError && !access.overrides.judge) return nobody(thrown.message);
      throw thrown;
    }
  };
  return async (question) => {
    const asked = await (await open()).ask(question, { signal: access.signal });
    if (asked.stopped) throw new SetupError('It was cancelled, and nothing was saved.');
    return asked;
  };
}

/** Other tasks are left out, so that one which was saved before changes nothing. */
async function textOf({ dir, files, suite }: LoadedSuite, spec?: TaskSpec): Promise<string> {
  const own = files.filter((file) => kindOfFile(file) !== 'task');
  const texts = own.map((file) => readFile(resolve(dir, file), 'utf8').catch(() => ''));
  return [...(await Promise.all(texts)), JSON.stringify([suite?.domain.state, spec])].join('\n');
}

async function hostOf(
  { tools, suite }: LoadedSuite,
  { episode }: StoredEpisode,
  held: string,
  isSuitesCustomer: boolean,
  { signal }: Access,
): Promise<Host> {
  const done = eventsOf(episode.events, 'result').filter(({ ok }) => ok);
  const values = done.flatMap(({ args }) => leaves(args).map(([, value]) => value));
  const ids = values.filter((value) => typeof value === 'string' && /\d/.test(value));
  const proofs = done.flatMap(({ identified, output }): Json[] =>
    identified ? [parseJson(asText(output)) ?? output] : [],
  );
  const identifying = new Map<string, Json>();
  for (const tool of isSuitesCustomer ? [] : tools.filter(({ info }) => info.identifies)) {
    const identifies = async (result: Json) =>
      tool.identified(result, suite?.domain.state ?? {}, {}, new Date(0), signal);
    for (const result of [IDENTIFIED, ...proofs])
      if (await identifies(result).catch(() => false)) identifying.set(tool.info.name, result);
  }
  const hasIds = ids.length > 0 && ids.every((id) => held.includes(String(id)));
  return { knowsRecords: isSuitesCustomer || hasIds, identifying };
}
