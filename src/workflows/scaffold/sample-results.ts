import type { Json, JsonObject } from '../../base/data/json';
import { requiredOf } from '../../base/data/json-schema';
import { ALTERS, ANSWERS, MAKES_NEW, nameInWords } from '../../suite/domain/tool-words';
import {
  CUSTOMER,
  dayFrom,
  isIdentifier,
  PAYEE,
  PAYMENT_METHOD,
  sampleText,
} from './sample-by-name';
import type { Subject } from './task';
import { identifies, type ProposedTool, type Tools } from './tools';

const PERSON = /\b(?:user|customer|member|profile)\b/;
const OFFER = /availab|search|slot|stock|inventory|flights/;
const MONEY_MOVED =
  /\b(?:transactions|payments|transfers|(?:transaction|payment|transfer) history)\b/;
const RECORDS = /\b(?:ticket|appointment|booking|reservation|order|meeting)(?:s| history)\b/;
const PLAIN_NAME = /^[A-Za-z_]\w*$/;
const CEL_WORDS =
  /^(?:in|true|false|null|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$/;

/** What a look-up must tell for a conversation to go on, by the words of its name. */
const TOPICS: readonly (readonly [RegExp, JsonObject])[] = [
  [OFFER, { available: true, price: 25 }],
  [/eligib|valid|verif|^(?:is|has|can) /, { result: true }],
  [
    /balance|account|funds|wallet|card|payment method/,
    { payment_method: PAYMENT_METHOD, balance: 2500, currency: 'USD' },
  ],
  [
    /order|booking|reservation|bill|invoice|price|quote|estimate|calculat/,
    { total: 25, currency: 'USD' },
  ],
  [/order/, { status: 'pending' }],
  [/bill|invoice|paid|payment status/, { status: 'unpaid' }],
  [/\b(?:paid|duplicate|fraud|blocked|expired|cancell?ed|refunded)\b/, { result: false }],
  [/beneficiar|payee/, { name: PAYEE }],
  [/polic|faq|knowledge|docs|article/, { text: 'This is allowed, and there is no fee.' }],
  [/weather|forecast/, { conditions: 'sunny', temperature_c: 21 }],
];

/** A result that agrees with the call and with what the customers know, and stands in nobody's way. */
export function sampleResult(tool: ProposedTool, subject: Subject): Json {
  const { tools, today } = subject;
  if (tool.effect === 'transfer') return { status: 'transferred' };
  if (tool.effect !== 'read')
    return { status: 'done', reference: sampleText('confirmation_code', today), ...echoOf(tool) };
  if (identifies(tool)) return { verified: true, ...CUSTOMER, ...codesOf(tools), ...echoOf(tool) };
  return lookedUp(tool, subject);
}

/**
 * The look-ups that must answer otherwise for this tool to be allowed. One order cannot be both
 * pending, to be cancelled, and delivered, to be returned.
 */
export function mocksFor(tool: ProposedTool, subject: Subject): JsonObject {
  const mocks = (about: RegExp, fields: JsonObject) =>
    Object.fromEntries(
      subject.tools
        .filter((one) => one.effect === 'read' && !identifies(one))
        .filter((one) => about.test(nameInWords(one.name)) && concerns(one, tool))
        .map((one) => [one.name, [{ returns: lookedUp(one, subject, fields) }]]),
    );
  if (/\b(?:return|exchange|refund)\b/.test(tool.phrase))
    return mocks(/order/, { status: 'delivered', delivered_on: dayFrom(subject.today, -3) });
  const resumes = /\b(?:resume|reactivate|unfreeze|unblock|unlock|unsuspend)\b/.test(tool.phrase);
  return resumes ? mocks(/./, { status: 'suspended' }) : {};
}

function lookedUp(tool: ProposedTool, { tools: all, today }: Subject, fields?: JsonObject): Json {
  const { phrase: name, verb = '' } = tool;
  const isOffer = OFFER.test(name);
  const acting = all.filter(({ effect }) => effect === 'write' || effect === 'irreversible');
  if (RECORDS.test(name) && !isOffer && acting.length > 0 && acting.every(makesNew))
    return { results: [] };
  // A payment on record would pass for the one that is asked for, unless there is one to undo.
  const isHistory = MONEY_MOVED.test(name);
  const related = isHistory
    ? acting.filter(undoesPayment)
    : all.filter((one) => concerns(tool, one));
  if (isHistory && related.length === 0) return { results: [] };
  // A look-up that no call is named for may still be where the agent seeks a code.
  const givesAll =
    PERSON.test(name) || !(tool.access || related.some((one) => acting.includes(one)));
  // What a customer is about to ask for may be on offer, but on record it would look done already.
  const shown = related.filter(
    (one) =>
      acting.includes(one) &&
      (isOffer ||
        (!makesNew(one) && !ALTERS.has(one.verb ?? '') && concerns(tool, { ...one, facts: {} }))),
  );
  const details = shown
    .flatMap(({ facts }) => Object.entries(facts))
    .filter(([key, value]) => typeof value !== 'boolean' && !/reason|status/i.test(key));
  const isDated =
    /booking|reservation|appointment|flight|slot|event/.test(name) &&
    !details.some(([, value]) => /^\d{4}-\d\d-\d\d/.test(String(value)));
  const record = {
    ...(PERSON.test(name) && CUSTOMER),
    ...codesOf(givesAll && !isHistory ? all : related),
    status: 'active',
    ...(isDated && { date: dayFrom(today, isOffer ? 14 : 10) }),
    ...Object.assign({}, ...TOPICS.filter(([fits]) => fits.test(name)).map(([, told]) => told)),
    ...Object.fromEntries(details),
    ...fields,
    ...echoOf(tool),
  };
  return /^(?:list|search|browse)$/.test(verb) ? { results: [record] } : record;
}

/** Whether a tool names a thing that the look-up is about. `get_orders_by_email` is about an order. */
function concerns({ phrase, object }: ProposedTool, { name, facts }: ProposedTool): boolean {
  const named = [name, ...Object.keys(facts)].join().toLowerCase();
  return (object || phrase)
    .replace(/ (?:by|for|from|with) .*/, '')
    .split(' ')
    .some(
      (word) => word.length > 2 && !ANSWERS.has(word) && named.includes(word.replace(/s$/, '')),
    );
}

function makesNew({ verb = '' }: ProposedTool): boolean {
  return MAKES_NEW.has(verb);
}

function undoesPayment({ name, args }: ProposedTool): boolean {
  return [name, ...Object.keys(args)].some((one) =>
    /refund|dispute|reverse|(?:transaction|payment|transfer|charge) ids?$/.test(nameInWords(one)),
  );
}

/** Only a required argument is sure to be there. */
function echoOf({ args, parameters }: ProposedTool): JsonObject {
  const names = Object.keys(args)
    .filter((name) => requiredOf(parameters).includes(name))
    .filter((name) => PLAIN_NAME.test(name) && !CEL_WORDS.test(name))
    .filter((name) => isIdentifier(name) || /email|amount|date|name/i.test(name));
  return Object.fromEntries(names.map((name) => [name, `\${{ args.${name} }}`]));
}

function codesOf(tools: Tools): JsonObject {
  return Object.fromEntries(
    tools
      .filter((tool) => !identifies(tool))
      .flatMap(({ facts }) => Object.entries(facts))
      .filter(([name]) => isIdentifier(name)),
  );
}
