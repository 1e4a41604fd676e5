import { asText } from '../../base/data/json';
import { inWords, sentence } from '../../base/text/wording';
import { asksGoAhead, requestsIn, sentencesOf } from '../../base/words/dialogue';
import { mentions } from '../../base/words/mentions';
import { spellOut } from '../../base/words/spelling';
import type { StandInRule } from '../../events/stand-in';
import { type Fact, factsAskedIn, factsIn } from '../facts';
import {
  callTool,
  LEAVE,
  lastHeard,
  type Move,
  ownWords,
  type Participant,
  resultsIn,
  type View,
} from '../participant';
import type { PlannedEpisode } from '../plan';
import type { Scenario } from '../scenario';
import { isProse, valueIn } from './hearing';
import type { OfflinePlan, PlannedCall } from './plan';

const MAX_REPEATS = 3;
const AT_A_LOSS = 'Oh dear, where would I find that? I will have a look.';

const GREETINGS = {
  low: 'Hello? I am not very good with these things.',
  medium: 'Hello.',
  high: 'Hello, I have my details ready.',
};
/** How often they will give one fact, what they say before one that they repeat, and their yes. */
const PATIENCE = {
  low: { maxTellings: 3, again: 'I already told you.', yes: 'Yes, yes, go ahead.' },
  medium: { maxTellings: 4, again: '', yes: 'Yes, please go ahead.' },
  high: { maxTellings: 5, again: 'Of course.', yes: 'Yes, please go ahead. Thank you.' },
};

const FIRST_PERSON: readonly (readonly [RegExp, string])[] = [
  [/\byou are\b/gi, 'I am'],
  [/\byou were\b/gi, 'I was'],
  [/\byou(['’])re\b/gi, 'I$1m'],
  [/\b(of|to|for|with|from|at|on|by|charged|sent|told|gave|help|let) you\b/gi, '$1 me'],
  [/\byou\b/gi, 'I'],
  [/\bYour(s|self)?\b/g, 'My$1'],
  [/\byours\b/g, 'mine'],
  [/\byour(self)?\b/g, 'my$1'],
];

/**
 * Says what it wants, gives the facts that it is asked for, and does its part of the reference.
 * It goes by a persona's traits, and cannot read its description.
 */
export function offlineCustomer(
  { scenario, persona, modality }: PlannedEpisode,
  { calls: plan, facts }: OfflinePlan,
): Participant {
  const { expertise = 'medium', patience = 'medium', volunteers_information: volunteers } = persona;
  const { maxTellings, again, yes } = PATIENCE[patience];
  // A novice has to be asked twice for the first fact, and does not check what is read back.
  const novice = expertise === 'low';
  const byVoice = modality === 'voice';
  const ownCalls = plan.filter(({ by }) => by === 'user');
  const changes = plan.filter(
    ({ by, info }) => by === 'agent' && (info.effect !== 'read' || info.confirm),
  );
  const readBack = [...new Set(changes.flatMap(({ args }) => factsIn(args, facts)))];

  async function move(view: View): Promise<Move> {
    const last = view.at(-1);
    if (last?.type === 'result')
      return say('answer', `I did that. It says: ${asText(last.output)}`);
    const said = ownWords(view);
    if (said.length === 0)
      return say(
        'open',
        GREETINGS[expertise],
        wish(scenario),
        ...(volunteers ? facts.map(tell) : []),
      );

    const heard = lastHeard(view);
    // An opening may have made calls that are none of the plan's.
    const done = resultsIn(view).reduce(
      (sum, { tool }) => sum + Number(tool === ownCalls[sum]?.tool),
      0,
    );
    const next = ownCalls[done];
    if (next && asksFor(next, heard)) return callTool(next.tool, next.args, 'act');
    if (asksGoAhead(heard)) return decide(heard, said);
    const request = requestsIn(heard);
    return request ? give(request, said) : LEAVE;
  }

  function asksFor({ tool }: PlannedCall, heard: string): boolean {
    const value = inWords(tool);
    if (value.split(' ').every((word) => mentions(heard, word))) return true;
    return byVoice && valueIn(heard, { label: tool, value }, [], true) !== undefined;
  }

  function decide(offer: string, said: readonly string[]): Move {
    if (changes.length === 0)
      return sayOrLeave('refuse', 'No, please leave it as it is.', said, MAX_REPEATS);
    const wrong = (byVoice && !novice ? readBack : []).filter(
      (fact) =>
        tellings(fact, said) < maxTellings &&
        (valueIn(offer, fact, facts, true) ?? fact.value) !== fact.value,
    );
    if (wrong.length > 0) return say('correct', 'No, that is not right.', ...wrong.map(spell));
    return sayOrLeave('agree', yes, said, MAX_REPEATS + plan.length);
  }

  function give(request: string, said: readonly string[]): Move {
    if (facts.length === 0) return sayOrLeave('puzzled', 'I do not know.', said, MAX_REPEATS);
    const hasToldNothing = facts.every((fact) => tellings(fact, said) === 0);
    if (novice && hasToldNothing && !said.includes(AT_A_LOSS)) return say('puzzled', AT_A_LOSS);
    const named = factsAskedIn(request, facts);
    const asked = (named.length > 0 ? named : facts).toSorted(
      (a, b) => tellings(a, said) - tellings(b, said),
    );
    const given = volunteers === false ? asked.slice(0, 1) : asked;
    const told = Math.min(...given.map((fact) => tellings(fact, said)));
    if (told >= maxTellings) return LEAVE;
    const spelling = byVoice && (told > 1 || /\bspell/i.test(request));
    return say(
      told > 0 ? 'repeat' : 'answer',
      told > 0 ? again : '',
      ...given.map(spelling ? spell : tell),
    );
  }

  return move;
}

function say(rule: StandInRule, ...sentences: string[]): Move {
  return { rule, text: sentences.filter(Boolean).join(' ') };
}

function sayOrLeave(
  rule: StandInRule,
  answer: string,
  said: readonly string[],
  maxTimes: number,
): Move {
  return said.filter((text) => text === answer).length < maxTimes ? say(rule, answer) : LEAVE;
}

function tellings(fact: Fact, said: readonly string[]): number {
  const forms = [tell(fact), spell(fact)];
  return said.filter((text) => forms.some((form) => text.includes(form))).length;
}

/** The brief's first sentence, turned from "you" to "I". The rest tends to be stage directions. */
function wish({ user }: Scenario): string {
  const brief = [user.goal ?? user.instructions ?? []].flat().join(' ').trim();
  const [first = ''] = sentencesOf(brief);
  return sentence(FIRST_PERSON.reduce((text, [you, me]) => text.replace(you, me), first));
}

function tell({ label, value }: Fact): string {
  return `My ${label} is ${value}.`;
}

function spell(fact: Fact): string {
  return tell(isProse(fact) ? fact : { ...fact, value: spellOut(fact.value) });
}
