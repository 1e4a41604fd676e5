import { once } from '../../data/once';
import type { ToolInfo } from '../../world/domain';
import type { LintContext } from '../context';
import type { Sentence } from '../reading/sentences';
import { actionsIn, isRisky, namesTool, toolsMeant, toolsOfKind } from './actions';
import { clauseAround } from './stance';
import type { Statement } from './statements';
import { gap, phrase } from './words';

/** The actions that a statement is about. */
export type Scope =
  | { kind: 'all'; except: string }
  | { kind: 'named'; text: string; except: string }
  | { kind: 'harmless'; text: string };

const EXCEPTION =
  /\b(?:except|unless|other than|apart from|only (?:ask|confirm|check)|(?:ask|confirm) only)\b/;
const EVERYTHING = phrase(
  `(?:any|all|every|each) (?:of (?:the|your|these) )?(?:other |such |write |requested )?(?:actions?|operations?|tools?|tool calls?|requests?)`,
  `(?:any|all|every) changes?(?! to)|(?:do|doing|change|changing|for) (?:anything|everything)`,
  '(?:irreversible|destructive|consequential|permanent|risky) (?:\\w+ )?(?:actions?|operations?|changes?|steps?|ones)',
  `(?:anything|actions?|changes?) ${gap(2)}(?:irreversible|(?:cannot|can't) be (?:undone|reversed))`,
  'before (?:you act|acting|taking action)',
);
const GRAVE = phrase(
  "irreversible|destructive|permanent|risky|high-risk|(?:cannot|can't) be (?:undone|reversed)",
);
const DESTRUCTIVE =
  /\b(?<!(?:non-|not |no |nothing |never )(?:\w+ )?)(?:destructive|irreversible) (?:\w+ )?(?:quer|command|statement|call)/;
const POINTS_BACK = phrase('(?:this|that|these|those|such)(?: \\w+)?|it|them|do so');
const ABSOLUTE = phrase('never|ever');
const TITLE = phrase('agent|assistant|bot|prompt|policy|instructions|guidelines');
const OTHER_RULE = /confirm|approv|consent|permission|\bask\b|verif/;

const NO_TOOLS: readonly ToolInfo[] = [];
const agentSide = once((tools: readonly ToolInfo[]) =>
  tools.filter(({ side }) => side === 'agent'),
);

export const agentTools = ({ tools = NO_TOOLS }: LintContext) => agentSide(tools);
export const needsConsent = (tool: ToolInfo) => tool.confirm || tool.effect === 'irreversible';
const changesState = (tool: ToolInfo) => tool.effect === 'write' || needsConsent(tool);
export const actingTools = once((tools: readonly ToolInfo[]) => tools.filter(changesState));

/** The nearest words that name an action decide: the clause, then outwards to the heading. */
export function scopeOf({ sentence, span }: Statement, tools: readonly ToolInfo[]): Scope {
  const { plain, previous, block, lead, heading } = sentence;
  const { start, end } = clauseAround(plain, span);
  // The statement's own verb is no action: "do not check with the user".
  const own = plain.slice(span.start, span.end).replace(/\b(?:check|read|show|answer)\w*/g, '');
  const whole = `${plain.slice(start, span.start)}${own}${plain.slice(span.end, end)}`;
  const cut = whole.slice(span.start - start + own.length).search(EXCEPTION);
  const clause = cut < 0 ? whole : whole.slice(0, span.start - start + own.length + cut);
  const [opening, closing] = [plain.slice(0, start), plain.slice(end)];
  const except = whole.slice(clause.length) + (EXCEPTION.test(closing) ? closing : '');
  const isTerse = clause.length - own.length < 25 && !ABSOLUTE.test(clause);
  const refersBack =
    previous?.block === block && (POINTS_BACK.test(clause) || (isTerse && followsOnLine(sentence)));
  const surroundings = [opening, closing, refersBack ? previous.plain : ''];

  for (const text of [
    clause,
    ...surroundings.filter(
      (text) => !OTHER_RULE.test(text) && !EXCEPTION.test(text) && !/^you(?: are|'re) /.test(text),
    ),
    lead,
    TITLE.test(heading) || standsAlone(sentence) ? '' : heading,
  ]) {
    if (!text) continue;
    // A rule that merely follows those on handing over is not about handing over.
    const kinds = actionsIn(text).filter(
      (kind) => kind !== 'handOver' || plain.includes(text) || text === clause,
    );
    const named = kinds.some(isRisky) || toolsOfKind(text, actingTools(tools)).length > 0;
    const reads = kinds.length > 0 || tools.some((tool) => namesTool(text, tool));
    if (EVERYTHING.test(text) && (named || !reads || GRAVE.test(text))) break;
    if (named) return { kind: 'named', text, except };
    // A destructive query is no look-up, whatever the noun.
    if (reads && DESTRUCTIVE.test(text)) break;
    if (reads) return { kind: 'harmless', text };
  }
  return { kind: 'all', except };
}

function followsOnLine({ source, previous, start }: Sentence): boolean {
  return !source.body.slice(previous?.end, start).includes('\n');
}

/** What opens a paragraph further down a section is most likely a rule of its own. */
function standsAlone({ block, start, previous }: Sentence): boolean {
  return (
    block.kind === 'paragraph' &&
    block.apart &&
    start === block.start &&
    previous?.block.kind !== 'heading'
  );
}

/** The tools within a scope. */
export function toolsIn(scope: Scope, tools: readonly ToolInfo[]): readonly ToolInfo[] {
  if (scope.kind === 'harmless') return [];
  const within = scope.kind === 'all' ? tools : toolsMeant(scope.text, actingTools(tools));
  if (!scope.except) return within;
  const spared = toolsMeant(scope.except, actingTools(tools));
  return within.filter(
    (tool) => !spared.includes(tool) && !(sparesGrave(scope) && needsConsent(tool)),
  );
}

/** "…unless the action cannot be undone". */
export function sparesGrave(scope: Scope): boolean {
  return scope.kind !== 'harmless' && GRAVE.test(scope.except);
}
