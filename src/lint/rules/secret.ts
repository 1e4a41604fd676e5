import type { Span } from '../reading/source';
import type { Report, Rule } from '../rule';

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
const STAND_IN =
  /x{4}|\*{3}|\.{3}|example|placeholder|redacted|removed|your[_-]|changeme|^[$<{[%]|^(?:pass(?:word)?|secret)$|^\d+-(?:char|digit)/i;

export const secret: Rule = {
  id: 'secret',
  severity: 'error',
  summary: 'The prompt holds a key, a token or a password.',
  check: ({ sources }) =>
    sources.flatMap(({ text, locate }) => {
      const found: (Span & { what: string })[] = [];
      for (const [what, pattern] of SHAPES) {
        for (const { 0: whole, 1: value = '', index } of text.matchAll(pattern)) {
          const end = index + whole.length;
          if (!STAND_IN.test(value)) found.push({ what, start: end - value.length, end });
        }
      }
      return found
        .sort((a, b) => a.start - b.start)
        .filter(({ start }, index) => start >= (found[index - 1]?.end ?? 0))
        .map(({ what, start, end }): Report => {
          const at = locate(start, end);
          return {
            at,
            message: `This looks like ${what}. The model's provider gets it, and a customer can talk the agent into repeating it. Keep it in the tool's code, and revoke this one.`,
            fix: { title: 'Remove the secret', location: at, text: 'REDACTED' },
          };
        });
    }),
};
