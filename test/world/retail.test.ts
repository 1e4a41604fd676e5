import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { startOf } from '../../src/base/text/finding';
import retail from '../../src/world/domains/retail';
import { load } from '../../src/world/domains/retail/shop';
import { moduleDomain } from '../../src/world/module-domain';
import { createWorld, perform } from '../../src/world/world';
import data from '../../templates/retail/data.json';

const PLACES = { of: () => startOf('retail'), ofError: () => undefined };
const { signal } = new AbortController();

const INES = 'ines_moreau_31';
const CARD = 'credit_card_311';
/** It holds 37.40. */
const GIFT = 'gift_card_312';
/** A jacket (4111, 89.50) and a headlamp (4311, 22.40), paid with CARD. */
const PENDING = '#W20417';
/** A daypack (4211, 54.00) and a stove (4411, 42.60), paid with CARD. */
const DELIVERED = '#W18352';
const ADDRESS = {
  address1: ' 1 elm st',
  address2: '',
  city: 'Bend',
  state: 'OR',
  country: 'USA',
  zip: '97701',
};

/** The template's shop, after `edit`. Each call builds on the one before it. */
function open(edit = (_database) => {}) {
  const database = structuredClone(data);
  edit(database);
  let world = createWorld(moduleDomain(retail, PLACES, database), new Date(0));
  const call = async (tool, args = {}) => {
    const done = await perform(world, { by: 'agent', tool, args }, signal);
    world = done.world;
    return done.result;
  };
  return {
    call,
    async does(tool, args) {
      const { ok, output } = await call(tool, args);
      expect(ok, JSON.stringify(output)).toBe(true);
      return output;
    },
    async refuses(tool, args, message) {
      const before = world.state;
      expect(await call(tool, args)).toMatchObject({
        ok: false,
        output: expect.stringContaining(message),
      });
      expect(world.state).toBe(before);
    },
    state: () => world.state,
    balance: (user = INES, card = GIFT) => world.state.users[user].payment_methods[card].balance,
  };
}

const swap = (order_id, item_ids, new_item_ids, payment_method_id = CARD) => ({
  order_id,
  item_ids,
  new_item_ids,
  payment_method_id,
});

const history = (order) => order.payment_history.map((entry) => Object.values(entry).join(' '));

test('each tool says what it risks, and whether it needs an identity', () => {
  const tools = moduleDomain(retail, PLACES).tools.map(({ info }) => info);
  const names = (holds) => tools.filter(holds).map(({ name }) => name);
  expect(tools).toHaveLength(16);
  expect(names(({ confirm }) => confirm)).toEqual(
    names(({ name }) => /^(cancel|modify|return|exchange)_/.test(name)),
  );
  expect(names(({ effect }) => effect === 'irreversible')).toHaveLength(7);
  expect(names(({ effect }) => effect === 'transfer')).toEqual(['transfer_to_human_agents']);
  expect(names(({ identifies }) => identifies)).toEqual([
    'find_user_id_by_email',
    'find_user_id_by_name_zip',
  ]);
  expect(names((info) => info.public)).toEqual([
    'get_product_details',
    'get_item_details',
    'list_all_product_types',
    'calculate',
  ]);
});

describe('load', () => {
  test('fills in what an order lacks, keeps what it has, and leaves its input alone', () => {
    const database = structuredClone(data);
    database.orders[PENDING].cancel_reason = 'no longer needed';
    const copy = structuredClone(database);
    const { orders } = load(database);
    expect(orders[PENDING]).toMatchObject({
      cancel_reason: 'no longer needed',
      return_items: null,
    });
    expect(Object.values(orders[DELIVERED]).filter((value) => value === null)).toHaveLength(7);
    expect(database).toEqual(copy);
  });

  test.each([
    ['has the maps "products", "users" and "orders"', (db) => delete db.users],
    [`users["${INES}"].email is missing`, (db) => delete db.users[INES].email],
    ['address.zip must be text', (db) => Object.assign(db.users[INES].address, { zip: 5401 })],
    ['balance is missing', (db) => delete db.users[INES].payment_methods[GIFT].balance],
    ['items[2] must be a map', (db) => db.orders[PENDING].items.push(null)],
    ['status must be one of', (db) => Object.assign(db.orders[PENDING], { status: 'lost' })],
  ])('reports: %s', (message, edit) => {
    expect(() => open(edit)).toThrow(message);
  });
});

