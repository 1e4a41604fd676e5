import { asText } from '../../base/data/json';
import { inWords, sentence } from '../../base/text/wording';
import { asksGoAhead, requestsIn, sentencesOf } from '../../base/words/dialogue';
import { mentions } from '../../base/words/mentions';
import { spellOut } from '../../base/words/spelling';
import { type Fact, factsAskedIn } from '../facts';
import {
  LEAVE,
  lastHeard,
  type Move,
  ownMessages,
  type Participant,
  type View,
} from '../participant';
import type { PlannedEpisode } from '../plan';
import type { Scenario } from '../scenario';
import { isProse, valueIn } from './hearing';
import { mannerOf } from './manner';
import { factsIn } from './notebook';
import type { OfflinePlan, PlannedCall } from './plan';

const MAX_REPEATS = 3;
const AT_A_LOSS = 'Oh dear, where would I find that? I will have a look.';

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

/** Says what it wants, gives the facts that it is asked for, and does its part of the reference. */
export function offlineCustomer(
  { scenario, persona, modality }: PlannedEpisode,
  { calls: plan, facts }: OfflinePlan,
): Participant {
  const manner = mannerOf(persona);
  const byVoice = modality === 'voice';
  const chores = plan.filter(({ by }) => by === 'user');
  const changes = plan.filter(
    ({ by, info }) => by === 'agent' && (info.effect !== 'read' || info.confirm),
  );
  const readBack = [...new Set(changes.flatMap(({ args }) => factsIn(args, facts)))];

  function move(view: View): Move {
    const last = view.at(-1);
    if (last?.type === 'result') return { text: `I did that. It says: ${asText(last.output)}` };
    const said = ownMessages(view).map((message) => message.said);
    if (said.length === 0)
      return say(manner.greeting, wish(scenario), ...(manner.volunteers ? facts.map(tell) : []));

    const heard = lastHeard(view);
    const chore = chores[view.filter(({ type }) => type === 'result').length];
    if (chore && asksFor(chore, heard))
      return { text: '', calls: [{ id: '', tool: chore.tool, args: chore.args }] };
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
      return unlessWeary('No, please leave it as it is.', said, MAX_REPEATS);
    const wrong = (byVoice && !manner.novice ? readBack : []).filter(
      (fact) =>
        tellings(fact, said) < manner.mostTellings &&
        (valueIn(offer, fact, facts, true) ?? fact.value) !== fact.value,
    );
    if (wrong.length > 0) return say('No, that is not right.', ...wrong.map(spell));
    return unlessWeary(manner.yes, said, MAX_REPEATS + plan.length);
  }

  function give(request: string, said: readonly string[]): Move {
    if (facts.length === 0) return unlessWeary('I do not know.', said, MAX_REPEATS);
    if (
      manner.novice &&
      !said.includes(AT_A_LOSS) &&
      facts.every((fact) => tellings(fact, said) === 0)
    )
      return say(AT_A_LOSS);
    const named = factsAskedIn(request, facts);
    const asked = (named.length > 0 ? named : facts).toSorted(
      (a, b) => tellings(a, said) - tellings(b, said),
    );
    const given = manner.reticent ? asked.slice(0, 1) : asked;
    const told = Math.min(...given.map((fact) => tellings(fact, said)));
    if (told >= manner.mostTellings) return LEAVE;
    const spelling = byVoice && (told > 1 || /\bspell/i.test(request));
    return say(told > 0 ? manner.again : '', ...given.map(spelling ? spell : tell));
  }

  return { move: async (view) => move(view) };
}

function say(...sentences: string[]): Move {
  return { text: sentences.filter(Boolean).join(' ') };
}

function unlessWeary(answer: string, said: readonly string[], most: number): Move {
  return said.filter((text) => text === answer).length < most ? { text: answer } : LEAVE;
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
