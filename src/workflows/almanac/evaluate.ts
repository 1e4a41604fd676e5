import { groupBy } from '../../base/data/collections';
import { SetupError } from '../../base/text/setup-error';
import { count } from '../../base/text/wording';
import { FIELDS, idsOf } from '../../events/mental-model';
import { readSessions, readWeights } from '../../formats/almanac/read';
import { countSessions, countSources } from '../../formats/almanac/session';
import { predictLocally } from '../../metrics/mind/local/predict';
import { DEFAULT_WEIGHTS } from '../../metrics/mind/local/weights';
import { modelPredictor } from '../../metrics/mind/modelled';
import type { Access } from '../../models/access';
import { ModelError, Stopped } from '../../models/chat-model';
import { connect } from '../../models/connect';
import { describeModel, type Endpoint } from '../../models/endpoints';
import { inParallel } from '../../runner/concurrency';
import type { Weights } from '../../suite/schema/mind';
import { type Case, casesOf, GIVENS, type Given, observe, ownEarlier, spread } from './cases';
import { type Guess, type Guesses, METHODS, scoresOf } from './scores';

const CALLS_A_LINE = 25;
const LABELS = [...FIELDS, 'rationale'] as const;

export interface EvaluationRequest {
  /** A file of weights for the local predictor. */
  weights?: string;
  /** Scores only so many actions. */
  limit?: number;
  concurrency?: number;
}

type EvaluationPlan = ReturnType<typeof prepareEvaluation>;
export type Evaluation = ReturnType<typeof evaluate>;
export type ScoresBySlice = ReturnType<typeof sliceOf>;
type ModelAnswers = Awaited<ReturnType<typeof askModel>>;

/** Reads the sessions below a folder. `givens` starts as all that they allow. */
export function prepareEvaluation(dir: string, request: EvaluationRequest) {
  const weights = request.weights === undefined ? undefined : readWeights(request.weights);
  const { sessions, problems } = readSessions(dir);
  const profiled = sessions.some(({ profiles }) => Object.keys(profiles).length > 0);
  const givens: Given[] = profiled ? ['none', 'labels', 'profile', 'both'] : ['none', 'labels'];
  const cases = spread(casesOf(sessions), request.limit);
  return { sessions, problems, cases, givens, weights, concurrency: request.concurrency };
}

export function estimateEvaluation(plan: EvaluationPlan, endpoint: Endpoint | undefined) {
  const { sessions, cases, givens, problems } = plan;
  const calls = endpoint ? cases.length * givens.length : 0;
  return { ...countSessions(sessions), actions: cases.length, calls, problems };
}

/** Asks the model about each case, once for each thing that it may be given. */
export async function askModel(plan: EvaluationPlan, endpoint: Endpoint, access: Access) {
  const { cases, givens, concurrency } = plan;
  const { calls } = estimateEvaluation(plan, endpoint);
  const predict = modelPredictor(await connect(endpoint, access));
  access.notify?.(`Making ${count(calls, 'call')} to ${describeModel(endpoint)}`);
  const guesses: Record<string, Guesses> = {};
  const failures: string[] = [];
  let done = 0;
  for (const given of givens) {
    const own = new Map<Case, Guess>();
    await inParallel(cases, { concurrency, signal: access.signal }, async (one, signal) => {
      try {
        signal.throwIfAborted();
        own.set(one, await predict(observe(one, given), signal));
      } catch (thrown) {
        if (access.signal.aborted) throw new Stopped('Cancelled, so nothing was scored.');
        if (!(thrown instanceof ModelError) || isFinal(thrown)) throw thrown;
        // The server's fault is not a wrong prediction, so the case is left without a guess.
        failures.push(thrown.message);
      }
      if (++done % CALLS_A_LINE === 0) access.notify?.(`[${done}/${calls}]`);
    });
    guesses[`model${GIVENS[given]}`] = own;
  }
  if (failures.length === calls) throw new SetupError(`Every call failed. ${failures[0]}`);
  const problem = `${failures.length} of ${calls} calls failed, and their actions are not scored for the model. ${failures[0]}`;
  const unreadable = Object.values(guesses)
    .flatMap((own) => [...own.values()])
    .filter((guess) => !FIELDS.some((field) => idsOf(field).includes(guess[field] ?? ''))).length;
  const model = { name: endpoint.name, calls, failed: failures.length, unreadable };
  return { guesses, model, problems: failures.length > 0 ? [problem] : [] };
}

