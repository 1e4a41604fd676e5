import { describe, expect, test } from 'vitest';
import { calculate } from '../../src/world/domains/retail/calculator';

describe('calculate', () => {
  test.each([
    [' 3 + 4 * (2 - .5) ', '9.0'],
    ['20 / 3', '6.67'],
    ['-3 ** 2', '-9.0'],
    ['2 ** 2 ** 3', '256.0'],
    ['4 ** -1', '0.25'],
    ['-9 // 4', '-3.0'],
    ['1 // 0.1', '9.0'],
    ['5 / 8', '0.62'],
    ['7 / 8', '0.88'],
    ['-0', '0.0'],
    ['-0.004', '-0.0'],
    ['000 + 02.', '2.0'],
    ['25 * 10 ** 24', '2.5e+25'],
    ['10 ** 20 + 1 - 10 ** 20', '1.0'],
    ['10 ** 400 / 10 ** 399', '10.0'],
    ['(-1) ** 10 ** 400', '1.0'],
  ])('%s is %s', (expression, result) => expect(calculate(expression)).toBe(result));

  test.each([
    ['3 * 10%', 'only digits'],
    ['3 *', 'incomplete'],
    ['2 * * 3', '"*" is out of place'],
    ['1.2.3', '".3" is out of place'],
    ['08', 'leading zero'],
    ['4 // 0.0', 'by zero'],
    ['0 ** -1', 'by zero'],
    ['(-8) ** .5', 'not a real number'],
    ['9 ** 9 ** 9 ** 9', 'too large'],
    ['10 ** 400', 'too large'],
    ['10. ** 400', 'too large'],
  ])('%s fails: %s', (expression, message) => expect(() => calculate(expression)).toThrow(message));

  test('deep nesting fails before the stack does', () => {
    expect(() => calculate('('.repeat(100_000))).toThrow('nested too deeply');
  });
});