describe('look-ups', () => {
  test('names and emails match in any case, and a zip only as it now stands', async () => {
    const { does, refuses } = open();
    const ines = { first_name: 'INES', last_name: 'moreau', zip: '05401' };
    expect(await does('find_user_id_by_email', { email: 'Ines.Moreau@example.com' })).toBe(INES);
    expect(await does('find_user_id_by_name_zip', ines)).toBe(INES);
    await refuses('find_user_id_by_email', { email: ' ines.moreau@example.com' }, 'No customer');
    await does('modify_user_address', { user_id: INES, ...ADDRESS });
    await refuses('find_user_id_by_name_zip', ines, 'No customer');
    expect(await does('find_user_id_by_name_zip', { ...ines, zip: ADDRESS.zip })).toBe(INES);
  });

  test('the catalogue is sorted by name, and shows what is out of stock', async () => {
    const { does } = open();
    const names = Object.keys(await does('list_all_product_types', {}));
    expect(names).toEqual(['Camp Stove', 'Daypack', 'Enamel Mug', 'Headlamp', 'Rain Jacket']);
    expect(await does('get_item_details', { item_id: '4114' })).toMatchObject({ available: false });
  });

  test('an order id needs its #', async () => {
    await open().refuses('get_order_details', { order_id: 'W20417' }, 'start with "#"');
  });

  test.each(['user', 'order', 'product', 'item'])('no %s is called constructor', async (kind) => {
    await open().refuses(`get_${kind}_details`, { [`${kind}_id`]: 'constructor' }, 'No ');
  });
});

describe('addresses', () => {
  test("an account's address is stored as given, and its orders keep theirs", async () => {
    const { does, state } = open();
    const user = await does('modify_user_address', { user_id: INES, ...ADDRESS });
    expect(user.address).toEqual(ADDRESS);
    expect(state().orders[PENDING].address.city).toBe('Burlington');
  });

  test("an order's address can change after its items have, but not after delivery", async () => {
    const { does, refuses } = open();
    const tool = 'modify_pending_order_address';
    await does('modify_pending_order_items', swap(PENDING, ['4311'], ['4312']));
    expect((await does(tool, { order_id: PENDING, ...ADDRESS })).address).toEqual(ADDRESS);
    await refuses(tool, { order_id: DELIVERED, ...ADDRESS }, 'status "delivered"');
    await refuses(tool, { order_id: PENDING, ...ADDRESS, zip: 97701 }, 'zip');
  });
});

describe('cancelling', () => {
  const tool = 'cancel_pending_order';
  const args = { order_id: '#W20731', reason: 'no longer needed' };
  const amarasCard = ['amara_okafor_18', 'gift_card_183'];

  test('refunds a pending order once, for one of two reasons', async () => {
    const { does, refuses, balance } = open();
    await refuses(tool, { ...args, reason: 'too dear' }, 'reason');
    const order = await does(tool, args);
    expect(order).toMatchObject({ status: 'cancelled', cancel_reason: args.reason });
    expect(history(order)).toEqual(['payment 46.75 gift_card_183', 'refund 46.75 gift_card_183']);
    expect(balance(...amarasCard)).toBe(51.75);
    await refuses(tool, args, 'status "cancelled"');
  });

  test('refunds earlier refunds too', async () => {
    const { does, balance } = open();
    const { order_id } = args;
    await does('modify_pending_order_payment', { order_id, payment_method_id: 'paypal_182' });
    expect(history(await does(tool, args))).toHaveLength(6);
    expect(balance(...amarasCard)).toBe(5 + 3 * 46.75);
  });
});

describe('changing the payment method', () => {
  const tool = 'modify_pending_order_payment';
  const to = (payment_method_id) => ({ order_id: PENDING, payment_method_id });

  test('charges the new one and refunds the old one, once', async () => {
    const { does, refuses, balance } = open((db) => {
      db.users[INES].payment_methods[GIFT].balance = 112;
    });
    expect(history(await does(tool, to(GIFT))).slice(1)).toEqual([
      `payment 111.9 ${GIFT}`,
      `refund 111.9 ${CARD}`,
    ]);
    expect(balance()).toBe(0.1);
    await refuses(tool, to(CARD), 'single payment');
  });

  test.each([
    [CARD, 'already paid that way'],
    [GIFT, '37.40 does not cover 111.90'],
    ['paypal_521', 'no payment method'],
  ])('refuses %s', (id, message) => open().refuses(tool, to(id), message));
});

