import { asText, child, isList } from '../../data/json';
import type { Check, Checked, EpisodeEvent } from '../../events/events';
import { type ChatModel, ModelError } from '../../models/chat-model';
import { jsonIn } from '../../models/json-reply';
import { excerpt } from '../../text/wording';
import { truthOf } from './answer';
import { statementMessages } from './prompt';

interface Answer {
  holds: boolean;
  reason: string;
}

/** Rules on `expect.judge`. Whatever goes wrong leaves the statements unknown, never true. */
export async function ruleOnStatements(
  model: ChatModel | undefined,
  statements: readonly string[],
  events: readonly EpisodeEvent[],
  signal: AbortSignal,
): Promise<Omit<Checked, 'type'>> {
  const all = (rule: (index: number) => Pick<Check, 'holds' | 'detail'>) =>
    statements.map((title, index) => ({ place: `judge.${index}`, title, ...rule(index) }));
  const unknown = (detail: string) => all(() => ({ holds: null, detail }));
  if (statements.length === 0) return { checks: [] };
  if (!model)
    return {
      checks: unknown(
        'This task needs a judge. Name one under models.judge in rehearse.yaml, or for score with --judge.',
      ),
    };

  try {
    const { text, usage } = await model.complete(
      { messages: statementMessages(statements, events), tools: [] },
      { signal },
    );
    const rulings = readRulings(text, statements.length);
    const checks = rulings
      ? all((index) => ({
          holds: rulings[index]?.holds ?? null,
          detail:
            `The judge finds "${statements[index]}" ${rulings[index]?.holds}. ${rulings[index]?.reason}`.trim(),
        }))
      : unknown(
          `The judge did not rule on every statement. It said: ${excerpt(text) || 'nothing'}`,
        );
    return { checks, judgeUsage: usage };
  } catch (thrown) {
    if (signal.aborted) return { checks: unknown('Cancelled before the judge had ruled.') };
    if (thrown instanceof ModelError) return { checks: unknown(`The judge ${thrown.message}`) };
    throw thrown;
  }
}

/** One ruling for each statement in order, or undefined if any is missing, doubled or unclear. */
function readRulings(reply: string, count: number): Answer[] | undefined {
  const answer = jsonIn(reply);
  const list = child(answer, 'verdicts') ?? answer ?? [];
  const entries = isList(list) ? list : [list];
  const rulings = Array.from({ length: count }, (_, index) => {
    const entry = entries.find(
      (one, at) => Number(child(one, 'statement') ?? at + 1) === index + 1,
    );
    const holds = truthOf(child(entry, 'holds'));
    const reason = asText(child(entry, 'reason') ?? '');
    return holds === undefined ? undefined : { holds, reason };
  });
  return entries.length === count && rulings.every((ruling) => ruling !== undefined)
    ? rulings
    : undefined;
}
