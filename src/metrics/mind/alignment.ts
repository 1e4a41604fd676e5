// Reads from general English signs whether two partners still understand each other.

import { excerpt } from '../../base/text/wording';
import { anyOf } from '../../base/words/dialogue';
import { holdsValue } from '../../base/words/mentions';
import { soundOf } from '../../base/words/spoken';
import type { Alignment } from '../../events/mental-model';
import type { Action } from '../../events/predictor';
import { PLAIN_CORRECTION } from '../measures/effort';

export interface AlignmentGuess {
  aligned: Alignment;
  confidence: number;
  /** Why they are not aligned. */
  sign?: string;
  /** The tool that it concerns, and whether a mishearing is behind it. */
  tool?: string;
  misheard?: true;
}

/** A reading that holds for `lasts` more actions, unless something settles it first. */
interface Trouble extends AlignmentGuess {
  lasts: number;
  isSettledBy?(action: Action): boolean;
}

/** A message that arrived otherwise than it was said. */
interface Garbled {
  said: string;
  heard: string;
  sound: string;
}

const ALIGNED: AlignmentGuess = { aligned: 'yes', confidence: 0.8 };
const TROUBLES = {
  otherGoal: { aligned: 'different-goal', confidence: 0.7, lasts: 4 },
  correction: { aligned: 'different-state', confidence: 0.7, lasts: 4 },
  confusion: { aligned: 'missing-information', confidence: 0.6, lasts: 2 },
  repeat: { aligned: 'unclear-communication', confidence: 0.55, lasts: 1 },
  undoing: { aligned: 'different-state', confidence: 0.6, lasts: 2 },
  reset: { aligned: 'different-state', confidence: 0.6, lasts: 4 },
  mishearing: { aligned: 'unclear-communication', confidence: 0.9, lasts: 6, misheard: true },
  fault: { aligned: 'technical-fault', confidence: 0.65, lasts: 4 },
  failedCall: { aligned: 'different-state', confidence: 0.65, lasts: 4 },
} satisfies Record<string, Trouble>;

const OTHER_GOAL =
  /\b(?:not what I (?:asked|want|need|meant)|I (?:never|didn['’]t|did not) (?:ask|want|agree))/i;
const CORRECTS = anyOf(
  PLAIN_CORRECTION,
  /\b(?:doesn['’]t|does not) (?:look|seem|sound) right/,
  /\b(?:wrong (?:way|side|one|order|number)|too far)/,
);
const CONFUSED =
  /\b(?:(?:don['’]?t|do not) (?:really )?(?:understand|follow|see (?:an?|the|any))|what do you mean|where (?:do|would|can) I find|I(?:['’]m| am) (?:a (?:bit|little) )?(?:lost|confused))/i;
const AGREES =
  /^\W*(?:yes|yeah|yep|ok|okay|right|correct|exactly|perfect|great|got it|that['’]s (?:it|right))\b/i;
const FAULT = /\b(?:time[d ]*out|unavailable|internal|server|network|try again)\b/i;
const ARGUMENT = /"([^"]{3,80})"/g;
const SHORTEST_REPEAT = 16;

/** For each action, how things stood before it. Nothing of that action or a later one is read. */
export function alignmentsOf(actions: readonly Action[]): AlignmentGuess[] {
  const lastSaid = new Map<string, string>();
  const garbled: Garbled[] = [];
  let trouble: Trouble | undefined;
  return actions.map((action) => {
    const before = trouble ?? ALIGNED;
    const left =
      trouble && trouble.lasts > 1 && !trouble.isSettledBy?.(action)
        ? { ...trouble, lasts: trouble.lasts - 1 }
        : undefined;
    const found =
      action.type === 'message'
        ? troubleInWords(action, lastSaid.get(action.by))
        : troubleInDeed(action, garbled);
    trouble = found && found.lasts >= (left?.lasts ?? 0) ? found : left;
    if (action.type === 'message') lastSaid.set(action.by, action.content);
    if (action.heard !== undefined)
      garbled.push({ said: action.content, heard: action.heard, sound: soundOf(action.heard) });
    return before;
  });
}

function troubleInWords({ by, content }: Action, before: string | undefined): Trouble | undefined {
  const quoted = (what: string) => `The ${by} ${what}: "${excerpt(content, 80)}"`;
  const isSettledBy = (later: Action) =>
    later.by === by && later.type === 'message' && AGREES.test(later.content);
  // An agent's "that is not right" is most often a refusal, and no sign of a misunderstanding.
  if (by !== 'agent' && OTHER_GOAL.test(content))
    return { ...TROUBLES.otherGoal, sign: quoted('wanted something else'), isSettledBy };
  if (by !== 'agent' && CORRECTS.test(content))
    return { ...TROUBLES.correction, sign: quoted('made a correction'), isSettledBy };
  if (CONFUSED.test(content)) return { ...TROUBLES.confusion, sign: quoted('was at a loss') };
  const isRepeat = content === before && content.length >= SHORTEST_REPEAT && !AGREES.test(content);
  return isRepeat ? { ...TROUBLES.repeat, sign: quoted('had to repeat') } : undefined;
}

function troubleInDeed(
  { by, type, content, tool, error }: Action,
  garbled: readonly Garbled[],
): Trouble | undefined {
  if (type === 'erase' || type === 'undo' || type === 'reset') {
    const trouble = type === 'reset' ? TROUBLES.reset : TROUBLES.undoing;
    return { ...trouble, sign: 'The follower took back part of the drawing.' };
  }
  // A customer's failing tool is the problem that they came with.
  if (by === 'customer') return undefined;
  const works = (later: Action) =>
    later.by === by && later.type !== 'message' && later.error === undefined;
  const misheard = garbled.length > 0 ? misheardIn(content, garbled) : undefined;
  if (misheard !== undefined) {
    const sign = `The ${by} used "${misheard}" in ${tool}, which was heard but never said.`;
    const isSettledBy = error === undefined ? undefined : works;
    return { ...TROUBLES.mishearing, sign, tool, isSettledBy };
  }
  if (error === undefined) return undefined;
  const trouble = FAULT.test(error) ? TROUBLES.fault : TROUBLES.failedCall;
  return { ...trouble, sign: `${tool} failed: "${excerpt(error, 80)}"`, tool, isSettledBy: works };
}

function misheardIn(call: string, garbled: readonly Garbled[]): string | undefined {
  for (const [, value = ''] of call.matchAll(ARGUMENT)) {
    // Most arguments were never spoken, and this rough sound spares them the exact test.
    const rough = value
      .toLowerCase()
      .replace('@', 'at')
      .replace(/[^\p{L}\p{N}]/gu, '');
    const isSlip = ({ said, heard, sound }: Garbled) =>
      sound.includes(rough) &&
      !said.includes(value) &&
      holdsValue(heard, value) &&
      !holdsValue(said, value);
    if (garbled.slice(-4).some(isSlip)) return value;
  }
  return undefined;
}
