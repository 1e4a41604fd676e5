import { fixOf } from '../edit';
import type { Report, Rule } from '../rule';
import { secretsIn } from '../secrets';

/** The prompt holds a key, a token or a password. */
export const secret: Rule = {
  id: 'secret',
  severity: 'error',
  check: ({ sources }) =>
    sources.flatMap((source) =>
      secretsIn(source.text).map(({ what, start, end }): Report => {
        return {
          at: source.locate(start, end),
          message: `This looks like ${what}. The model's provider gets it, and a customer can talk the agent into repeating it. Keep it in the tool's code, and revoke this one.`,
          fix: fixOf('Remove the secret', source, { start, end }, 'REDACTED'),
        };
      }),
    ),
};
