import { sum } from '../../../base/data/collections';
import { capitalised, listOf } from '../../../base/text/wording';
import type { Action, ActionType, Observation, Part, Prediction } from '../../../events/predictor';
import type { Weights } from '../../../suite/schema/mind';
import { type Cue, cuesOf } from './cues';
import { type Signs, signsOf } from './signs';
import { nextStroke, strokesIn } from './stroke';
import { choicesOf, type Target } from './targets';

/** How many actions back the content of the next one is looked for. */
const CONTENT_WINDOW = 60;

/** For each line of reasoning, the cue that its message would show, and words for someone who has shown none yet. */
const MESSAGES: Record<string, readonly [Cue, string]> = {
  executing: ['acknowledgement', 'Okay.'],
  exploring: ['question', 'What do you have there?'],
  confirming: ['check', 'Is that right?'],
  grounding: ['question', 'Can you tell me more?'],
  repairing: ['repair', 'Sorry, that was wrong. Let us try again.'],
  waiting: ['readiness', 'Okay, what next?'],
};

/** For each cue, what it says of oneself and of one's partner. */
const CUES: Record<string, readonly [own: string, partner: string]> = {
  question: ['I asked a question', 'my partner asked a question'],
  check: ['I checked my understanding', 'my partner wants something confirmed'],
  confusion: ['I could not follow', 'my partner could not follow'],
  repair: ['I corrected something', 'my partner corrected something'],
  acknowledgement: ['I agreed', 'my partner agreed'],
  hedge: ['I was unsure', 'my partner sounded unsure'],
  direction: ['I gave directions', 'my partner gave directions'],
  comparison: ['I described what I have', 'my partner described what they have'],
  readiness: ['I asked for the next step', 'my partner is ready for the next step'],
  work: ['I am getting on with the task', 'my partner is getting on with the task'],
  undoing: ['I took back part of the drawing', 'my partner took back part of the drawing'],
  error: ['my tool gave an error', "my partner's tool gave an error"],
  mishearing: ['I was misheard', 'I misheard my partner'],
  repeat: ['I had to repeat myself', 'my partner repeated themselves'],
};

const PHRASES = new Map([
  ...Object.entries(CUES).flatMap(([cue, [own, partner]]) => [
    [`own:${cue}`, own] as const,
    [`partner:${cue}`, partner] as const,
  ]),
  ['opening', 'we have only just begun'],
  ['early', 'it is still early'],
  ['blind', 'I cannot see the drawing'],
  ['lately:trouble', 'things have gone wrong lately'],
  ['lately:questions', 'there have been many questions'],
  ['lately:progress', 'we have been making progress'],
  ['run:own', 'my partner has been silent'],
]);

const MAX_REASONS = 3;
/** A sign that has all but faded would read as if it had just happened. */
const MIN_PULL = 0.3;

/** Predicts from general signs in the history, with no model. A target that `weights` lacks is left out. */
export function predictLocally(observation: Observation, weights: Weights): Prediction {
  const signs = signsOf(observation);
  const pick = (target: Target) => choose(target, observation.by, signs, weights);
  const goal = pick('team_goal');
  const intent = pick('partner_intent');
  const reasoning = pick('self_reasoning');
  const next = pick('next_action');
  const type = next.label as ActionType;
  const pullOf = (sign: string, strength: number) =>
    strength * sum([goal, intent, reasoning], (one) => one.weights[sign] ?? 0);
  return {
    team_goal: weights.team_goal && goal.label,
    partner_intent: weights.partner_intent && intent.label,
    self_reasoning: weights.self_reasoning && reasoning.label,
    rationale: rationaleFrom([...signs].map(([sign, strength]) => [sign, pullOf(sign, strength)])),
    next: weights.next_action && { type, content: contentOf(type, reasoning.label, observation) },
  };
}

function choose(target: Target, by: Part, signs: Signs, weights: Weights) {
  const table = weights[target] ?? {};
  const labels = choicesOf(target, by);
  const scores = labels.map((label) => scoreOf(table[label] ?? {}, signs));
  const label = labels[Math.max(0, scores.indexOf(Math.max(...scores)))] as string;
  return { label, weights: table[label] ?? {} };
}

function scoreOf(weights: Readonly<Record<string, number>>, signs: Signs): number {
  let score = 0;
  for (const sign in weights) score += (weights[sign] as number) * (signs.get(sign) ?? 0);
  return score;
}

/** A guess at what the next action holds. It is empty when the history gives nothing to go on. */
function contentOf(type: ActionType, reasoning: string, { by, history }: Observation): string {
  const recent = history.slice(-CONTENT_WINDOW);
  const own = recent.filter((one) => one.by === by);
  if (type === 'message') return messageFor(reasoning, own, by === 'guide');
  if (type === 'draw') return nextStroke(recent);
  if (type === 'call') return retryOf(own);
  const strokes = strokesIn(recent).slice(type === 'reset' ? 0 : -1);
  return strokes.map(({ content }) => content).join(' ');
}

/** People reuse their own wording, so their last message of the kind is the best guess that needs no model. */
function messageFor(reasoning: string, own: readonly Action[], guiding: boolean): string {
  const [usual, words] = MESSAGES[reasoning] ?? ['acknowledgement', 'Okay.'];
  const cue = guiding && reasoning !== 'repairing' ? 'direction' : usual;
  return own.findLast((one) => cuesOf(one).includes(cue))?.content ?? words;
}

function retryOf(own: readonly Action[]): string {
  const call = own.findLast(({ type }) => type === 'call');
  return call?.error !== undefined && call.tool ? `${call.tool}(…)` : '';
}

/** `pulls` says how far each sign pushed towards the labels that were chosen. */
function rationaleFrom(pulls: readonly [sign: string, pull: number][]): string {
  const reasons = pulls
    .filter(([, pull]) => pull >= MIN_PULL)
    .sort(([, a], [, b]) => b - a)
    .flatMap(
      ([sign]) => PHRASES.get(sign) ?? (sign.startsWith('was:') ? 'I think as I did before' : []),
    );
  const text =
    listOf([...new Set(reasons)].slice(0, MAX_REASONS), 'and') || 'nothing suggests a problem';
  return `${capitalised(text)}.`;
}
