// Ids are `unknown` here because lenient tools pass on whatever a model sent.

import type { Order, PaymentMethod, Product, Shop, Status, User } from './load';

/** Only text matches a key, and only an own key counts: `constructor` is nobody's id. */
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
  const user = entry(shop.users, id);
  if (!user) throw new Error(`No customer has the id ${JSON.stringify(id)}.`);
  return user;
}

export function productOf(shop: Shop, id: unknown): Product {
  const product = entry(shop.products, id);
  if (!product) throw new Error(`No product has the id ${JSON.stringify(id)}.`);
  return product;
}

export function orderOf(shop: Shop, id: unknown): Order {
  const order = entry(shop.orders, id);
  if (order) return order;
  const advice = typeof id === 'string' && id.startsWith('#') ? '' : ' Order ids start with "#".';
  throw new Error(`No order has the id ${JSON.stringify(id)}.${advice}`);
}

/** Changing an order's items ends some of its options and not others, so two statuses count. */
export const ANY_PENDING: readonly Status[] = ['pending', 'pending (item modified)'];

export function orderIn(shop: Shop, id: unknown, statuses: readonly Status[]): Order {
  const order = orderOf(shop, id);
  if (statuses.includes(order.status)) return order;
  const wanted = statuses.map((status) => `"${status}"`).join(' or ');
  throw new Error(`Order ${order.order_id} has the status "${order.status}", not ${wanted}.`);
}

export function paymentMethodOf(shop: Shop, order: Order, id: unknown): PaymentMethod {
  const method = entry(userOf(shop, order.user_id).payment_methods, id);
  if (!method) throw new Error(`The order's owner has no payment method ${JSON.stringify(id)}.`);
  return method;
}
