import { listOf } from '../../../base/text/wording';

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

/** `pulls` says how far each sign pushed towards the labels that were chosen. */
export function rationaleFrom(pulls: ReadonlyMap<string, number>): string {
  const reasons = [...pulls]
    .filter(([, pull]) => pull >= MIN_PULL)
    .sort(([, a], [, b]) => b - a)
    .flatMap(
      ([sign]) => PHRASES.get(sign) ?? (sign.startsWith('was:') ? 'I think as I did before' : []),
    );
  const text =
    listOf([...new Set(reasons)].slice(0, MAX_REASONS), 'and') || 'nothing suggests a problem';
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}
