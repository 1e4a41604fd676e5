import { expect, test } from 'vitest';
import { Secrets } from '../../src/base/text/secrets';

const TOKEN = 'ab/cd+ef=gh 12';
const known = new Secrets()
  .add(TOKEN, 'TOKEN')
  .add('postgres://shop:p%40ss-w0rd@db/orders', 'DB')
  .add('Server=db;Password=hunter22;', 'ADO')
  .add('mysql://root:tiger@db/a', 'OLD')
  .add('postgres://shop:shop@db/a', 'DEV')
  .add('line-one\nline-two', 'PEM')
  .add('eu-1', 'REGION');

test.each([
  [TOKEN, '[TOKEN]'],
  [encodeURIComponent(TOKEN), '[TOKEN]'],
  [encodeURIComponent(TOKEN).toLowerCase(), '[TOKEN]'],
  [encodeURIComponent(encodeURIComponent(TOKEN)), '[TOKEN]'],
  [new URLSearchParams({ t: TOKEN }).toString(), 't=[TOKEN]'],
  [TOKEN.replace('/', '\\/').replace('+', '\\u002B'), '[TOKEN]'],
  [btoa(TOKEN), expect.stringMatching(/^\[TOKEN\].?=*$/)],
  [btoa(`u:${TOKEN}`), expect.stringMatching(/^dTp\[TOKEN\].?=*$/)],
  [JSON.stringify('line-one\nline-two'), '"[PEM]"'],
  ['tiger, not tigers', '[OLD], not tigers'],
  ['no login with p@ss-w0rd or p%40ss-w0rd', 'no login with [DB] or [DB]'],
  ['hunter22 is wrong', '[ADO] is wrong'],
  ['the shop in eu-1', 'the shop in eu-1'],
])('%s is shown as %s', (text, shown) => {
  expect(known.hide(text)).toEqual(shown);
});

test('data loses them at any depth and in its keys, and clean data is not copied', () => {
  const clean = { list: [1, null, { a: 'b' }] };
  expect(known.hide({ [TOKEN]: [{ at: TOKEN }], clean })).toEqual({
    '[TOKEN]': [{ at: '[TOKEN]' }],
    clean,
  });
  expect(known.hide(clean)).toBe(clean);
});
