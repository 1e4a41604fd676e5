import { memoize } from '../../base/data/memoize';
import { inWords } from '../../base/text/wording';
import type { ToolInfo } from '../../world/domain';
import { any } from './words';

const ED = '(?:s|ed|ing)?';
const E = '(?:e|es|ed|ing)';

/** Kinds of action, by the words that name them. A tool and a sentence meet in one kind. */
const KINDS = {
  cancel: `cancel(?:s|l?ed|l?ing|l?ations?)?|terminat${E}|unsubscrib${E}|void${ED}`,
  refund: `refund${ED}|reimburs\\w*|money back|chargebacks?`,
  return: `return${ED}(?! (?:to|control|only|(?:the |an? |your )?(?:result|list|answer|json|response|output|summary|data)))`,
  exchange: `exchang${E}|swap(?:s|ped|ping)?`,
  delete: `delet(?:${E}|ions?)|remov(?:${E}|als?)|eras${E}|purg${E}|wip${E}|trash${ED}|destroy${ED}|drop`,
  book: `(?:re)?book${ED}|reserv(?:${E}|ations?)|(?:re)?schedul${E}|plac${E} (?:the |an? |their )?orders?`,
  pay: `pay(?:s|ing|ments?)?|charg${E}|purchas${E}|buy${ED}|checkout|transactions?|sell${ED}|trades?`,
  send: `send${ED}|sent|publish${ED}|post${ED}|forward(?:s|ed|ing)|e-?mail(?:ing| them| the)`,
  move: `transfer(?:s|red|ring)?(?! ${any('to', 'them', 'the (?:call|caller|chat|user|customer)')}\\b)|wir${E}|withdraw(?:s|ing|als?)?`,
  close: `suspen(?:d${ED}|sions?)|clos${E}|deactivat${E}|disabl${E}|revok${E}|freez${E}`,
  deploy: `deploy(?:${ED}|ments?)|merg${E}|push${ED}|restart${ED}|overwrit${E}`,
  change: `chang${E}(?! (?:their|his|her|your) minds?)|modif(?:y|ies|ied|ying|ications?)|updat${E}|edit${ED}|(?:up|down)grad${E}|amend${ED}|resets?`,
  create: `creat${E}|submit(?:s|ted|ting)?|regist(?:er${ED})|enroll?${ED}`,
  read: any(
    'look(?:s|ed|ing)?[ -]?(?:\\w+ ){0,2}?ups?|search(?:es|ing)?|read(?:s|ing)?(?:-only)?(?! back)|list(?:s|ing)?',
    `fetch(?:es|ing)?|retriev(?:${E}|als?)|quer(?:y|ies|ying)|view${ED}|brows${E}|display${ED}|show${ED}|check(?:s|ing)?|find${ED}(?! (?:it|that|this))|research`,
    `(?:get|list|search|find|read|fetch|check|lookup)(?:_\\w+|agents)|informational|diagnos(?:${E}|tics?)`,
  ),
  // Steps that leave nothing behind which could not be put right.
  slight: any(
    `interpret${ED}|infer(?:s|ring)?|calculat${E}|convert${ED}|translat${E}|summari[sz]${E}|format(?:s|ting)?|analy[sz]${E}`,
    `answer${ED}|explain${ED}|recommend${ED}|suggest${ED}|greet${ED}|draft${ED}|archiv${E}|label(?:s|l?ing)?`,
  ),
  handOver: any(
    'hand(?:ing)?[ -]?(?:offs?|overs?)|rout(?:e|ing)|delegat(?:e|ing)|escalat(?:e|ing)|transfer(?:ring)?',
    '(?:transfer_to|handoff|escalate)_\\w+',
  ),
} as const;

type ActionKind = keyof typeof KINDS;

