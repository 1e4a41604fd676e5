import { isObject } from '../data/json';

/** A value as short as "true" or "eu-1" is no key, and turns up in other text by chance. */
const MIN_LENGTH = 8;
const MIN_PASSWORD_LENGTH = 4;
/** A dummy such as "placeholder". Hiding it in what a model says would change the verdict. */
const PLAIN_WORD = /^(?:\p{L}{1,15}|.{1,5})$/u;

/** A variable that nobody has named is taken for a key by its name and length. */
const KEY_NAME = /(?:^|_)(?:(?:API)?KEY|TOKEN|SECRET|PASSWORD)$/i;
const MIN_UNNAMED_LENGTH = 16;

/** Values that must not get out, each with the name that stands in its place. */
export class Secrets {
  readonly #names = new Map<string, string>();
  #pattern: RegExp | undefined;
  #namesInOrder: string[] = [];

  constructor(private readonly exempt?: RegExp) {}

  /** Also takes the password out of a connection string, since it may be quoted alone. */
  add(value: string | undefined, name = 'key'): this {
    const whole = value?.trim() ?? '';
    const passwords = passwordsIn(whole).filter(({ length }) => length >= MIN_PASSWORD_LENGTH);
    for (const secret of whole.length >= MIN_LENGTH ? [whole, ...passwords] : []) {
      if (this.#names.has(secret) || this.exempt?.test(secret)) continue;
      this.#names.set(secret, name);
      if (secret.length >= MIN_LENGTH)
        this.#names.set(Buffer.from(secret).toString('base64').replace(/=+$/, ''), name);
      this.#pattern = undefined;
    }
    return this;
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
    let changed = false;
    const entries = Object.entries(value).map(([key, item]) => {
      const entry = [this.#inText(key), this.#within(item)] as const;
      changed ||= entry[0] !== key || entry[1] !== item;
      return entry;
    });
    return changed ? Object.fromEntries(entries) : value;
  }

  #inText(text: string): string {
    if (text.length < MIN_PASSWORD_LENGTH) return text;
    if (!this.#pattern) {
      const longestFirst = [...this.#names].sort(([a], [b]) => b.length - a.length);
      this.#namesInOrder = longestFirst.map(([, name]) => name);
      this.#pattern = new RegExp(longestFirst.map(([one]) => `(${spellings(one)})`).join('|'), 'g');
    }
    return text.replace(
      this.#pattern,
      (_, ...groups) => `[${this.#namesInOrder[groups.findIndex(Boolean)]}]`,
    );
  }
}

function passwordsIn(value: string): string[] {
  const places = /:\/\/[^/:@]*:(.+)@|\b(?:password|pwd|secret|token|key)=([^;&\s]+)/gi;
  return [...value.matchAll(places)].flatMap(([, inUrl, named = '']) => {
    const written = inUrl ?? named;
    return [written, new URLSearchParams(`p=${written.replaceAll('+', '%2B')}`).get('p') ?? ''];
  });
}

/** A pattern for the value with any of its signs escaped as JSON, a URL or HTML would. */
function spellings(secret: string): string {
  const hex = (code: number, digits: number) =>
    code
      .toString(16)
      .padStart(digits, '0')
      .replace(/[a-f]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
  return secret.replace(/[^A-Za-z0-9]/gu, (sign) => {
    const units = sign
      .split('')
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
    const code = sign.codePointAt(0) ?? 0;
    const forms = [
      `\\\\{0,3}${units.join('')}`,
      `\\\\{1,2}u${hex(code, 4)}`,
      [...Buffer.from(sign)].map((byte) => `%(?:25)?${hex(byte, 2)}`).join(''),
      `&#(?:${code}|x${hex(code, 2)});`,
      ...(sign === ' ' ? ['\\+'] : []),
    ];
    return `(?:${forms.join('|')})`;
  });
}

/** Every key that this thread knows. All that is stored, printed or sent on passes through `hide`. */
export const secrets = new Secrets(PLAIN_WORD);

// A suite's own code can read the whole environment, and may quote it in an error.
for (const [name, value = ''] of Object.entries(process.env))
  if (KEY_NAME.test(name) && (value.length >= MIN_UNNAMED_LENGTH || name === 'OPENAI_API_KEY'))
    secrets.add(value);
