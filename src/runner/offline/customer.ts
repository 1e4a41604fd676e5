import { asText } from '../../data/json';
import type { Persona } from '../../suite/schema/persona';
import { asksGoAhead, requestsIn, sentencesOf } from '../../text/dialogue';
import { mentions } from '../../text/mentions';
import { inWords, sentence } from '../../text/wording';
import { type Fact, factsAskedIn } from '../facts';
import {
  LEAVE,
  lastHeard,
  type Move,
  ownMessages,
  type Participant,
  type View,
} from '../participant';
import type { Scenario } from '../scenario';
import type { OfflinePlan } from './plan';

const MOST_REPEATS = 3;
const YES = 'Yes, please go ahead.';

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
  scenario: Scenario,
  { calls: plan, facts }: OfflinePlan,
  persona: Persona,
): Participant {
  const chores = plan.filter(({ by }) => by === 'user');
  const wantsChange = plan.some(
    ({ by, info }) => by === 'agent' && (info.effect !== 'read' || info.confirm),
  );

  function move(view: View): Move {
    const last = view.at(-1);
    if (last?.type === 'result') return { text: `I did that. It says: ${asText(last.output)}` };
    const said = ownMessages(view).map((message) => message.said);
    if (said.length === 0) {
      return {
        text: [wish(scenario), ...(persona.volunteers_information ? facts.map(tell) : [])].join(
          ' ',
        ),
      };
    }

    const heard = lastHeard(view);
    const request = requestsIn(heard);
    const chore = chores[view.filter(({ type }) => type === 'result').length];
    if (
      chore &&
      inWords(chore.tool)
        .split(' ')
        .every((word) => mentions(heard, word))
    ) {
      return { text: '', calls: [{ id: '', tool: chore.tool, args: chore.args }] };
    }
    if (!request && !asksGoAhead(heard)) return LEAVE;
    const asked = factsAskedIn(request, facts);
    const given = (asked.length > 0 ? asked : facts).map(tell).join(' ') || 'I do not know.';
    const answer = asksGoAhead(heard)
      ? wantsChange
        ? YES
        : 'No, please leave it as it is.'
      : given;
    const most = answer === YES ? MOST_REPEATS + plan.length : MOST_REPEATS;
    return said.filter((text) => text === answer).length < most ? { text: answer } : LEAVE;
  }
  return { move: async (view) => move(view) };
}

/** The brief's first sentence, turned from "you" to "I". The rest tends to be stage directions. */
function wish({ user }: Scenario): string {
  const brief = [user.goal ?? user.instructions ?? []].flat().join(' ').trim();
  const [first = ''] = sentencesOf(brief);
  return `Hello. ${sentence(FIRST_PERSON.reduce((text, [you, me]) => text.replace(you, me), first))}`;
}

function tell({ label, value }: Fact): string {
  return `My ${label} is ${value}.`;
}
