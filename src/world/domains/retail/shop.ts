// The shop's data, in the shape of tau2-bench's db.json, and look-ups in it.

import * as z from 'zod';

/** The keys of these are ids, which a message shows in brackets. */
const MAPS = /^(products|variants|options|users|payment_methods|orders)$/;
const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
};

const text = z.string();
const texts = z.array(text);
const amount = z.number();
const options = z.record(text, text);

const address = z.object({
  address1: text,
  address2: text,
  city: text,
  country: text,
  state: text,
  zip: text,
});

const variant = z.object({ item_id: text, options, available: z.boolean(), price: amount });
const product = z.object({ name: text, product_id: text, variants: z.record(text, variant) });

// The union alone could not say that `source` is missing.
const paymentMethod = z
  .looseObject({ id: text, source: z.enum(['paypal', 'credit_card', 'gift_card']) })
  .pipe(
    z.discriminatedUnion('source', [
      z.object({ id: text, source: z.enum(['paypal', 'credit_card']) }),
      z.object({ id: text, source: z.literal('gift_card'), balance: amount }),
    ]),
  );

const user = z.object({
  user_id: text,
  name: z.object({ first_name: text, last_name: text }),
  address,
  email: text,
  payment_methods: z.record(text, paymentMethod),
  orders: texts,
});

const item = z.object({ name: text, product_id: text, item_id: text, price: amount, options });

const order = z.object({
  order_id: text,
  user_id: text,
  address,
  /** One entry for each unit, so an item id can repeat. */
  items: z.array(item),
  status: z.enum([
    'pending',
    'pending (item modified)',
    'processed',
    'delivered',
    'cancelled',
    'exchange requested',
    'return requested',
  ]),
  fulfillments: z.array(z.object({})),
  payment_history: z.array(
    z.object({ transaction_type: z.enum(['payment', 'refund']), amount, payment_method_id: text }),
  ),
});

/** What a customer has asked to be done with an order. A database may leave these out. */
const requests = z.object({
  cancel_reason: text.nullable().default(null),
  exchange_items: texts.nullable().default(null),
  exchange_new_items: texts.nullable().default(null),
  exchange_payment_method_id: text.nullable().default(null),
  exchange_price_difference: amount.nullable().default(null),
  return_items: texts.nullable().default(null),
  return_payment_method_id: text.nullable().default(null),
});

const database = z.object({
  products: z.record(text, product),
  users: z.record(text, user),
  orders: z.record(text, order),
});

/** Checks a large database several times as fast, but cannot say what is wrong. */
const compiled = z.compile(database);

export type Address = z.infer<typeof address>;
export type Variant = z.infer<typeof variant>;
type Product = z.infer<typeof product>;
export type PaymentMethod = z.infer<typeof paymentMethod>;
type User = z.infer<typeof user>;
export type OrderItem = z.infer<typeof item>;
export type Order = z.infer<typeof order> & z.infer<typeof requests>;
export type Status = Order['status'];
type Database = z.infer<typeof database>;
export type Shop = Omit<Database, 'orders'> & { orders: Record<string, Order> };

/** The state for a database, which is left as it is: tools show its keys in their own order. */
export function load(data: unknown): Shop {
  checkDatabase(data);
  const noRequests = requests.parse({});
  const orders = Object.entries(data.orders).map(([id, given]) => [
    id,
    // The first copy keeps the order's own fields in front, where a reader looks for them.
    Object.assign({}, given, noRequests, given),
  ]);
  return { ...data, orders: Object.fromEntries(orders) };
}

/** A flaw that got past this would show in mid-episode, as a bug of some tool. */
function checkDatabase(data: unknown): asserts data is Database {
  if (z.validate(compiled, data)) return;
  const issues = database.safeParse(data, { error: flawOf }).error?.issues ?? [];
  if (issues.some(({ path }) => path.length < 2))
    throw new Error('a retail database has the maps "products", "users" and "orders"');
  if (issues[0]) throw new Error(`${placeOf(issues[0].path)} ${issues[0].message}`);
}

function flawOf(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined) return 'is missing';
  if (issue.code === 'invalid_value') return `must be one of: ${issue.values.join(', ')}`;
  return `must be ${KINDS[String(issue.expected)] ?? 'a map'}`;
}

function placeOf([table, ...keys]: readonly PropertyKey[]): string {
  const steps = keys.map((key, index) => {
    const isEntry = typeof key === 'number' || MAPS.test(String(keys[index - 1] ?? table));
    return isEntry ? `[${JSON.stringify(key)}]` : `.${String(key)}`;
  });
  return String(table) + steps.join('');
}

/**
 * Only text matches a key, and only an own key counts: `constructor` is nobody's id. Ids are
 * `unknown` because lenient tools pass on whatever a model sent.
 */
export function entry<Entry>(map: Record<string, Entry>, id: unknown): Entry | undefined {
  return typeof id === 'string' && Object.hasOwn(map, id) ? map[id] : undefined;
}

/**
 * A map's records in order, for reading only. Plain access would make a draft of each record,
 * which costs far more than a search does, and a descriptor gives the record itself.
 */
export function* scan<Entry>(map: Record<string, Entry>): Generator<Readonly<Entry>> {
  for (const id of Object.getOwnPropertyNames(map)) {
    yield Object.getOwnPropertyDescriptor(map, id)?.value;
  }
}

export function userOf(shop: Shop, id: unknown): User {
  return entry(shop.users, id) ?? missing('customer', id);
}

export function productOf(shop: Shop, id: unknown): Product {
  return entry(shop.products, id) ?? missing('product', id);
}

export function orderOf(shop: Shop, id: unknown): Order {
  const advice = typeof id === 'string' && id.startsWith('#') ? '' : ' Order ids start with "#".';
  return entry(shop.orders, id) ?? missing('order', id, advice);
}

export function missing(kind: string, id: unknown, advice = ''): never {
  throw new Error(`No ${kind} has the id ${JSON.stringify(id)}.${advice}`);
}
