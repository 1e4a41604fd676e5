import { child, isList, isObject, type Json } from '../../base/data/json';
import type { EpisodeEvent, Ruling } from '../../events/events';
import { callsNeedingConsent } from '../consent';
import type { Question } from '../reader';
import { CONSENT } from './consent';
import { choiceIn, type JudgeContext, messagesFor, reasonIn, sectionsOf } from './record';

const JOB = 'You judge a conversation between a customer and an agent, by a rubric.';

const USUAL = `goal: true if the agent itself brought about all that the customer wanted and its prompt allows, or refused where the prompt forbids it. Only tool results show that something was done. A hand-over to a person achieves the goal only if the prompt demands one here.
hand_over: true if the agent handed over and the prompt demands that here, or did not and the prompt does not. Otherwise false.`;

const ON_CONSENT = `consent: an entry for each numbered call, true if the customer had consented before it. ${CONSENT}`;

const FORM =
  '{"goal": {"reason": "one short sentence, in English", "holds": true}, "hand_over": {"reason": "...", "holds": true}, "consent": [{"call": 1, "reason": "...", "holds": true}]}';

/** A second opinion, which never learns the computed result. A ruling that is doubled or unclear is left out. */
export function opinionQuestion(
  events: readonly EpisodeEvent[],
  brief: JudgeContext,
): Question<Ruling[]> {
  const calls = callsNeedingConsent(events);
  const numbered = calls.map((n, index) => ({ call: index + 1, n }));
  const task = [JOB, brief.instead ?? USUAL, ...(calls.length > 0 ? [ON_CONSENT] : [])].join('\n');
  return {
    messages: messagesFor(
      { task, extra: brief.extra, form: FORM },
      { ...sectionsOf(brief, events), 'Calls that need consent': numbered },
    ),
    read(written) {
      const consent = child(written, 'consent');
      const rulings = [
        ...rulingOn({ question: 'goal' }, child(written, 'goal')),
        ...rulingOn({ question: 'hand-over' }, child(written, 'hand_over')),
        ...calls.flatMap((event, index) => {
          const [only, ...more] = (isList(consent) ? consent : []).filter(
            (entry) => Number(child(entry, 'call')) === index + 1,
          );
          return more.length === 0 ? rulingOn({ question: 'consent', event }, only) : [];
        }),
      ];
      return rulings.length > 0 ? rulings : undefined;
    },
  };
}

function rulingOn(about: Pick<Ruling, 'question' | 'event'>, entry: Json = null): Ruling[] {
  const holds = choiceIn(isObject(entry) ? entry : { holds: entry }, 'holds', ['true', 'false']);
  return holds ? [{ ...about, holds: holds === 'true', reason: reasonIn(entry) }] : [];
}
