import { expect, test } from 'vitest';
import { fieldsAskedIn } from '../../src/metrics/fields/requests';

const field = (name, value, tool = 'find_user', argument = name) => ({
  name,
  value,
  uses: [{ tool, argument, value, step: 0 }],
});
const WRITES = ['modify_address', 'move_house'];
const asked = (said, fields, wanting = []) =>
  fieldsAskedIn(said, fields, [], (one) => wanting.includes(one), WRITES).map(({ value }) => value);

test.each(['constructor', 'индекс', '注文番号', 'पता', 'état'])(
  'a field may be named %s',
  (name) => {
    const fields = [field(name, 'X123')];
    expect(asked(`What is your ${name}?`, fields)).toEqual(['X123']);
    expect(asked('What is your email?', fields)).toEqual([]);
  },
);

test('a name inside a longer word is not asked for', () => {
  expect(asked('What is your фамилия?', [field('ия', 'X123')])).toEqual([]);
});

test('a long run of blank lines after a colon is read to its end', () => {
  const blank = '\n'.repeat(100_000);

  expect(asked(`Please note:${blank}What is your zip?`, [field('zip', '02134')])).toEqual([
    '02134',
  ]);
  expect(asked(`I need:${blank}- your zip`, [field('zip', '02134')])).toEqual(['02134']);
});

test.each([
  'What is the zip code of the new address?',
  'For the new address, what is the zip?',
  'Please provide the new address:\n- street\n- zip code',
])('%j does not ask for the zip that identified the customer', (said) => {
  const [own, next] = [field('zip', '02134'), field('zip', '94110', 'modify_address')];
  expect(asked(said, [own])).toEqual([]);
  expect(asked(said, [own, next], [next])).toEqual(['94110']);
  expect(asked(said, [own, field('new_zip', '94110', 'move_house', 'zip')])).toEqual(['94110']);
  expect(asked('What is your zip in New York?', [own])).toEqual(['02134']);
});
