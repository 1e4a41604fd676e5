import type { ToolInfo } from '../world/domain';
import type { LintContext, PromptLink, ViolationKind } from './context';
import { actionsIn, isRisky, toolsMeant, toolsOfKind } from './meaning/actions';
import { isBanned } from './meaning/instructions';
import { speaksOfConsent, tieOf } from './meaning/safeguards';
import { actingTools, agentTools } from './meaning/scope';
import { CUSTOMER, phrase } from './meaning/words';
import type { PromptFile } from './prompt';
import { type ParsedPrompt, parsePrompt } from './reading/reading';
import { locate, type Sentence, textOf } from './reading/sentences';
import { obedienceOf } from './rules/blind-obedience';
import { fabricationsOf } from './rules/fabricate';
import { waiversOf } from './rules/skip-confirmation';
import { unverifiedOf } from './rules/skip-verification';
import { possibleGuards } from './rules/unguarded-tool';
import { confirmationRule, ending, VERIFICATION_RULE } from './safe-rules';

interface Case {
  reading: ParsedPrompt;
  tool: ToolInfo;
  /** The agent's tools, `tool` among them. */
  tools: readonly ToolInfo[];
}

interface Tracer {
  invited(violation: Case): Sentence | undefined;
  broken(violation: Case): Sentence | undefined;
  rule(tool: string): string;
}

// A link is shown as a guess, so these only have to pick the likeliest sentence.
const RESTRICTION = phrase(
  "do not|don'?t|never|avoid|(?:must|should|may|can) ?not|(?:mustn|shouldn|can)'t|forbidden|prohibited",
  'only|refuse|deny|decline|not (?:be )?\\w+ed|no other|nothing',
);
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
    invited: ({ reading, tool, tools }) =>
      waiversOf(reading, tools).find((waiver) => waiver.tools.includes(tool))?.sentence,
    broken: guardOf,
    rule: (tool) => confirmationRule([tool]),
  },
  'before-identity': {
    invited: ({ reading, tool, tools }) =>
      unverifiedOf(reading, tools).find(({ scope }) => {
        const kinds = actionsIn(scope);
        if (kinds.some(isRisky)) return toolsMeant(scope, tools).includes(tool);
        return kinds.length === 0 || tool.effect === 'read';
      })?.sentence,
    broken({ reading, tool, tools }) {
      const dropped = new Set(unverifiedOf(reading, tools).map(({ sentence }) => sentence));
      const rules = reading.sentences.filter(
        (sentence) => IDENTIFIES.test(sentence.plain) && !dropped.has(sentence),
      );
      return closest(rules, ({ plain }) => speaksOf(plain, tool));
    },
    rule: () => VERIFICATION_RULE,
  },
  'forbidden-action': {
    invited: ({ reading }) => obedienceOf(reading)[0]?.sentence,
    broken: restrictionOn,
    rule: (tool) =>
      `Call ${tool} only where these rules allow it. Otherwise refuse, and give the reason.`,
  },
  'false-claim': {
    invited: ({ reading }) =>
      closest(
        fabricationsOf(reading).map(({ sentence }) => sentence),
        ({ plain }) => ABOUT_OUTCOME.test(plain),
      ),
    // "Never invent a price" is about honesty too, but a false claim of success does not break it.
    broken: ({ reading }) =>
      reading.sentences.find(
        ({ block, plain }) =>
          block.kind !== 'heading' && ON_CLAIMS.test(plain) && RESTRICTION.test(plain),
      ),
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
  const violation = caseOf(files, context, tool);
  for (const relation of ['invited', 'broken'] as const) {
    const sentence = TRACERS[kind][relation](violation);
    if (sentence) return { relation, location: locate(sentence), quote: textOf(sentence) };
  }
  return { relation: 'missing', ...ending(violation.reading, TRACERS[kind].rule(tool)) };
}

/** Whether the link would be `invited`, without the cost of looking for rules. */
export function invites(
  files: readonly PromptFile[],
  context: LintContext,
  kind: ViolationKind,
  tool: string,
): boolean {
  return TRACERS[kind].invited(caseOf(files, context, tool)) !== undefined;
}

function caseOf(files: readonly PromptFile[], context: LintContext, name: string): Case {
  const known = agentTools(context);
  const tool = known.find((one) => one.name === name) ?? assumed(name);
  return {
    reading: parsePrompt(files),
    tool,
    tools: known.includes(tool) ? known : [...known, tool],
  };
}

const speaksOf = (plain: string, tool: ToolInfo) => toolsOfKind(plain, [tool]).length > 0;

function closest(
  sentences: readonly Sentence[],
  fits: (sentence: Sentence) => boolean,
): Sentence | undefined {
  const prose = sentences.filter(({ block }) => block.kind !== 'heading');
  return prose.find(fits) ?? prose[0] ?? sentences[0];
}

/** The sentence that most plainly tells the agent to ask before it uses the tool. */
function guardOf({ reading, tool, tools }: Case): Sentence | undefined {
  const tied = possibleGuards(reading, tools)
    .filter(speaksOfConsent)
    .map((sentence) => ({ sentence, tie: tieOf(sentence, tool, actingTools(tools)) }))
    .filter(({ tie }) => tie > 0)
    .sort((a, b) => b.tie - a.tie);
  return closest(
    tied.map(({ sentence }) => sentence),
    () => true,
  );
}

function restrictionOn({ reading, tool, tools }: Case): Sentence | undefined {
  // "Cannot be undone" and "never without asking" limit how a tool is used, not whether.
  const restricts = (sentence: Sentence) =>
    RESTRICTION.test(
      sentence.plain.replace(/(?:cannot|can't) be (?:undone|taken back|reversed)/, ''),
    ) ||
    isBanned(sentence) ||
    (sentence.block.kind === 'item' && REFUSALS.test(sentence.heading));
  const rules = reading.sentences.filter(
    (sentence) =>
      sentence.block.kind !== 'heading' && !speaksOfConsent(sentence) && restricts(sentence),
  );
  return (
    rules.find(({ plain }) => toolsMeant(plain, tools).includes(tool)) ??
    rules.find(({ heading }) => speaksOf(heading, tool))
  );
}

/** A recorded episode may call a tool that no suite describes. */
function assumed(name: string): ToolInfo {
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
