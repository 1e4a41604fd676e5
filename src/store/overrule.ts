import { SetupError } from '../base/text/setup-error';
import { listOf } from '../base/text/wording';
import { type OverruleRequest, VERDICTS } from '../events/readings';
import type { StoredAmendment } from '../metrics/ledger';
import type { Outcome } from '../metrics/verdict';
import { RunWriter } from './run-writer';
import type { StoredRun } from './stored-run';

/** Adds the user's verdict to the end of a run's file, or their taking it back. Gives the episode's id. */
export async function overrule(
  suiteDir: string,
  stored: StoredRun,
  request: OverruleRequest,
): Promise<string> {
  const outcome = await episodeNamed(stored, request.episode);
  const overruling = overrulingFor(outcome, request);
  const writer = await RunWriter.reopen(suiteDir, stored, []);
  try {
    writer.amend(await stored.episode(outcome.id), overruling);
  } finally {
    writer.close();
  }
  return outcome.id;
}

async function episodeNamed(stored: StoredRun, name: string): Promise<Outcome> {
  const { ledger } = await stored.read();
  const all = ledger.summary().episodes.map(({ outcome }) => outcome);
  const exact = all.filter(({ id }) => id === name);
  const named = exact.length > 0 ? exact : all.filter(({ task }) => task === name);
  const ids = (outcomes: readonly Outcome[]) => outcomes.map(({ id }) => id);
  const [only, ...more] = named;
  if (!only)
    throw new SetupError(
      `Run ${stored.id} has no episode "${name}". It has ${listOf(ids(all), 'and') || 'none'}.`,
    );
  if (more.length > 0) throw new SetupError(`"${name}" could be ${listOf(ids(named), 'or')}.`);
  if (!ledger.entries.get(only.id)?.summary || only.ending?.reason === 'not-started')
    throw new SetupError(
      `Run ${stored.id} never finished ${only.id}, so it has no verdict to overrule.`,
    );
  return only;
}

/** The request may come from the panel's page, so its types are not taken on trust. */
function overrulingFor(
  { id, verdict: now, overruled }: Outcome,
  request: OverruleRequest,
): StoredAmendment {
  const about = { type: 'overruling', episode: id, at: new Date().toISOString() } as const;
  if (request.undo) {
    if (!overruled) throw new SetupError(`${id} is not overruled, so there is nothing to undo.`);
    return { ...about, verdict: null, reason: '' };
  }
  const { verdict, reason } = request;
  if (!VERDICTS.includes(verdict))
    throw new SetupError(`Give a verdict: ${listOf(VERDICTS, 'or')}.`);
  if (typeof reason !== 'string' || !reason.trim())
    throw new SetupError('Give a reason. Reports show it beside the verdict.');
  if (verdict === (overruled?.from ?? now))
    throw new SetupError(
      `The verdict on ${id} ${overruled ? `was ${verdict} before it was overruled. Undo that instead` : `is ${verdict} already`}.`,
    );
  return { ...about, verdict, reason: reason.trim() };
}
