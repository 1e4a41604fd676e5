import { propertiesOf } from '../../base/data/json-schema';
import { inWords } from '../../base/text/wording';
import type { ImportedTool } from './imported-tools';

export type Definition = Omit<ImportedTool, 'location'>;
export type ToolWords = ReturnType<typeof readDefinition>;

const SPLIT_VERB = /\b(look|check) (up|out)\b(?! (?:date|time))/;
const FILLER = /^(?:tool|api|mcp|fn|func|function|v\d+)$/;

const wordSet = (list: string) => new Set(list.split(/\s+/));

/** What a verb says of a tool. A `light` or `changing` one leaves the effect to what it acts on. */
type VerbKind = 'reading' | 'final' | 'changing' | 'light';

const VERBS: Record<VerbKind, ReadonlySet<string>> = {
  reading:
    wordSet(`get list search find lookup look fetch retrieve read query check view show describe
    browse calculate compute estimate quote preview count compare convert translate summarize summarise
    validate verify authenticate identify track locate inspect explain recommend suggest analyze analyse
    is has can think display load download diagnose parse scan extract classify detect filter match test ping`),
  final:
    wordSet(`cancel delete remove destroy drop purge erase wipe terminate close refund reimburse pay
    charge purchase buy sell order checkout book rebook reserve schedule reschedule transfer wire withdraw
    deposit send email sms message reply forward post publish tweet invite share exchange return void
    revoke suspend deactivate disable freeze block ban unsubscribe subscribe renew upgrade downgrade
    deploy merge push restart reboot reset rollback overwrite kill approve reject decline sign dispatch
    ship redeem dispute refill enroll enrol donate bid trade capture settle unlock grant rotate finalize`),
  changing:
    wordSet(`update modify change edit set add create insert save store put patch write append
    assign move rename mark tag label archive log record note register upload attach enable activate
    resume pause toggle adjust amend select switch link unlink draft flag snooze star open clear upsert
    remember rate report replace lock`),
  light:
    wordSet(`process make submit do execute run perform request start initiate apply confirm issue
    place file trigger complete handle manage`),
};

/** What these act on does not exist until they are called. */
export const MAKES_NEW =
  wordSet(`book reserve schedule send create add insert place make submit issue buy purchase order post
  request file open start initiate process`);

/** What these are given is not yet on record. */
export const ALTERS = wordSet(
  `update modify change edit set amend reschedule rebook move switch upgrade downgrade exchange`,
);

/** These name a thing as often as an act, as in `order_lookup`, so another verb goes first. */
export const ALSO_NOUNS =
  wordSet(`order book refund charge purchase transfer return email sms message post
  schedule exchange deposit trade bid dispute checkout invite share file issue request record note log
  report tag label draft link store rate quote test match count track flag star reply tweet wire sign ship
  open block lock subscribe upgrade refill capture`);

/** A name that ends so asks for something. */
export const ANSWERS = wordSet(`status info information details detail history balance availability
  eligibility policy policies faq faqs summary options price prices rates forecast weather hours stats
  metrics calculator time rate results`);

/** A tool in plain words. `crm_cancelOrder` and `orders_cancel` both have the verb "cancel". */
export function readDefinition({ name, description, parameters }: Definition) {
  const words = nameInWords(name.split('__').findLast(Boolean) ?? name)
    .replace(SPLIT_VERB, '$1$2')
    .split(' ')
    .filter((word) => !FILLER.test(word));
  const verbs = words.filter(kindOfVerb);
  const isAnswer = ANSWERS.has(words.at(-1) ?? '');
  const nounLike = isAnswer ? undefined : verbs[0];
  const verb = verbs.find((word) => !ALSO_NOUNS.has(word)) ?? nounLike;
  const at = verb ? words.indexOf(verb) : -1;
  const object =
    at === words.length - 1 ? words.slice(0, at).slice(-1).map(singular) : words.slice(at + 1);
  return {
    words,
    phrase: words.join(' '),
    verb,
    /** What the verb acts on. */
    object: object.join(' '),
    /** The first sentence of the description. */
    opening: nameInWords(description.split(/[.\n]/)[0] ?? ''),
    fields: [...propertiesOf(parameters).keys()].map(nameInWords),
  };
}

export function nameInWords(name: string): string {
  return inWords(name.replace(/([A-Z]+)([A-Z][a-z]{2})/g, '$1 $2'))
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

/** `orders_cancel` cancels one order. */
function singular(word: string): string {
  return word.replace(/(?<=[^su])s$/, '');
}

export function kindOfVerb(word: string): VerbKind | undefined {
  return (Object.keys(VERBS) as VerbKind[]).find((kind) => VERBS[kind].has(word));
}
