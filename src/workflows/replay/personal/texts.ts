// A log as the texts that it is made of, each with the field that it stands in.

import { isList, isObject, type Json, parseJson } from '../../../base/data/json';
import { nameInWords } from '../../../suite/domain/tool-words';

/** Names are in lower-case words, such as "first name". Prose has none. */
export interface Field {
  key: string;
  /** The key of the record that has it, or else the name of the tool. */
  parent: string;
  /** That record's keys, joined by commas. */
  siblings: string;
}

export interface Text extends Field {
  text: string;
  by: 'customer' | 'agent' | 'prompt' | 'data';
}

type Edit = (text: string, field: Field) => string;

export const PROSE: Field = { key: '', parent: '', siblings: '' };
/** Stands for the field of a text that is itself a key. */
export const KEY: Field = { ...PROSE, key: '#' };

/** Edits each text, number and key of a value, also inside a text that is JSON. */
export function editTexts(value: Json, edit: Edit, field = PROSE): Json {
  if (isList(value)) return value.map((item) => editTexts(item, edit, field));
  if (isObject(value)) {
    const keys = Object.keys(value).map(nameInWords);
    const about = { parent: field.key || field.parent, siblings: keys.join() };
    return Object.fromEntries(
      Object.entries(value).map(([name, item], at) => [
        edit(name, KEY),
        editTexts(item, edit, { ...about, key: keys[at] as string }),
      ]),
    );
  }
  if (typeof value === 'number') {
    const edited = edit(String(value), field);
    return String(Number(edited)) === edited ? Number(edited) : edited;
  }
  if (typeof value !== 'string') return value;
  const data = /^\s*[[{"]/.test(value) ? parseJson(value) : undefined;
  if (data === undefined) return edit(withPlainDigits(withLetters(value)), field);
  const edited = JSON.stringify(editTexts(data, edit, field));
  return edited === JSON.stringify(data) ? value : edited;
}

export function textsIn(value: Json, by: Text['by'], tool = ''): Text[] {
  const texts: Text[] = [];
  const collect: Edit = (text, field) => {
    texts.push({ text, by, ...field });
    return text;
  };
  editTexts(value, collect, { ...PROSE, parent: nameInWords(tool) });
  return texts;
}

/** JSON that is quoted in prose may have `\u00e9` for é. */
function withLetters(text: string): string {
  return text.normalize().replace(/\\{1,8}u([\da-f]{4})/gi, (escaped, code) => {
    const letter = String.fromCharCode(Number.parseInt(code, 16));
    return /\p{L}/u.test(letter) ? letter : escaped;
  });
}

/** Each script has its ten digits in a row, from zero. */
function withPlainDigits(text: string): string {
  return text.replace(/(?!\d)\p{Nd}/gu, (digit) => {
    let below = 0;
    while (/\p{Nd}/u.test(String.fromCodePoint((digit.codePointAt(0) ?? 0) - below - 1))) below++;
    return String(below % 10);
  });
}

/** Also the parts of `mia_li_3668` and `MiaLi`. The first branch keeps `\n` off the word after it. */
export const WORD = /\\[nrt]|\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}[\p{Ll}\p{M}]*|\p{Lo}[\p{Lo}\p{M}]*/gu;

/** Without case and accents, as an id or an email would have it. */
export function bare(word: string): string {
  return word
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize()
    .toLowerCase();
}

export function wordsIn(text: string): string[] {
  return (text.match(WORD) ?? []).filter((word) => word[0] !== '\\').map(bare);
}

/** Whether what follows `before` is the first word of a sentence, a line or a quotation. */
export function startsSentence(before: string): boolean {
  return /(?:^|(?<!\b(?:Mrs?|Ms|Dr|\p{Lu}))\.|[!?:\n"“(|]|\\n)[^\p{L}\p{N},]*$/u.test(before);
}

/** The few characters before and after a match. */
export function around(text: string, start: number, length: number): [string, string] {
  const end = start + length;
  return [text.slice(Math.max(0, start - 32), start), text.slice(end, end + 32)];
}
