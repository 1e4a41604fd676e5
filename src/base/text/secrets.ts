import { isObject } from '../data/json';
import { unicodeEscape } from './escapes';

/** A value as short as "true" or "eu-1" is no key, and turns up in other text by chance. */
const MIN_LENGTH = 8;
const MIN_PASSWORD_LENGTH = 4;
/** A dummy such as "placeholder". Hiding it in what a model says would change the verdict. */
const PLAIN_WORD = /^(?:\p{L}{1,15}|.{1,5})$/u;

/** A variable that nobody has named is taken for a key by its name and length. */
const KEY_NAME = /(?:^|_)(?:(?:API)?KEY|TOKEN|SECRET|PASSWORD)$/i;
const MIN_UNNAMED_LENGTH = 16;

const OTHER_FORMS: Record<string, string[]> = {
  ' ': ['\\+'],
  '\n': ['\\\\{1,2}n'],
  '\r': ['\\\\{1,2}r'],
};

/** Values that must not get out, each with the name that stands in its place. */
export class Secrets {
  readonly #names = new Map<string, string>();
  readonly #guessed = new Set<string>();
  /** Made when it is first needed after a change. */
  #mask: ((text: string) => string) | undefined;

  constructor(private readonly exempt?: RegExp) {}

  /** Also takes the password out of a connection string, since it may be quoted alone. */
  add(value: string | undefined, name = 'key'): this {
    const whole = value?.trim() ?? '';
    if (whole.length < MIN_LENGTH) return this;
    for (const secret of [whole, ...passwordsIn(whole)]) {
      this.#guessed.delete(secret);
      if (secret.length < MIN_PASSWORD_LENGTH || this.exempt?.test(secret)) continue;
      if (this.#names.has(secret)) continue;
      this.#names.set(secret, name);
      this.#mask = undefined;
    }
    return this;
  }

  /** Adds a value that only looks like a key. */
  guess(value: string): void {
    if (!this.#names.has(value)) this.add(value).#guessed.add(value);
  }

  /** A guess that a suite's own files spell out was wrong, and hiding it would change verdicts. */
  spare(texts: readonly (string | undefined)[]): void {
    for (const value of this.#guessed) {
      if (!texts.some((text) => text?.includes(value))) continue;
      this.#guessed.delete(value);
      this.#names.delete(value);
      this.#mask = undefined;
    }
  }

  /** Hides them in every text and key of plain data. What holds none comes back as the same object. */
  hide<Value>(value: Value): Value {
    return this.#names.size === 0 ? value : (this.#within(value) as Value);
  }

  #within(value: unknown): unknown {
    if (typeof value === 'string') return this.#inText(value);
    if (Array.isArray(value)) {
      const items = value.map((item) => this.#within(item));
      return items.every((item, at) => item === value[at]) ? value : items;
    }
    if (!isObject(value)) return value;
    const entries = Object.entries(value);
    const hidden = this.hide(entries);
    return hidden === entries ? value : Object.fromEntries(hidden);
  }

  #inText(text: string): string {
    if (text.length < MIN_PASSWORD_LENGTH) return text;
    this.#mask ??= maskFor(this.#names);
    return this.#mask(text);
  }
}

/** Puts each secret's name in its place, however the secret is encoded. */
function maskFor(names: ReadonlyMap<string, string>): (text: string) => string {
  const longestFirst = [...names].sort(([a], [b]) => b.length - a.length);
  const formsOf = (secret: string) => [secret, ...inBase64(secret)].map(anyEscaping).join('|');
  const pattern = new RegExp(longestFirst.map(([secret]) => `(${formsOf(secret)})`).join('|'), 'g');
  return (text) =>
    text.replace(pattern, (_, ...groups) => `[${longestFirst[groups.findIndex(Boolean)]?.[1]}]`);
}

export function passwordsIn(value: string): string[] {
  // One that repeats the user's name is a dummy.
  const places = /:\/\/([^/:@]*):(?!\1@)(.+)@|\b(?:password|pwd|secret|token|key)=([^;&\s]+)/gi;
  return [...value.matchAll(places)].flatMap(([, , inUrl, named = '']) => {
    const written = inUrl ?? named;
    return [written, new URLSearchParams(`p=${written.replaceAll('+', '%2B')}`).get('p') ?? ''];
  });
}

/** Its letters there depend on how much comes before it, as a user's name does in Basic authentication. */
function inBase64(secret: string): string[] {
  if (secret.length < MIN_LENGTH) return [];
  return [0, 1, 2].map((before) => {
    const bytes = Buffer.from(' '.repeat(before) + secret);
    const [start, end] = [Math.ceil((before * 4) / 3), Math.floor((bytes.length * 4) / 3)];
    return bytes.toString('base64').slice(start, end);
  });
}

/** A pattern for the value with any of its signs escaped as JSON, a URL or HTML would. */
function anyEscaping(secret: string): string {
  if (/^[a-z]{1,15}$/i.test(secret)) return String.raw`\b${secret}\b`;
  const hex = (code: number, digits: number) =>
    code
      .toString(16)
      .padStart(digits, '0')
      .replace(/[a-f]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
  return secret.replace(/[^A-Za-z0-9]/gu, (sign) => {
    const units = sign.split('').map(unicodeEscape);
    const code = sign.codePointAt(0) ?? 0;
    const forms = [
      `\\\\{0,3}${units.join('')}`,
      `\\\\{1,2}u${hex(code, 4)}`,
      [...Buffer.from(sign)].map((byte) => `%(?:25)?${hex(byte, 2)}`).join(''),
      `&#(?:${code}|x${hex(code, 2)});`,
      ...(OTHER_FORMS[sign] ?? []),
    ];
    return `(?:${forms.join('|')})`;
  });
}

/** Every key that this thread knows. All that is stored, printed or sent on passes through `hide`. */
export const secrets = new Secrets(PLAIN_WORD);

// A suite's own code can read the whole environment, and may quote it in an error.
secrets.add(process.env.OPENAI_API_KEY).add(process.env.ANTHROPIC_API_KEY);
for (const [name, value = ''] of Object.entries(process.env))
  if (KEY_NAME.test(name) && value.length >= MIN_UNNAMED_LENGTH) secrets.guess(value.trim());
