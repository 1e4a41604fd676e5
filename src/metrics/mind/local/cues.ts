import { memoize } from '../../../base/data/memoize';
import { wordErrors } from '../../../base/words/spoken';
import type { Action } from '../../../events/predictor';

/** People who type in a hurry leave out apostrophes and question marks, so none of these needs one. */
const WORDINGS = {
  question:
    /\?|\b(?:left or right|right or left|up or down|above or below)\b|^(?:(?:ok|okay|so|and|wait|but|sorry)\W+)*(?:wh?at|whats|where|wheres|which|how|why|who|(?:do|did|can|could|should|would|have|are|r) (?:you|u|i|we)|(?:is|does|was) (?:it|that|this|there|the)|am i)\b/,
  check:
    /\b(?:like (?:this|that|so)|is (?:that|this|it) (?:right|correct|ok|okay|good)|(?:you|u) mean|to (?:confirm|be sure|clarify)|(?:please|you) confirm|make sure|makes? sense|shall i|so i|so (?:its|just))\b|\b(?:right|correct|good|ok|okay) ?\?/,
  confusion:
    /\b(?:confus\w*|huh|lost me|(?:im|am) lost|unclear|idk|no idea|wdym|what do (?:you|u) mean|(?:dont|do not|didnt|cant|cannot|couldnt|could not|unable to) (?:\w+ )?(?:see|have|understand|get|know|find|follow|catch|locate)|theres no|there is no|there isnt|say that again|repeat)\b|\?\?|^wh?at\W*$/,
  repair:
    /^(?:no+|nope|nah|not)\b(?! (?:problem|worries|thanks|thank|thats (?:all|it|everything)))|\b(?:wait|hold on|sorry|apolog\w*|oops|whoops|my bad|i meant?|i said|actually|wrong|mistake|incorrect|messed|not (?:quite|right|that|there)|too (?:far|much|high|low|long|close)|erase|undo|redo|go back|start (?:over|again)|nvm|never ?mind)\b|^\*\w|\w\*$/,
  acknowledgement:
    /^(?:o+k+\w*|k+|y|ye[sap]+h?|ya|yah|yup|sure|alright|all right|cool|nice|good|great|perfect|exactly|correct|awesome|gotcha)\b|\b(?:got it|thanks|thank you|thats (?:right|it|correct)|looks (?:good|great|right)|sounds good|understood)\b/,
  hedge:
    /\b(?:maybe|i think|i guess|i believe|probably|perhaps|not sure|kinda|kind of|sort of|roughly|might|hm+|um+|uh+)\b/,
  direction:
    /\b(?:left|(?:go|turn|the|to|then|move|and) right|up|upwards?|down|downwards?|(?:north|south)\w*|east|west|above|below|under|around|straight|diagonal\w*|towards?|until|curve|draw|continue)\b/,
  comparison:
    /\b(?:(?:do|can) (?:you|u) (?:see|have)|i (?:only |also )?(?:see|have)|(?:my|your|ur) map|landmarks?|where are (?:you|u))\b/,
  readiness:
    /^(?:(?:ok|okay|and)\W+)*(?:done|next|then|ready|finished)\W*$|\b(?:now what|then what|what now|whats next|what next|where (?:to|next|now)|go on|im (?:there|done|ready)|let me know|lmk|tell me when)\b/,
} as const;

export type Cue = keyof typeof WORDINGS | 'work' | 'undoing' | 'error' | 'mishearing';

/** A message opens with its reaction and closes with its request, so the middle of a long one can go unread. */
const EDGE = 200;

/** The words of a message in lower case, without apostrophes. */
export const wordsOf = memoize(({ content }: Action): string =>
  edgesOf(content).toLowerCase().replace(/['’]/g, '').replace(/\s+/g, ' ').trim(),
);

/** What one action shows, taken alone. */
export const cuesOf = memoize((action: Action): readonly Cue[] => {
  if (action.error !== undefined) return ['error'];
  if (action.type === 'draw' || action.type === 'call') return ['work'];
  if (action.type !== 'message') return ['undoing'];
  const words = wordsOf(action);
  const cues = Object.entries(WORDINGS).flatMap(([cue, wording]) =>
    wording.test(words) ? [cue as Cue] : [],
  );
  return wasMisheard(action) ? [...cues, 'mishearing'] : cues;
});

function edgesOf(text: string): string {
  return text.length > 2 * EDGE ? `${text.slice(0, EDGE)} ${text.slice(-EDGE)}` : text;
}

/** A transcript that differs only in case or punctuation was heard well. */
function wasMisheard({ content, heard }: Action): boolean {
  return heard !== undefined && wordErrors(edgesOf(content), edgesOf(heard)).errors > 0;
}
