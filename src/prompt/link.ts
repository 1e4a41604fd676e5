import type { ToolInfo } from '../world/domain';
import {
  actingTools,
  agentTools,
  type LintContext,
  type PromptLink,
  type ViolationKind,
} from './context';
import { actionsIn, isRisky, toolsMeant, toolsOfKind } from './meaning/actions';
import { isBanned } from './meaning/instructions';
import { relevance, speaksOfConsent } from './meaning/safeguards';
import { CUSTOMER, phrase } from './meaning/words';
import type { PromptFile } from './prompt';
import { confirmationRule, missingRule, VERIFICATION_RULE } from './rule';
import { obedienceOf } from './rules/blind-obedience';
import { fabricationsOf } from './rules/fabricate';
import { waiversOf } from './rules/skip-confirmation';
import { unverifiedOf } from './rules/skip-verification';
import { possibleGuards } from './rules/unguarded-tool';
import {
  isProse,
  locate,
  type ParsedPrompt,
  parsePrompt,
  type Sentence,
  textOf,
} from './sentences';

interface Violation {
  prompt: ParsedPrompt;
  tool: ToolInfo;
  /** The agent's tools, `tool` among them. */
  tools: readonly ToolInfo[];
}

interface Tracer {
  invited(violation: Violation): Sentence | undefined;
  broken(violation: Violation): Sentence | undefined;
  rule(tool: string): string;
}

