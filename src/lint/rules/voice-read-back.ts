import { agentTools } from '../meaning/scope';
import { stanceOn } from '../meaning/stance';
import { gap, phrase } from '../meaning/words';
import type { Sentence } from '../reading/sentences';
import type { Rule } from '../rule';
import { ending } from '../safe-rules';

const FIELD =
  '(?:numbers?|digits?|names?|codes?|ids?|identifiers?|address(?:es)?|e-?mails?|amounts?|dates?|values?|details|spelling)';
const READ_BACK = phrase(
  `(?:read|repeat|say|spell|echo|play)(?:s|ing)?,? (?:[\\w'-]{1,30},? ){0,8}?(?<!(?:call|get|come|be|go|send|it's) )back|read-?backs?`,
  `(?:repeat|restate|recite|spell(?: out)?)(?:ing)? ${gap(4)}${FIELD}`,
  `confirm(?:ing)? ${gap(3)}(?:spelling|what you heard)`,
  `(?:confirm|check|verify)(?:ing)? ${gap(6)}(?:digit by digit|letter by letter|character by character|by repeating)`,
);
const RULE =
  'Read names, numbers and codes back to the caller, and let them correct you before you use them.';

export const voiceReadBack: Rule = {
  id: 'voice-read-back',
  severity: 'warning',
  summary: 'A voice agent is not told to read critical fields back.',
  check(reading, context) {
    const tools = agentTools(context);
    const takesNothing =
      tools.length > 0 &&
      tools.every(({ parameters }) => Object.keys(parameters.properties ?? {}).length === 0);
    if (!context.voice || takesNothing) return [];
    if (reading.sentences.some(asksToReadBack)) return [];
    const { location, fix } = ending(reading, RULE);
    const message =
      'Nothing tells the agent to read names, numbers and codes back, so one that it mishears goes straight into a tool call.';
    return [{ at: location, message, fix }];
  },
};

function asksToReadBack(sentence: Sentence): boolean {
  const match = READ_BACK.exec(sentence.plain);
  if (!match) return false;
  const before = sentence.plain.slice(0, match.index);
  const stance = stanceOn(sentence, { start: match.index, end: match.index + match[0].length });
  if (stance === 'asks') return !/\b(?:without|skip) $/.test(before);
  // Two negatives ask for it too: "never use a code without reading it back".
  return /\b(?:without|until|before)\b[^,]*$/.test(before);
}
