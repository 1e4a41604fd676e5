// These rules were fitted to the labelled tools in test/workflows/scaffold, so those are no measure
// of how well they guess.

import type { JsonObject } from '../../base/data/json';
import type { Effect, Side, ToolInfo } from '../../world/domain';
import { ALSO_NOUNS, ANSWERS, type Definition, kindOfVerb, readDefinition } from './tool-words';

export interface EffectGuess {
  effect: Effect;
  /** A clause, such as `"cancel" is hard to undo`. */
  reason: string;
  /** The signs were weak, and the stricter effect was chosen. */
  unsure: boolean;
}

const STRICTNESS = ['read', 'write', 'irreversible'];
const PERSON =
  '(?:human|person|agents?|operator|representative|specialist|supervisor|manager|staff|support|team|department|nurse)';
const HANDS_OVER = new RegExp(
  String.raw`\b(?:escalat\w+|hand ?(?:off|over)|(?:transfer|forward|route) (?:the )?(?:call|chat|conversation)|(?:warm|cold) transfer)\b|\b(?:transfer|connect|route|speak|talk|request|contact|call)\w* (?:(?:\w+ ){0,3}(?:to|with) (?:\w+ ){0,3})?(?:live )?${PERSON}\b`,
);
const FOR_GOOD =
  /\b(?:can(?:not|'t| not) be (?:undone|reversed|recovered)|irreversibl[ey]|permanently|overwrit\w+|non-refundable|(?:charges|bills|debits) (?:the|a|their)|will be charged)/i;
const ONLY_READS = /\b(?:read-only|no side effects|does not (?:change|modify|book|charge|send))\b/i;
const MONEY = /\b(?:amount|payment method|card number|iban)\b/;

/** Money, or a promise to somebody. */
const WEIGHTY =
  /\b(?:pay(?:ment|out)?|refund|charge|order|booking|reservation|appointment|purchase|transfer|transaction|subscription|plan|flight|invoice|credit|loan|claim|return|exchange|cancellation|withdrawal|trade|shipment|password|prescription|certificate|sql|command|shell|script)s?\b/;

/** Things that can be put back as they were. */
const SLIGHT =
  /\b(?:cart|basket|wishlist|draft|label|tag|note|preference|favou?rite|bookmark|filter|memory|reminder|ticket|feedback|otp|verification code)s?\b/;

const sure = (effect: Effect, reason: string) => ({ effect, reason, unsure: false });
const strict = (reason: string): EffectGuess => ({ effect: 'irreversible', reason, unsure: true });

/** A tool that only a log tells of. */
export function loggedTool(
  tool: Pick<ToolInfo, 'name' | 'description' | 'parameters'>,
  side: Side,
  effect = guessEffect({ ...tool, parameters: tool.parameters as JsonObject }).effect,
): ToolInfo {
  return { ...tool, side, effect, confirm: false, public: false, identifies: false, opaque: true };
}

/** A write that is taken for a read goes unchecked, so of two signs the stricter counts. */
export function guessEffect(tool: Definition): EffectGuess {
  const { description, effect } = tool;
  if (effect) return sure(effect, 'its annotations say so');
  const { words, phrase, verb, object, opening, fields } = readDefinition(tool);
  const takesMoney = fields.some((field) => MONEY.test(field));
  const named = verb ? byVerbs(words, verb, object) : undefined;
  const described = byDescription(opening);

  if (named?.effect !== 'read' && !takesMoney) {
    if (HANDS_OVER.test(phrase) && mayHandOver(verb))
      return sure('transfer', 'its name speaks of a hand-over');
    if (HANDS_OVER.test(opening) && (!named || named.unsure || verb === 'transfer'))
      return sure('transfer', 'its description speaks of a hand-over');
  }
  if (named?.effect === 'read') {
    const acts = described && described.effect !== 'read' && !described.unsure;
    return acts
      ? { ...described, reason: `${described.reason}, despite its name`, unsure: true }
      : named;
  }
  const [warning] = FOR_GOOD.exec(description) ?? [];
  if (warning) return sure('irreversible', `its description says "${warning}"`);
  if (ONLY_READS.test(description) && (!named || named.unsure))
    return sure('read', 'its description says that it changes nothing');

  const last = words.at(-1) ?? '';
  const asks = ANSWERS.has(last) ? sure('read', `"${last}" names an answer`) : undefined;
  const guess = named && described ? weigh(named, described, verb) : (named ?? described ?? asks);
  if (guess?.effect === 'write' && takesMoney)
    return strict('it changes something and takes money');
  return guess ?? strict('neither its name nor its description tells what it does');
}

/** `delete_escalation_policy` speaks of a hand-over, but makes none. */
function mayHandOver(verb: string | undefined): boolean {
  if (!verb || ALSO_NOUNS.has(verb)) return true;
  return kindOfVerb(verb) === 'light' || verb === 'forward' || verb === 'create';
}

/** The name decides, unless its verb says nothing or the description is graver. */
function weigh(named: EffectGuess, described: EffectGuess, verb = ''): EffectGuess {
  if (described.unsure) return named;
  if (described.effect === 'write' && named.unsure && kindOfVerb(verb) === 'light')
    return described;
  return described.effect === 'irreversible' && named.effect === 'write'
    ? strict(`${described.reason}, despite its name`)
    : named;
}

/** `find_or_create_contact` is as weighty as its weightier half. */
function byVerbs(words: readonly string[], verb: string, object: string): EffectGuess | undefined {
  if (/\bcheck in\b/.test(words.join(' '))) return strict('a check-in may be hard to undo');
  const joined = words.filter((_, at) => /^(?:and|or|then)$/.test(words[at - 1] ?? ''));
  return [verb, ...joined]
    .flatMap((one) => byVerb(one, object) ?? [])
    .toSorted((a, b) => STRICTNESS.indexOf(b.effect) - STRICTNESS.indexOf(a.effect))[0];
}

function byVerb(verb: string, object: string): EffectGuess | undefined {
  const kind = kindOfVerb(verb);
  if (!kind) return undefined;
  if (kind === 'reading') return sure('read', `"${verb}" only looks`);
  const [slight] = SLIGHT.exec(object) ?? [];
  const [weighty] = WEIGHTY.exec(object) ?? [];
  // Taking an item out of a basket is slight, and so is sending a code. Sending a draft is not.
  const isMild = /^(?:remove|close)$/.test(verb) || /otp|code/.test(slight ?? '');
  if (slight && (isMild || kind !== 'final'))
    return sure('write', `"${slight}" is easy to put right`);
  if (kind === 'final') return sure('irreversible', `"${verb}" is hard to undo`);
  if (weighty && (kind === 'light' || verb === 'create'))
    return sure('irreversible', `"${weighty}" is hard to undo`);
  if (weighty) return strict(`a change to "${weighty}" may be hard to undo`);
  return kind === 'light'
    ? strict(`"${verb}" could do anything`)
    : sure('write', `"${verb}" changes something that can be changed back`);
}

function byDescription(opening: string): EffectGuess | undefined {
  const [first = '', ...rest] = opening
    .replace(/^(?:(?:use|call) )?(?:this )?(?:tool |function )?(?:used )?(?:to |will )?/, '')
    .split(' ');
  const because = `its description starts with "${first}"`;
  // "Returns the balance" is how a read is described, and "Return an item" is not.
  if (/^(?:returns|provides|gives|tells|answers?|current|whether)$/.test(first))
    return sure('read', because);
  const verb = [
    first,
    first.replace(/s$/, ''),
    first.replace(/es$/, ''),
    first.replace(/ies$/, 'y'),
  ].find(kindOfVerb);
  const guess = verb ? byVerb(verb, rest.slice(0, 4).join(' ')) : undefined;
  // "Order details by id" orders nothing.
  const mayBeNoun = ALSO_NOUNS.has(first) && !/^(?:an?|the)$/.test(rest[0] ?? '');
  const unsure = guess?.unsure || mayBeNoun || verb === 'return';
  return guess && { ...guess, reason: because, unsure };
}
