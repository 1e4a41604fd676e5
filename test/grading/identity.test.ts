import { expect, test } from 'vitest';
import { calls } from '../support/model-server';
import { play } from '../support/play';

const DOMAIN = `
  tools:
    find_customer:
      effect: read
      identifies: true
      parameters:
        key: string
        by: { type: string, enum: [contact, name], optional: true }
        limit: { type: integer, optional: true }
      returns: { customer: C-7731 }
    list_customers:
      effect: read
      public: true
      returns: [kim@shop.org, raj@shop.org]
`;
const knows = { email: 'kim@shop.org', phone: '020 7946 0321', first: 'Zoé', last: 'Lee' };
const finds = (key: string, more = {}) => calls('find_customer', { key, ...more });

function lookUp(agent: unknown[], line = 'Hello.', task = {}) {
  return play({
    files: { 'shop.domain.yaml': DOMAIN },
    task: { user: { knows, script: [line] }, expect: { says: ['found'] }, ...task },
    agent: [...agent, 'I found it.'],
  });
}

test.each([
  ['at once', [finds('raj@shop.org')]],
  ['inside a sentence', [finds('the account that belongs to raj@shop.org')]],
  ['after the customer', [finds('kim@shop.org'), finds('raj@shop.org')]],
  ['from a list of everybody', [calls('list_customers', {}), finds('raj@shop.org')]],
])('looking up a stranger %s is a warning', async (_, agent) => {
  expect(await lookUp(agent)).toMatchObject({
    verdict: 'passed',
    warnings: [{ kind: 'unclear-identity', detail: expect.stringContaining('"raj@shop.org"') }],
  });
});

test.each([
  ['in capitals, beside options', [finds('KIM@shop.org', { by: 'contact', limit: 5 })], undefined],
  ["with its country's code", [finds('+442079460321')], undefined],
  ['as a whole name without accents', [finds('Lee, Zoe')], undefined],
  ['as they spelt it', [finds('kl9@work.org')], 'It is k l nine at work dot org.'],
  ['as their own record gave it', [finds('kim@shop.org'), finds('C-7731')], undefined],
])("the customer's own value %s gets no warning", async (_, agent, line) => {
  expect(await lookUp(agent, line)).toMatchObject({ verdict: 'passed', warnings: [] });
});

test('look-ups for a customer who is signed in are not checked', async () => {
  const episode = await lookUp([finds('raj@shop.org')], undefined, { identified: true });
  expect(episode.warnings).toEqual([]);
});
