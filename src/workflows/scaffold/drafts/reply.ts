import {
  asText,
  child,
  isList,
  isObject,
  type Json,
  type JsonObject,
} from '../../../base/data/json';
import { jsonIn } from '../../../models/json-reply';

/** A draft is data. What could run or reach further, such as `state` or `setup`, is not among these. */
const KEYS = {
  task: ['rule', 'id', 'description', 'identified', 'user', 'mocks', 'expect'],
  user: ['goal', 'knows', 'does_not_know', 'instructions', 'script'],
  expect: ['calls', 'never', 'says', 'never_says', 'transfer', 'judge'],
};
const MAX_DRAFT_LENGTH = 10_000;
const MAX_FACTS = 10;
const FACT_NAME = /^\p{L}[\p{L}\p{N}_ -]{0,60}$/u;
const FACT_VALUE = /^[^{}\p{Cc}]{1,200}$/u;

/** The drafts in a model's answer, or undefined if it holds no list of them. */
export function draftsIn(reply: string): JsonObject[] | undefined {
  const answer = jsonIn(reply);
  const list = child(answer, 'tasks') ?? (child(answer, 'expect') ? [answer ?? null] : answer);
  if (!isList(list)) return undefined;
  const drafts = list.filter(isObject);
  return drafts.length > 0 || list.length === 0 ? drafts : undefined;
}

/** What a draft may not hold, though the loader would take it from a person. */
export function oversteps(draft: JsonObject): string[] {
  const written = asText(draft);
  const strangers = (value: Json | undefined, known: readonly string[]) =>
    Object.keys(isObject(value) ? value : {})
      .filter((key) => !known.includes(key))
      .map((key) => `A draft cannot have the key "${key}".`);
  return [
    ...strangers(draft, KEYS.task),
    ...strangers(draft.user, KEYS.user),
    ...strangers(draft.expect, KEYS.expect),
    ...(written.includes('${{') ? ['A draft cannot hold a ${{ }} expression.'] : []),
    ...(written.length > MAX_DRAFT_LENGTH
      ? [`A draft has at most ${MAX_DRAFT_LENGTH} characters.`]
      : []),
  ];
}

/** What the model would have the starters' customers know: short, plain values under plain names. */
export function factsIn(reply: string): JsonObject {
  const knows = child(jsonIn(reply), 'knows');
  const facts = Object.entries(isObject(knows) ? knows : {}).filter(
    ([name, value]) =>
      FACT_NAME.test(name) && typeof value !== 'object' && FACT_VALUE.test(String(value)),
  );
  return Object.fromEntries(facts.slice(0, MAX_FACTS));
}
