import { FIELDS, type MentalModel } from '../../../events/mental-model';
import type { Action, Observation, Part } from '../../../events/predictor';
import { type Cue, cuesOf, wordsOf } from './cues';

/** How strongly each sign shows, from 0 to 1. A sign that does not show is left out. */
export type Signs = Map<string, number>;

/** Older actions would weigh next to nothing, and leaving them out keeps the cost flat. */
const WINDOW = 30;
const LABEL_WINDOW = 10;
/** What is left of a sign after one more action: of one side's cue, and of the mood of the two. */
const FADE = { cue: 0.6, mood: 0.9 };
/** How much of a mood one action sets. Confusion takes longer to clear up than a slip does. */
const SHARE = { usual: 1 / 3, confusion: 2 / 3 };
/** A Map Task has some ten times the actions of a support call. */
const PACE = { map: { opening: 6, early: 24 }, support: { opening: 2, early: 6 } };
/** "ok" twice over is no repeat. */
const SHORTEST_REPEAT = 12;
const LONG_RUN = 4;

const MOODS: Partial<Record<Cue | 'repeat', string>> = {
  confusion: 'trouble',
  repair: 'trouble',
  undoing: 'trouble',
  error: 'trouble',
  repeat: 'trouble',
  question: 'questions',
  comparison: 'questions',
  work: 'progress',
  acknowledgement: 'progress',
};

/** The signs that all is well, and what is left of them after a question or after trouble. */
const CALM = ['own', 'partner']
  .flatMap((whose) => [`${whose}:work`, `${whose}:acknowledgement`, `${whose}:direction`])
  .concat('lately:progress');
const UPSETS: Record<string, number> = { questions: 0.5, trouble: 0.25 };

export function signsOf(observation: Observation): Signs {
  const { by, history, visible, earlierLabels = [] } = observation;
  const recent = history.slice(-WINDOW);
  const pace = by === 'guide' || by === 'follower' ? PACE.map : PACE.support;
  const signs: Signs = new Map([
    ['always', 1],
    [`part:${by}`, 1],
    ['opening', Math.exp(-history.length / pace.opening)],
    ['early', Math.exp(-history.length / pace.early)],
  ]);
  if (by === 'guide' && visible === false) signs.set('blind', 1);
  addCues(signs, recent, by);
  addTurns(signs, recent, by);
  addEarlierLabels(signs, earlierLabels.slice(-LABEL_WINDOW));
  return signs;
}

function add(signs: Signs, name: string, strength: number): void {
  signs.set(name, Math.min(1, (signs.get(name) ?? 0) + strength));
}

function addCues(signs: Signs, recent: readonly Action[], by: Part): void {
  for (const [at, action] of recent.entries()) {
    const age = recent.length - 1 - at;
    const whose = action.by === by ? 'own' : 'partner';
    const cues = isRepeat(action, recent.slice(Math.max(0, at - 6), at))
      ? [...cuesOf(action), 'repeat' as const]
      : cuesOf(action);
    const moods = new Set(cues.flatMap((cue) => MOODS[cue] ?? []));
    for (const cue of cues) add(signs, `${whose}:${cue}`, FADE.cue ** age);
    const share = cues.includes('confusion') ? SHARE.confusion : SHARE.usual;
    for (const mood of moods) add(signs, `lately:${mood}`, share * FADE.mood ** age);
    for (const mood of moods) upset(signs, UPSETS[mood] ?? 1);
  }
}

/** Without this, a long stretch of smooth work would drown the first sign of trouble. */
function upset(signs: Signs, left: number): void {
  for (const sign of CALM) {
    const strength = signs.get(sign);
    if (strength) signs.set(sign, strength * left);
  }
}

function isRepeat(action: Action, before: readonly Action[]): boolean {
  if (action.type !== 'message' && action.type !== 'call') return false;
  const words = wordsOf(action);
  return (
    words.length >= SHORTEST_REPEAT &&
    before.some((one) => one.by === action.by && one.type === action.type && wordsOf(one) === words)
  );
}

function addTurns(signs: Signs, recent: readonly Action[], by: Part): void {
  const last = recent.at(-1);
  if (!last) return;
  const whose = last.by === by ? 'own' : 'partner';
  signs.set(`last:${whose}:${last.type}`, 1);
  const run = recent.length - 1 - recent.findLastIndex((one) => one.by !== last.by);
  if (run > 1) signs.set(`run:${whose}`, Math.min(1, (run - 1) / LONG_RUN));
  const own = recent.filter((one) => one.by === by);
  for (const { type } of own) add(signs, `habit:${type}`, 1 / own.length);
}

function addEarlierLabels(signs: Signs, recent: readonly MentalModel[]): void {
  for (const field of FIELDS) {
    const labels = recent.flatMap((one) => one[field] ?? []);
    if (labels.length > 0) signs.set(`was:${field}:${labels.at(-1)}`, 1);
    for (const label of labels) add(signs, `often:${field}:${label}`, 1 / labels.length);
  }
}

/** Such a sign shows only in the benchmark, which may give a person's earlier true labels. */
export function isEarlierLabel(sign: string): boolean {
  return sign.startsWith('was:') || sign.startsWith('often:');
}
