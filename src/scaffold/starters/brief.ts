import { child, type Json, type JsonObject, leaves } from '../../data/json';
import { tokens } from '../../text/mentions';
import { excerpt, sentence } from '../../text/wording';
import { isIdentifier, nameInWords } from '../samples/by-name';
import { formsOf } from '../samples/by-schema';
import { readName } from '../tools/name';
import { identifies, type ProposedTool } from '../tools/propose';
import { kindOfVerb } from '../tools/vocabulary';

const MAKES_NEW =
  /^(?:book|reserve|schedule|send|create|add|place|make|submit|issue|buy|purchase|order|post|request|file|open|start|initiate|process)$/;
const PERSONAL =
  /^(?:(?:user|customer|account|member|patient|employee) (?:id|number|name|email)|email)$/;
const MOST_EXTRA_FACTS = 2;
const EXACT_FORMATS = ['date', 'email', 'uuid'];

/** What a customer who needs this tool wants, addressed to them. */
export function goalFor({ name, description }: ProposedTool): string {
  const { words, verb, object } = readName(name);
  if (!verb || !object || /^(?:to|for|and|or|in|by|from|up)\b/.test(object)) {
    const [opening] = description.trim().split(/(?<=\.)\s|\n/);
    return sentence(`You want this done: ${excerpt(opening || words.join(' '), 160)}`);
  }
  if (kindOfVerb(verb) === 'reading') return `You want the agent to look up the ${object}.`;
  return `You want to ${verb} ${MAKES_NEW.test(verb) ? indefinite(object) : `the ${object}`}.`;
}

function indefinite(noun: string): string {
  if (/s$|money|data/.test(noun)) return noun;
  return `${/^[aeio]/.test(noun) ? 'an' : 'a'} ${noun}`;
}

/** The values of this call, after those by which the customer is identified. */
export function factsFor(tool: ProposedTool | undefined, all: readonly ProposedTool[]): JsonObject {
  // A prompt may have the agent ask for these, though this call does without them.
  const personal = all
    .flatMap(({ args }) => Object.entries(args))
    .filter(([name]) => PERSONAL.test(nameInWords(name)));
  const own = { ...all.find(identifies)?.args, ...tool?.args };
  const extra = [...new Map(personal)].filter(([name]) => !Object.hasOwn(own, name));
  const facts = [...extra.slice(0, MOST_EXTRA_FACTS), ...Object.entries(own)];
  return Object.fromEntries(facts.filter(([, value]) => canBeSaid(value)));
}

/** The call that is expected. An agent words free text in its own way, so that is not compared. */
export function expectedCall({ name, args, parameters }: ProposedTool): Json {
  const [{ properties } = {}] = formsOf(parameters, parameters);
  const isExact = ([key, value]: [string, Json]) => {
    if (typeof value !== 'string' || !canBeSaid(value) || isIdentifier(key)) return true;
    const [form = {}] = formsOf(child(properties, key), parameters);
    const isFixed = form.enum ?? form.const ?? form.pattern;
    return (
      isFixed !== undefined || EXACT_FORMATS.includes(String(form.format)) || value.includes('@')
    );
  };
  const exact = Object.entries(args).filter(isExact);
  return exact.length > 0 ? { tool: name, args: Object.fromEntries(exact) } : name;
}

function canBeSaid(value: Json): boolean {
  const said = leaves(value);
  return said.length > 0 && said.every(([, leaf]) => tokens(String(leaf)).length > 0);
}