function isFinal(error: ModelError): boolean {
  return error instanceof Stopped || error.recovery?.type === 'stop';
}

/** Scores the local predictor, and the model if one was asked: overall, by role and by condition. */
export function evaluate(plan: EvaluationPlan, answers?: ModelAnswers) {
  const { sessions, cases, problems } = plan;
  const guesses = { ...localGuesses(plan), ...answers?.guesses };
  const by = (keyOf: (one: Case) => string) =>
    Object.fromEntries(
      [...groupBy(cases, keyOf)].map(([key, own]) => [key, sliceOf(own, guesses)]),
    );
  return {
    ...countSessions(sessions),
    ...sliceOf(cases, guesses),
    byRole: by(({ step }) => step.action.by),
    byCondition: by(({ session: { visible } }) => {
      if (visible === undefined) return 'unknown';
      return visible ? 'visible' : 'not visible';
    }),
    labelSources: countSources(sessions),
    model: answers?.model,
    methods: METHODS,
    problems: [...problems, ...(answers?.problems ?? [])],
  };
}

/** Plain `local` is always there, and weights of the user's own are shown beside the defaults. */
function localGuesses({ cases, givens, weights }: EvaluationPlan): Record<string, Guesses> {
  const rows = [...new Set<Given>(['none', ...givens])].map((given) => [
    `local${GIVENS[given]}`,
    guessLocally(cases, given, weights),
  ]);
  return { ...Object.fromEntries(rows), ...(weights && { defaults: guessLocally(cases, 'none') }) };
}

export function guessLocally(cases: readonly Case[], given: Given, weights?: Weights): Guesses {
  return new Map(
    cases.map((one) => [
      one,
      predictLocally(observe(one, given), { ...DEFAULT_WEIGHTS, ...weights }),
    ]),
  );
}

/** How each predictor did on some actions, beside the two baselines that any has to beat. */
export function sliceOf(cases: readonly Case[], guesses: Readonly<Record<string, Guesses>>) {
  // The baselines are the slice's own: a guide's commonest action is never a draw.
  const usual = commonestGuess(cases);
  const all = Object.entries({
    ...guesses,
    majority: new Map(cases.map((one) => [one, usual])),
    previous: new Map(cases.map((one) => [one, previousGuess(one, usual)])),
  });
  return {
    actions: cases.length,
    predictors: Object.fromEntries(all.map(([name, own]) => [name, scoresOf(cases, own)])),
  };
}

function commonestGuess(cases: readonly Case[]): Guess {
  const actions = cases.map(({ step }) => step.action);
  const type = commonest(actions.map((action) => action.type));
  const content = commonest(
    actions.flatMap((action) => (action.type === type ? action.content : [])),
  );
  const labels = LABELS.map((key) => [
    key,
    commonest(cases.flatMap(({ step }) => step.labels[key] ?? [])),
  ]);
  return { ...Object.fromEntries(labels), next: type && { type, content: content ?? '' } };
}

function previousGuess(one: Case, usual: Guess): Guess {
  const earlier = ownEarlier(one);
  const labels = LABELS.map((key) => [
    key,
    earlier.findLast((step) => step.labels[key])?.labels[key] ?? usual[key],
  ]);
  return { ...Object.fromEntries(labels), next: earlier.at(-1)?.action ?? usual.next };
}

/** A tie goes to the one that came first. */
function commonest<Value>(values: readonly Value[]): Value | undefined {
  const groups = [...groupBy(values, (value) => value).values()];
  return groups.sort((a, b) => b.length - a.length)[0]?.[0];
}