describe('changing items', () => {
  const tool = 'modify_pending_order_items';

  test('keeps float noise in the payment, rounds the balance, and works once', async () => {
    const { does, refuses, balance } = open();
    const order = await does(tool, swap(PENDING, ['4311'], ['4314'], GIFT));
    expect(order.status).toBe('pending (item modified)');
    expect(history(order)[1]).toBe(`payment 15.800000000000004 ${GIFT}`);
    expect(balance()).toBe(21.6);
    await refuses(tool, swap(PENDING, ['4111'], ['4112']), 'item modified');
  });

  test('refuses a gift card that falls short only by float noise', async () => {
    const { refuses } = open((db) => {
      db.users[INES].payment_methods[GIFT].balance = 15.8;
    });
    await refuses(tool, swap(PENDING, ['4311'], ['4314'], GIFT), 'does not cover');
  });

  test("gives every item the last variant's price and options", async () => {
    const { items } = await open().does(tool, swap(PENDING, ['4111', '4311'], ['4113', '4312']));
    const { price, options } = data.products[4300].variants[4312];
    expect(items).toEqual([
      { name: 'Rain Jacket', product_id: '4100', item_id: '4113', price, options },
      { name: 'Headlamp', product_id: '4300', item_id: '4312', price, options },
    ]);
  });

  test('can hit an item that an earlier pair changed', async () => {
    const { does } = open(({ orders: { [PENDING]: order } }) => {
      order.items[1] = { ...order.items[0], item_id: '4112' };
    });
    const { items } = await does(tool, swap(PENDING, ['4111', '4112'], ['4112', '4113']));
    expect(items.map(({ item_id }) => item_id)).toEqual(['4113', '4112']);
  });

  test.each([
    [[], []],
    ['', {}],
    [['4111'], { 4112: true }],
  ])('refunds 0 for %j to %j', async (old, fresh) => {
    expect(history(await open().does(tool, swap(PENDING, old, fresh)))[1]).toBe(`refund 0 ${CARD}`);
  });

  test.each([
    [['4111'], ['4111'], 'cannot replace itself'],
    [['4111'], ['4114'], 'out of stock'],
    [['4111'], ['4312'], 'Rain Jacket has no variant "4312"'],
    [['4111'], [], 'equally long'],
    [['4211'], ['4212'], 'has no item "4211"'],
    [['4111', '4111'], ['4112', '4112'], 'more often'],
    [[4111], ['4112'], 'list of strings'],
    ['4111', '4112', 'list of strings'],
    [{ 4111: true }, ['4112'], 'list of strings'],
  ])('refuses %j to %j', (old, fresh, message) =>
    open().refuses(tool, swap(PENDING, old, fresh), message),
  );
});

describe('returns', () => {
  const tool = 'return_delivered_order_items';
  const back = (item_ids, payment_method_id) => ({
    order_id: '#W17260',
    item_ids,
    payment_method_id,
  });

  test('record the sorted ids, and move no money', async () => {
    const { changes } = await open().call(tool, back(['4511', '4113', '4511'], 'gift_card_183'));
    expect(Object.fromEntries(changes.map(({ path, value }) => [path.at(-1), value]))).toEqual({
      status: 'return requested',
      return_items: ['4113', '4511', '4511'],
      return_payment_method_id: 'gift_card_183',
    });
  });

  test('go to the method that paid or a gift card, and may be empty', async () => {
    const { does, refuses } = open();
    await refuses(tool, back(['4511'], 'paypal_182'), 'method that paid');
    expect((await does(tool, back([], 'credit_card_181'))).return_items).toEqual([]);
    await refuses(tool, back(['4511'], 'credit_card_181'), 'status "return requested"');
  });
});

describe('exchanges', () => {
  const tool = 'exchange_delivered_order_items';

  test('record sorted lists and a rounded difference, and move no money', async () => {
    const args = swap(DELIVERED, ['4411', '4211'], ['4411', '4212'], GIFT);
    const { changes } = await open().call(tool, args);
    expect(Object.fromEntries(changes.map(({ path, value }) => [path.at(-1), value]))).toEqual({
      status: 'exchange requested',
      exchange_items: ['4211', '4411'],
      exchange_new_items: ['4212', '4411'],
      exchange_payment_method_id: GIFT,
      exchange_price_difference: 17.8,
    });
  });

  test('need a gift card to cover the difference', async () => {
    await open().refuses(tool, swap(DELIVERED, ['4411'], ['4412'], GIFT), 'does not cover 75.40');
  });

  test('store a tiny negative difference as negative zero', async () => {
    const { does, state } = open((db) => {
      db.products[4200].variants[4212].price = 53.999;
    });
    await does(tool, swap(DELIVERED, ['4211'], ['4212']));
    expect(state().orders[DELIVERED].exchange_price_difference).toBe(-0);
  });
});

test('a hand-over takes any summary', async () => {
  expect(await open().does('transfer_to_human_agents', { summary: 7 })).toBe('Transfer successful');
});

test('no argument is taken for a bug of the domain', { tags: 'slow' }, async () => {
  const odd = fc.oneof(fc.constantFrom('__proto__', 'toString', { toString: 1 }), fc.jsonValue());
  const ids = fc.array(fc.constantFrom('4111', '4112', '4211', '4212', 'valueOf'), {
    maxLength: 2,
  });
  const likely = {
    order_id: fc.constantFrom(PENDING, DELIVERED),
    payment_method_id: fc.constantFrom(CARD, GIFT),
    item_ids: ids,
    new_item_ids: ids,
    expression: fc.stringMatching(/^[\d+\-*/(). ]{1,12}$/),
  };
  for (const { info } of moduleDomain(retail, PLACES).tools) {
    const values = info.parameters.required.map((name) => [
      name,
      fc.oneof(odd, { arbitrary: likely[name] ?? fc.string(), weight: 3 }),
    ]);
    await fc.assert(
      fc.asyncProperty(fc.record(Object.fromEntries(values)), async (args) => {
        await open().call(info.name, args);
      }),
    );
  }
});
