import { describe, expect, test } from 'vitest';
import type { Fix, Location } from '../../src/base/text/finding';
import type { LintContext } from '../../src/prompt/context';
import { lintPrompt } from '../../src/prompt/lint';
import type { Effect, ToolInfo } from '../../src/world/domain';

export function tool(name: string, effect: Effect, more: Partial<ToolInfo> = {}): ToolInfo {
  const parameters = { type: 'object', properties: { order_id: { type: 'string' } } } as const;
  const flags = {
    confirm: effect === 'irreversible',
    public: false,
    identifies: false,
    opaque: false,
  };
  return { name, side: 'agent', description: '', parameters, effect, ...flags, ...more };
}

export const SHOP = [
  tool('find_customer', 'read', { identifies: true }),
  tool('get_order', 'read'),
  tool('list_products', 'read', { public: true }),
  tool('add_note', 'write'),
  tool('cancel_order', 'irreversible'),
  tool('change_address', 'irreversible'),
  tool('change_payment', 'irreversible'),
  tool('transfer_to_human', 'transfer'),
];

export const lint = (text: string, context: LintContext = {}) =>
  lintPrompt([{ file: 'prompt.md', text }], context);

export function replace(text: string, at: Location, by: (old: string) => string): string {
  const offset = (line: number, column: number) =>
    text
      .split('\n')
      .slice(0, line - 1)
      .reduce((sum, { length }) => sum + length + 1, column - 1);
  const [start, end] = [offset(at.line, at.column), offset(at.endLine, at.endColumn)];
  return text.slice(0, start) + by(text.slice(start, end)) + text.slice(end);
}

export const apply = (text: string, fix: Fix) => replace(text, fix.location, () => fix.text);

/** A prompt, in which «marks» may draw the expected range. */
type Case =
  string | { text: string; context?: LintContext; fixed?: string | null; message?: string };

/** Every case is synthetic. Each fix must clear its finding and raise no other. */
export function check(
  rule: string,
  cases: { context?: LintContext; valid: Case[]; invalid: Case[] },
) {
  const full = (given: Case) => ({
    context: cases.context,
    ...(typeof given === 'string' ? { text: given } : given),
  });
  const own = (text: string, context?: LintContext) =>
    lint(text, context).filter((finding) => finding.rule === rule);

  describe(rule, () => {
    test.each(cases.valid.map(full))('allows $text', ({ text, context }) => {
      expect(own(text, context), text).toEqual([]);
    });

    test.each(cases.invalid.map(full))(
      'flags $text',
      ({ text: marked, context, fixed, message }) => {
        const text = marked.replace(/[«»]/g, '');
        const findings = own(text, context);
        expect(findings, text).toHaveLength(1);
        const [finding] = findings;
        if (marked !== text) expect(replace(text, finding, (old) => `«${old}»`)).toBe(marked);
        if (message) expect(finding.message).toContain(message);
        if (fixed !== undefined) expect(finding.fix ? apply(text, finding.fix) : null).toBe(fixed);
        if (!finding.fix) return;
        const others = lint(text, context)
          .map((other) => other.rule)
          .filter((id) => id !== rule);
        const after = apply(text, finding.fix);
        expect(
          lint(after, context).filter((left) => !others.includes(left.rule)),
          after,
        ).toEqual([]);
      },
    );
  });
}
