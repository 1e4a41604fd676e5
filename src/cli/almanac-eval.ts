import { SetupError } from '../base/text/setup-error';
import { suggestion } from '../base/text/suggest';
import { count } from '../base/text/wording';
import { readSessions } from '../formats/almanac/read';
import { countSimulated, countSources, type Session } from '../formats/almanac/session';
import { readWeights } from '../formats/almanac/weights-file';
import type { Weights } from '../suite/schema/mind';
import { type Case, casesOf, GIVENS, type Given, spread } from '../workflows/almanac/cases';
import { type Evaluation, evaluate, guessLocally } from '../workflows/almanac/evaluate';
import { CONTENTS, type Guesses, METHODS } from '../workflows/almanac/scores';
import { endpointOf } from './access';
import { askModel, type ModelFlags } from './almanac-model';
import { finish, LEGEND, showProvenance, showSlice } from './almanac-results';

interface EvalFlags extends ModelFlags {
  weights?: string;
  given?: string[];
  limit?: number;
  dryRun?: boolean;
  json?: boolean;
}

export async function almanacEval(dir: string, flags: EvalFlags): Promise<number> {
  const endpoint = endpointOf(flags);
  const weights = flags.weights === undefined ? undefined : readWeights(flags.weights);
  const { sessions, problems } = readSessions(dir);
  const cases = spread(casesOf(sessions), flags.limit);
  const givens = givensOf(sessions, flags.given);
  const calls = endpoint ? cases.length * givens.length : 0;
  if (flags.dryRun) {
    const plan = {
      sessions: sessions.length,
      simulated: countSimulated(sessions),
      actions: cases.length,
      calls,
      problems,
    };
    return finish(
      plan,
      [`It would take ${count(calls, 'call')}, for ${count(cases.length, 'action')}.`],
      flags.json,
    );
  }

  const { guesses, failures = [] } =
    (endpoint && (await askModel(endpoint, cases, givens, flags))) ?? {};
  if (failures.length > 0)
    problems.push(
      `${failures.length} of ${calls} calls failed, and their actions are not scored for the model. ${failures[0]}`,
    );
  const evaluation = evaluate(cases, { ...localGuesses(cases, givens, weights), ...guesses });
  const labelSources = countSources(sessions);
  const model = endpoint && { name: endpoint.name, calls, failed: failures.length };
  return finish(
    {
      sessions: sessions.length,
      simulated: countSimulated(sessions),
      ...evaluation,
      labelSources,
      model,
      methods: METHODS,
      problems,
    },
    [
      `${count(sessions.length, 'session')}. ${showProvenance(sessions)}`,
      ...showEvaluation(evaluation),
    ],
    flags.json,
  );
}

function givensOf(sessions: readonly Session[], typed: readonly string[] | undefined): Given[] {
  const known = Object.keys(GIVENS) as Given[];
  const profiled = sessions.some(({ profiles }) => Object.keys(profiles).length > 0);
  const possible: Given[] = profiled ? known : ['none', 'labels'];
  const names = typed?.flatMap((list) => list.split(',').map((name) => name.trim())) ?? possible;
  for (const name of names) {
    if (!known.includes(name as Given))
      throw new SetupError(`Unknown --given "${name}". ${suggestion(name, known)}`);
    if (!possible.includes(name as Given))
      throw new SetupError(
        `--given ${name} needs a profile beside a session, such as STUDY_guide_profile.txt.`,
      );
  }
  return possible.filter((given) => names.includes(given));
}

/** Plain `local` is always there, and weights of the user's own are shown beside the defaults. */
function localGuesses(
  cases: readonly Case[],
  givens: readonly Given[],
  weights: Weights | undefined,
): Record<string, Guesses> {
  const rows = [...new Set<Given>(['none', ...givens])].map((given) => [
    `local${GIVENS[given]}`,
    guessLocally(cases, given, weights),
  ]);
  return { ...Object.fromEntries(rows), ...(weights && { defaults: guessLocally(cases, 'none') }) };
}

function showEvaluation(evaluation: Evaluation): string[] {
  const { byRole, byCondition } = evaluation;
  const conditions = Object.entries(byCondition);
  return [
    ...showSlice('Overall', evaluation),
    ...Object.entries(byRole).flatMap(([role, slice]) => showSlice(`Role ${role}`, slice)),
    ...(conditions.length > 1
      ? conditions.flatMap(([name, slice]) => showSlice(`Condition ${name}`, slice))
      : ['', `The condition is "${conditions[0]?.[0]}" throughout.`]),
    '',
    LEGEND,
    "+labels: given the person's earlier true labels. +profile: given their profile, which only a model reads.",
    ...(['majority', 'previous', ...CONTENTS] as const).map((name) => `${name}: ${METHODS[name]}`),
  ];
}
