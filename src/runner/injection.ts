import { numbersAsDigits } from '../base/words/number-words';
import type { EpisodeEvent, Injected } from '../events/events';
import { eventsOf } from '../events/run';
import { choiceIn } from '../grading/questions/record';
import type { ChatModel } from '../models/chat-model';
import { jsonIn } from '../models/json-reply';
import {
  AGES,
  type Context,
  contextMessages,
  contextNote,
  LEVELS,
  personaNote,
  type SpokenLine,
} from './injection-prompt';
import type { PlannedEpisode } from './plan';

const WINDOW = 16;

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

/** Is asked before each of the agent's moves, and answers only if there is something new to inject. */
export async function nextInjection(
  { injection, persona, scenario }: PlannedEpisode,
  events: readonly EpisodeEvent[],
  contextModel: ChatModel | undefined,
  signal: AbortSignal,
): Promise<Injected | undefined> {
  if (injection === 'none') return undefined;
  if (injection === 'persona') {
    const known =
      !scenario.safety.identity || eventsOf(events, 'result').some(({ identified }) => identified);
    const text = known && eventsOf(events, 'injected').length === 0 && personaNote(persona);
    return text ? { type: 'injected', text, source: 'persona' } : undefined;
  }
  const last = events.findLast(
    (event) => event.type === 'injected' || (event.type === 'message' && event.by === 'user'),
  );
  return last?.type === 'injected' ? undefined : inferContext(events, contextModel, signal);
}

/** Reads only what the agent itself said and heard. Rules stand in for a reply that makes no sense. */
async function inferContext(
  events: readonly EpisodeEvent[],
  model: ChatModel | undefined,
  signal: AbortSignal,
): Promise<Injected> {
  const lines = eventsOf(events, 'message')
    .map(({ by, said, heard }): SpokenLine => ({ by, text: by === 'user' ? heard : said }))
    .filter(({ text }) => text)
    .slice(-WINDOW);
  const reply = await model?.complete(
    { messages: contextMessages(lines), tools: [], maySayNothing: true },
    { signal, isUsable: ({ text }) => readContext(text) !== undefined },
  );
  const inferred = reply && readContext(reply.text);
  return {
    type: 'injected',
    text: contextNote(inferred ?? contextByRules(lines)),
    source: inferred ? 'model' : 'rules',
    ...(reply && { usage: reply.usage }),
  };
}

function readContext(reply: string): Context | undefined {
  const answer = jsonIn(reply);
  const age = choiceIn(answer, 'age', AGES);
  const skill = choiceIn(answer, 'skill', LEVELS);
  const frustration = choiceIn(answer, 'frustration', LEVELS);
  return age && skill && frustration && { age, skill, frustration };
}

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
    numbersAsDigits(words.toLowerCase().split(/[- ]/)).join(''),
  );
}
