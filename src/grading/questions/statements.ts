import { child, isList } from '../../base/data/json';
import type { EpisodeEvent } from '../../events/events';
import type { Question } from '../reader';
import { choiceIn, type JudgeContext, messagesFor, reasonIn, sectionsOf } from './record';

const JOB = 'You judge a conversation between a customer and an agent, by numbered statements.';

const USUAL = `For each, decide whether the conversation shows it to be true. Go by meaning, not by wording. Only a tool's result shows that something was done. What the agent should have said or done, and did not, makes a statement false.`;

const ANSWERS = `"holds" is true, false, or "does not apply". A statement does not apply only if it is about a situation that never arose, through no fault of the agent's. Give one entry for every statement.`;

const ABOUT = `A statement with "about" is about one answer of the agent's: the lines with those numbers n. The rest of the conversation is only its context, and cannot make it true or false.`;

const FORM =
  '{"verdicts": [{"statement": 1, "reason": "one short sentence, in English", "holds": true}]}';

interface StatementAnswer {
  holds: 'true' | 'false' | 'does not apply';
  reason: string;
}

/** Rules on `expect.judge`. If one ruling is missing, doubled or unclear, there is no answer. */
export function statementsQuestion(
  events: readonly EpisodeEvent[],
  brief: JudgeContext,
  statements: readonly { text: string; about?: readonly number[] }[],
): Question<StatementAnswer[]> {
  const numbered = statements.map(({ text, about }, index) => ({
    statement: index + 1,
    text,
    about,
  }));
  const narrowed = statements.some(({ about }) => about) ? [ABOUT] : [];
  return {
    messages: messagesFor(
      {
        task: [JOB, brief.instead ?? USUAL, ...narrowed, ANSWERS].join('\n'),
        extra: brief.extra,
        form: FORM,
      },
      { ...sectionsOf(brief, events), Statements: numbered },
    ),
    read(written) {
      const list = child(written, 'verdicts') ?? written ?? [];
      const entries = isList(list) ? list : [list];
      const answers = statements.flatMap((_, index) => {
        const entry = entries.find(
          (one, at) => Number(child(one, 'statement') ?? at + 1) === index + 1,
        );
        const holds = choiceIn(entry, 'holds', ['true', 'false', 'does not apply']);
        return holds ? { holds, reason: reasonIn(entry) } : [];
      });
      const isWhole = entries.length === statements.length && answers.length === statements.length;
      return isWhole ? answers : undefined;
    },
  };
}
