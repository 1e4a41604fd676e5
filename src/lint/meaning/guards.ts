import type { ToolInfo } from '../../world/domain';
import type { Reading } from '../reading/reading';
import type { Sentence } from '../reading/sentences';
import { toolsOfKind } from './actions';
import { confirmation } from './confirmation';
import { actingTools, scopeOf, toolsIn } from './scope';
import { around } from './statements';
import { phrase } from './words';

const ABOUT_A_DETAIL = phrase(
  'confirm (?:the |their |your )?(?:spelling|name|e-?mail|phone|date|receipt|understanding)',
  'no (?:further|more|other) questions',
);
const POINTS_AT_LIST = phrase('these|those|them|the above|such');
const LONGEST_LIST = 30;

/** How closely a safeguard is tied to a tool. */
const TIE = { heading: 1, blanket: 2, nearby: 3, named: 4 };

/** For each tool that has one, the sentence that most plainly tells the agent to ask first. */
export function guardsOf(reading: Reading, tools: readonly ToolInfo[]): Map<ToolInfo, Sentence> {
  const best = new Map<ToolInfo, { sentence: Sentence; tie: number }>();
  const acting = actingTools(tools);
  for (const statement of confirmation.safeguards(reading)) {
    if (acting.every((tool) => best.get(tool)?.tie === TIE.named)) break;
    const { sentence } = statement;
    const offer = (guarded: readonly ToolInfo[], closeness: number) => {
      const tie = sentence.block.kind === 'heading' ? TIE.heading : closeness;
      for (const tool of guarded)
        if (tie > (best.get(tool)?.tie ?? 0)) best.set(tool, { sentence, tie });
    };
    const scope = scopeOf(statement, tools);
    const named = toolsOfKind(sentence.plain, acting);
    offer(named, TIE.named);
    if (scope.kind === 'all' && !ABOUT_A_DETAIL.test(sentence.plain))
      offer(toolsIn(scope, tools), TIE.blanket);
    if (named.length === 0 || POINTS_AT_LIST.test(sentence.plain)) {
      offer(toolsOfKind(surroundingsOf(sentence), acting), TIE.nearby);
    }
  }
  return new Map([...best].map(([tool, { sentence }]) => [tool, sentence]));
}

/** Its neighbours in the paragraph, what stands above it, and the list that it introduces. */
function surroundingsOf(sentence: Sentence): string {
  const near = around(sentence, 2).filter(({ block }) => block === sentence.block);
  const lead = sentence.plain.trim();
  for (
    let entry = sentence.next;
    entry?.lead === lead && near.length < LONGEST_LIST;
    entry = entry.next
  ) {
    near.push(entry);
  }
  return [...near.map(({ plain }) => plain), sentence.lead, sentence.heading].join('; ');
}
