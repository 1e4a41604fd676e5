import type { Span } from '../base/text/finding';
import { replaceSpans } from '../base/text/splice';

/** The last group of each pattern is the secret, and ends the match. */
const SHAPES: readonly [what: string, pattern: RegExp][] = [
  [
    'a private key',
    /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=]{0,8000}(?:-----END [A-Z ]{0,20}PRIVATE KEY-----)?)/g,
  ],
  [
    'an API key',
    /(?<![\w-])((?:sk-|[sr]k_(?:live|test)_|whsec_|gsk_|AIza|SG\.)(?=[\w.-]{0,60}\d)[\w-]{16,300}(?:\.[\w-]{20,100})?)/g,
  ],
  ['an access key', /\b((?:AKIA|ASIA)[A-Z\d]{16})\b/g],
  [
    'an access token',
    /(?<![\w-])((?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hf_|npm_)(?=[\w-]{0,60}[\dA-Z])[\w-]{20,300})/g,
  ],
  ['a signed token', /(?<![\w-])(eyJ[\w-]{8,2000}\.eyJ[\w-]{8,4000}\.[\w-]{8,2000})/g],
  ['a webhook secret', /hooks\.slack\.com\/services\/([\w/]{20,100})/g],
  ['a password', /:\/\/[^\s:/@]{0,80}:([^\s:/@]{3,200})(?=@)/g],
  ['an access token', /\b(?:Bearer|Basic) ((?=[\w.+/=-]{0,60}\d)[\w.+/=-]{19,2000}[\w=])/g],
  [
    'a password',
    /(?:password|passwd|passphrase)["'*]{0,2}(?: (?:for|to) [\w ]{1,30}?)?(?: is:? | ?[:=] ?)[*"'` ]{0,4}((?=[^\s"'`]{0,40}(?:\d|[!@#%^&]\w))[^\s"'`]{5,200}[^\s"'`.,;)*])/gi,
  ],
  [
    'a key',
    /(?:(?:api|access|secret|private|license)[ _-]?key|secret|token)["'*]{0,2}(?: is:? | ?[:=] ?| (?=["'`]))[*"'` ]{0,4}((?=[\w+/=-]{0,60}\d)(?=[\w+/=-]{0,60}[a-z])[\w+/=-]{12,500})/gi,
  ],
];
export const MASK = '[secret]';
const STAND_IN =
  /x{4}|\*{3}|\.{3}|example|placeholder|redacted|removed|your[_-]|changeme|^[$<{[%]|^(?:pass(?:word)?|secret)$|^\d+-(?:char|digit)/i;

interface Secret extends Span {
  /** Such as "an API key". */
  what: string;
}

/** In the order of the text. Two that overlap are one, by the name of the first. */
export function secretsIn(text: string): Secret[] {
  const found = SHAPES.flatMap(([what, pattern]) =>
    [...text.matchAll(pattern)].flatMap(({ 0: whole, 1: value = '', index }) => {
      const end = index + whole.length;
      return STAND_IN.test(value) ? [] : { what, start: end - value.length, end };
    }),
  );
  const secrets: Secret[] = [];
  for (const one of found.sort((a, b) => a.start - b.start)) {
    const last = secrets.at(-1);
    if (last && one.start < last.end) last.end = Math.max(last.end, one.end);
    else secrets.push(one);
  }
  return secrets;
}

/** Hides the secrets in every text of a value. An agent or a task may repeat one of the prompt's without the words that mark it as one. */
export function hidingSecretsOf(prompt: string): <Value>(value: Value) => Value {
  const known = secretsIn(prompt).map(({ start, end }) => prompt.slice(start, end));
  const hide = (_: string, part: unknown) =>
    typeof part === 'string'
      ? known.reduce((rest, one) => rest.replaceAll(one, MASK), textWithoutSecrets(part))
      : part;
  return (value) => JSON.parse(JSON.stringify(value, hide));
}

export function textWithoutSecrets(text: string): string {
  return replaceSpans(text, secretsIn(text), () => MASK);
}
