import { withDigits } from '../../base/words/number-words';
import type { Context } from './notes';
import type { SpokenLine } from './prompt';

const STATED_AGE =
  /\b(?:I am|I'm) (\d\d)(?= years| now|[,.!]| and\b|$)|\b(?:I am|I'm) an? (\d\d)[- ]year/im;
const AGE_IN_WORDS =
  /\b(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:[- ](?:one|two|three|four|five|six|seven|eight|nine))?|(?:eigh|nine)teen)\b/gi;
const OLDER =
  /\b(?:grand(?:son|daughter|child|kid)|retire[dm]|pension|at my age|my late (?:wife|husband))/i;
const YOUNG =
  /\b(?:my (?:dorm|homework|professor|lecture)|I(?:'m| am) a student|at (?:school|college|uni)\b)/i;
const NOVICE =
  /\b(?:not (?:very |much |too )?good (?:with|at)|(?:don't|do not) (?:really )?(?:understand|know (?:how|what|where))|not sure (?:how|what|where)|where (?:do|would|can) I find|what does that mean|confus\w+|thingy\b|new to (?:this|all))/i;
const EXPERT =
  /\b(?:I(?:'ve| have) already (?:tried|checked|re\w+ed)|details (?:ready|to hand)|reboot\w*|firmware|APN|VPN|cache|error code|SKU|variant)\b/i;
const FRUSTRATED =
  /\b(?:(?:already|just) (?:told|said|gave)|as I said|how many times|ridiculous|frustrat\w+|annoy\w+|fed up|waste of|unacceptable|useless|(?<!(?:no|not in a|not in any) )hurry|taking (?:too|so) long|come on|ugh)\b|!!|\?!/i;

/** English cues in the customer's words. With no cue, it does not guess. */
export function contextByRules(lines: readonly SpokenLine[]): Context {
  const said = lines.filter(({ by }) => by === 'user').map(({ text }) => text.replaceAll('’', "'"));
  const times = (cue: RegExp) => said.filter((text) => cue.test(text)).length;
  return {
    age: ageOf(said.join('\n')),
    skill: skillOf(times(NOVICE), times(EXPERT)),
    frustration: (['low', 'medium'] as const)[times(FRUSTRATED)] ?? 'high',
  };
}

function skillOf(noviceCues: number, expertCues: number): Context['skill'] {
  if (noviceCues === expertCues) return noviceCues > 0 ? 'medium' : 'unknown';
  return noviceCues > expertCues ? 'low' : 'high';
}

function ageOf(text: string): Context['age'] {
  const [, years, adjective] = STATED_AGE.exec(withAgeInFigures(text)) ?? [];
  const stated = Number(years ?? adjective);
  if (stated >= 60) return 'older';
  if (stated) return stated < 30 ? 'young' : 'middle-aged';
  if (OLDER.test(text)) return 'older';
  return YOUNG.test(text) ? 'young' : 'unknown';
}

/** A recogniser may write "seventy two". */
function withAgeInFigures(text: string): string {
  return text.replace(AGE_IN_WORDS, (words) =>
    withDigits(words.toLowerCase().split(/[- ]/)).join(''),
  );
}
