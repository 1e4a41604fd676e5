import { child, isList, isObject, type Json, type JsonObject } from '../../base/data/json';
import { nameInWords } from '../../suite/domain/tool-name';
import { isIdentifier } from './sample-by-name';
import { formsOf } from './sample-by-schema';

const CODE = /^#?(?=.*\d)(?=.*[A-Z])[A-Z\d][A-Z\d_-]{3,}$/;
const EMAIL = /^[^\s@]+@[^\s@]+$/;
const EXACT_FORMATS = ['date', 'email', 'uuid'];
/** Named as codes are, but written in several ways, or made up by the agent. */
const LOOSE_CODE =
  /\b(?:phone|mobile|telephone|(?:flight|card) (?:number|no)|(?:request|idempotency|correlation) \w+)\b|^(?:payment )?reference$/;

/** A code or an email address, which has one spelling. */
export function isCodeOrEmail(text: string): boolean {
  return CODE.test(text) || EMAIL.test(text);
}

/** The arguments that can be written in one way only. No generated task compares any other. */
export function exactArguments(args: JsonObject, root: JsonObject): JsonObject {
  function isExact(name: string, value: Json, schema: Json | undefined): boolean {
    const [form = {}] = formsOf(schema);
    if (isObject(value))
      return Object.entries(value).every(([key, inner]) =>
        isExact(key, inner, child(form.properties, key)),
      );
    // A list must match whole, so its order and the optional fields of its records would count.
    if (isList(value))
      return (
        value.length <= 1 &&
        value.every((item) => !isObject(item) && isExact(name, item, form.items))
      );
    if (form.enum !== undefined || form.const !== undefined) return true;
    if (typeof value !== 'string' && ![form.type].flat().includes('string')) return true;
    if (LOOSE_CODE.test(nameInWords(name))) return false;
    const text = String(value);
    return (
      EXACT_FORMATS.includes(String(form.format)) ||
      isCodeOrEmail(text) ||
      (isIdentifier(name) && !/\s/.test(text))
    );
  }
  const [{ properties } = {}] = formsOf(root);
  return Object.fromEntries(
    Object.entries(args).filter(([name, value]) => isExact(name, value, child(properties, name))),
  );
}
