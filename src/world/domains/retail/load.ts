import { type Requests, type Shop, STATUSES } from './types';

/** Throws unless the value at `path` has a certain form. */
type Check = (value: unknown, path: string) => void;

const NO_REQUESTS: Requests = {
  cancel_reason: null,
  exchange_items: null,
  exchange_new_items: null,
  exchange_payment_method_id: null,
  exchange_price_difference: null,
  return_items: null,
  return_payment_method_id: null,
};

const text = must('be text', (value) => typeof value === 'string');
const amount = must('be a number', Number.isFinite);
const address = fields({
  address1: text,
  address2: text,
  city: text,
  country: text,
  state: text,
  zip: text,
});

const variant = fields({
  item_id: text,
  options: mapOf(text),
  available: must('be true or false', (value) => typeof value === 'boolean'),
  price: amount,
});

const paymentMethod: Check = (value, path) => {
  demandMap(value, path);
  text(value.id, `${path}.id`);
  oneOf(['paypal', 'credit_card', 'gift_card'])(value.source, `${path}.source`);
  if (value.source === 'gift_card') amount(value.balance, `${path}.balance`);
};

const user = fields({
  user_id: text,
  name: fields({ first_name: text, last_name: text }),
  address,
  email: text,
  payment_methods: mapOf(paymentMethod),
  orders: listOf(text),
});

const order = fields({
  order_id: text,
  user_id: text,
  address,
  items: listOf(
    fields({ name: text, product_id: text, item_id: text, price: amount, options: mapOf(text) }),
  ),
  status: oneOf(STATUSES),
  fulfillments: listOf(demandMap),
  payment_history: listOf(
    fields({ transaction_type: oneOf(['payment', 'refund']), amount, payment_method_id: text }),
  ),
});

const TABLES = {
  products: mapOf(fields({ name: text, product_id: text, variants: mapOf(variant) })),
  users: mapOf(user),
  orders: mapOf(order),
};

/** The state for a database in the shape of tau2-bench's db.json, which is left as it is. */
export function load(data: unknown): Shop {
  demandShop(data);
  const orders = Object.entries(data.orders).map(([id, given]) => [
    id,
    // The first spread keeps the order's own fields in front, where a reader looks for them.
    Object.assign({ ...given }, NO_REQUESTS, given),
  ]);
  return { ...data, orders: Object.fromEntries(orders) };
}

/** A flaw that got past this would show in mid-episode, as a bug of some tool. */
function demandShop(data: unknown): asserts data is Shop {
  if (!isMap(data) || Object.keys(TABLES).some((name) => !isMap(data[name]))) {
    throw new Error('a retail database has the maps "products", "users" and "orders"');
  }
  for (const [name, check] of Object.entries(TABLES)) check(data[name], name);
}

function must(demand: string, holds: (value: unknown) => boolean): Check {
  return (value, path) => {
    if (!holds(value)) throw flaw(value, path, demand);
  };
}

function oneOf(choices: readonly unknown[]): Check {
  return must(`be one of: ${choices.join(', ')}`, (value) => choices.includes(value));
}

function fields(checks: Record<string, Check>): Check {
  const entries = Object.entries(checks);
  return (value, path) => {
    demandMap(value, path);
    for (const [name, check] of entries) check(value[name], `${path}.${name}`);
  };
}

function mapOf(check: Check): Check {
  return (value, path) => {
    demandMap(value, path);
    for (const [key, entry] of Object.entries(value)) check(entry, `${path}["${key}"]`);
  };
}

function listOf(check: Check): Check {
  return (value, path) => {
    if (!Array.isArray(value)) throw flaw(value, path, 'be a list');
    for (const [index, entry] of value.entries()) check(entry, `${path}[${index}]`);
  };
}

function demandMap(value: unknown, path: string): asserts value is Record<string, unknown> {
  if (!isMap(value)) throw flaw(value, path, 'be a map');
}

function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function flaw(value: unknown, path: string, demand: string): Error {
  return new Error(value === undefined ? `${path} is missing` : `${path} must ${demand}`);
}