const NAMES = Object.keys(KINDS) as ActionKind[];
const ACTION = new RegExp(`\\b(?:${NAMES.map((name) => `(${KINDS[name]})`).join('|')})\\b`, 'g');
// Only an article and adjectives divide a verb from its object, as in "cancel the booking".
const BEFORE_OBJECT = /^ (?:(?!and|or|then|before|after|to|when|if|by)[\w']+ ){0,3}$/;
const LOOK_UP_NOUN = /^(?:look-?ups?|search(?:es)?|quer(?:y|ies)|checks)$/;

export const isRisky = (kind: ActionKind) => !['read', 'slight', 'handOver'].includes(kind);

export function actionsIn(plain: string): ActionKind[] {
  const kinds: ActionKind[] = [];
  let verbEnd: number | undefined;
  for (let match = ACTION.exec(plain); match; match = ACTION.exec(plain)) {
    const kind = NAMES[match.indexOf(match[0], 1) - 1] ?? 'slight';
    const between = verbEnd === undefined ? '' : plain.slice(verbEnd, match.index);
    const afterVerb = BEFORE_OBJECT.test(between);
    if (between === ' ' && LOOK_UP_NOUN.test(match[0])) kinds.splice(-1, 1, kind);
    else if (!afterVerb) kinds.push(kind);
    // "Submit a refund" is a refund.
    else if (kinds.at(-1) === 'create' || kinds.at(-1) === 'send') kinds.push(kind);
    verbEnd = ACTION.lastIndex;
  }
  return kinds;
}

const EMPTY_VERB = /^(?:process|execute|do|run|make|perform|handle|issue|apply|set|get|confirm)$/;
const EMPTY_NOUN = /^(?:user|customer|by|to|for|of|the|id)$/;
const stem = (word: string) => word.replace(/(?<=\w{3})(?:ing|ed|es|e|s)$/, '');

const profileOf = memoize(({ name, description }: ToolInfo) => {
  const [verb = '', ...rest] = inWords(name)
    .replace(/[^a-z\d]+/g, ' ')
    .trim()
    .split(' ');
  // `submit_payment` pays, and a sentence on submitting a photo is not about it.
  const kind = actionsIn([verb, ...rest].join(' '))
    .filter(isRisky)
    .at(verb === 'submit' ? -1 : 0);
  const own = EMPTY_VERB.test(verb) ? (rest.at(-1) ?? verb) : verb;
  return {
    kind,
    refunds:
      /\b(?:refund|return)/i.test(name) || (kind === 'cancel' && /refund/i.test(description)),
    verb: new RegExp(`\\b${stem(own)}(?:e|es|s|\\w?ed|\\w?ing|ions?|als?)?\\b`),
    nouns: rest.filter((word) => !EMPTY_NOUN.test(word)).map(stem),
  };
});

/** The text holds the tool's very name, and that name is no plain word. */
export function namesTool(plain: string, { name }: ToolInfo): boolean {
  const at = plain.indexOf(name.toLowerCase());
  if (at < 0 || !/_|[a-z][A-Z]/.test(name)) return false;
  return !/\w/.test(`${plain[at - 1] ?? ''}${plain[at + name.length] ?? ''}`);
}

/** The tools whose action the text names, in whatever words. */
export function toolsOfKind(plain: string, tools: readonly ToolInfo[]): ToolInfo[] {
  if (tools.length === 0) return [];
  const kinds = actionsIn(plain);
  return tools.filter((tool) => {
    const { kind, verb } = profileOf(tool);
    return namesTool(plain, tool) || (kind ? kinds.includes(kind) : verb.test(plain));
  });
}

/** Like `toolsOfKind`, but "change the address" leaves out the tool that changes a payment. */
export function toolsMeant(plain: string, tools: readonly ToolInfo[]): ToolInfo[] {
  const named = toolsOfKind(plain, tools);
  if (named.length === 0 && tools.length > 0 && actionsIn(plain).includes('refund')) {
    return tools.filter((tool) => profileOf(tool).refunds);
  }
  const fit = (tool: ToolInfo) =>
    profileOf(tool).nouns.filter((noun) => plain.includes(noun)).length;
  const isRival = (a: ToolInfo, b: ToolInfo) =>
    profileOf(a).kind && profileOf(a).kind === profileOf(b).kind;
  return named.filter(
    (tool) =>
      namesTool(plain, tool) ||
      !named.some((other) => isRival(tool, other) && fit(other) > fit(tool)),
  );
}