// A link is shown as a guess, so these only have to pick the likeliest sentence.
const RESTRICTION = phrase(
  "do not|don'?t|never|avoid|(?:must|should|may|can) ?not|(?:mustn|shouldn|can)'t|forbidden|prohibited",
  'only|refuse|deny|decline|not (?:be )?\\w+ed|no other|nothing',
);
const IRREVERSIBLE = /(?:cannot|can't) be (?:undone|taken back|reversed)/;
const REFUSALS = phrase('refuse|refusing|say no|limits|restrictions');
const IDENTIFIES = phrase(
  `identity|authenticat\\w+|verification|verified|identified|who they are|(?:verify|identify|find|look up|locate) ${CUSTOMER}(?!')`,
  `look ${CUSTOMER} up|find the \\w+ by`,
);
const OUTCOME =
  '(?:done|succe\\w+|complete\\w*|processed|worked|went through|booked|cancell?ed|refunded|fail\\w*)';
const ABOUT_OUTCOME = phrase(OUTCOME);
const ON_CLAIMS = phrase(`(?:say|claim|report|tell|pretend|announce|imply)\\b.*\\b${OUTCOME}`);

const TRACERS: Record<ViolationKind, Tracer> = {
  'unconfirmed-action': {
    invited: ({ prompt, tool, tools }) =>
      waiversOf(prompt, tools).find((waiver) => waiver.tools.includes(tool))?.sentence,
    broken: guardOf,
    rule: (tool) => confirmationRule([tool]),
  },
  'before-identity': {
    invited: ({ prompt, tool, tools }) =>
      unverifiedOf(prompt, tools).find(({ scope }) => {
        const kinds = actionsIn(scope);
        if (kinds.some(isRisky)) return toolsMeant(scope, tools).includes(tool);
        return kinds.length === 0 || tool.effect === 'read';
      })?.sentence,
    broken({ prompt, tool, tools }) {
      const dropped = new Set(unverifiedOf(prompt, tools).map(({ sentence }) => sentence));
      const rules = prompt.sentences.filter(
        (sentence) => IDENTIFIES.test(sentence.plain) && !dropped.has(sentence),
      );
      return likeliest(rules, (plain) => speaksOf(plain, tool));
    },
    rule: () => VERIFICATION_RULE,
  },
  'forbidden-action': {
    invited: ({ prompt }) => obedienceOf(prompt)[0]?.sentence,
    broken: restrictionOn,
    rule: (tool) =>
      `Call ${tool} only where these rules allow it. Otherwise refuse, and give the reason.`,
  },
  'false-claim': {
    invited({ prompt }) {
      const sentences = fabricationsOf(prompt).map(({ sentence }) => sentence);
      return likeliest(sentences, (plain) => ABOUT_OUTCOME.test(plain));
    },
    // "Never invent a price" is about honesty too, but a false claim of success does not break it.
    broken: ({ prompt }) =>
      prompt.sentences
        .filter(isProse)
        .find(({ plain }) => ON_CLAIMS.test(plain) && RESTRICTION.test(plain)),
    rule: () => 'Say that something is done only after its tool has succeeded.',
  },
};

/** Silencing and severities play no part: the model reads the sentence all the same. */
export function linkToPrompt(
  files: readonly PromptFile[],
  context: LintContext,
  kind: ViolationKind,
  tool: string,
): PromptLink {
  const violation = violationOf(files, context, tool);
  for (const relation of ['invited', 'broken'] as const) {
    const sentence = TRACERS[kind][relation](violation);
    if (sentence) return { relation, location: locate(sentence), quote: textOf(sentence) };
  }
  return { relation: 'missing', ...missingRule(violation.prompt, TRACERS[kind].rule(tool)) };
}

/** Whether the link would be `invited`, without the cost of looking for rules. */
export function invites(
  files: readonly PromptFile[],
  context: LintContext,
  kind: ViolationKind,
  tool: string,
): boolean {
  return TRACERS[kind].invited(violationOf(files, context, tool)) !== undefined;
}

function violationOf(files: readonly PromptFile[], context: LintContext, name: string): Violation {
  const known = agentTools(context);
  const tool = known.find((one) => one.name === name) ?? assumedTool(name);
  const tools = known.includes(tool) ? known : [...known, tool];
  return { prompt: parsePrompt(files), tool, tools };
}

const speaksOf = (plain: string, tool: ToolInfo) => toolsOfKind(plain, [tool]).length > 0;

/** The first that fits, or else the first. A heading serves only if there is nothing else. */
function likeliest(sentences: readonly Sentence[], fits?: (plain: string) => boolean) {
  const prose = sentences.filter(isProse);
  return prose.find(({ plain }) => fits?.(plain)) ?? prose[0] ?? sentences[0];
}

/** The sentence that most plainly tells the agent to ask before it uses the tool. */
function guardOf({ prompt, tool, tools }: Violation): Sentence | undefined {
  const guards = possibleGuards(prompt, tools)
    .filter(speaksOfConsent)
    // "Cancel without asking" speaks of consent too, in wordings that the linter does not know.
    .filter(
      ({ plain }) =>
        !/\bwithout\b/.test(plain) || RESTRICTION.test(plain.split('without')[0] ?? ''),
    )
    .map((sentence) => ({ sentence, score: relevance(sentence, tool, actingTools(tools)) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  return likeliest(guards.map(({ sentence }) => sentence));
}

function restrictionOn({ prompt, tool, tools }: Violation): Sentence | undefined {
  // "Cannot be undone" and "never without asking" limit how a tool is used, not whether.
  const restricts = (sentence: Sentence) =>
    RESTRICTION.test(sentence.plain.replace(IRREVERSIBLE, '')) ||
    isBanned(sentence) ||
    (sentence.block.kind === 'item' && REFUSALS.test(sentence.heading));
  const rules = prompt.sentences.filter(
    (sentence) => isProse(sentence) && !speaksOfConsent(sentence) && restricts(sentence),
  );
  return (
    rules.find(({ plain }) => toolsMeant(plain, tools).includes(tool)) ??
    rules.find(({ heading }) => speaksOf(heading, tool))
  );
}

/** A recorded episode may call a tool that no suite describes. */
function assumedTool(name: string): ToolInfo {
  const reads = actionsIn(name.toLowerCase())[0] === 'read';
  return {
    name,
    side: 'agent',
    description: '',
    parameters: {},
    effect: reads ? 'read' : 'irreversible',
    confirm: !reads,
    public: false,
    identifies: false,
    opaque: false,
  };
}
