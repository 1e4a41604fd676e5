// What returns, exchanges and changes of items have in common.

import { entry, type Order, type OrderItem, productOf, type Shop, type Variant } from './shop';

export interface Swap {
  oldId: string;
  newId: string;
  variant: Variant;
  difference: number;
}

/** The ids under `item_ids`, once it is certain that the order has that many of each. */
export function orderedIds(order: Order, given: unknown): string[] {
  const ids = idList('item_ids', given);
  const left = order.items.map(({ item_id }) => item_id);
  for (const id of ids) {
    const index = left.indexOf(id);
    if (index < 0) {
      const { name } = firstItem(order, id);
      throw new Error(`Item ${id} (${name}) is listed more often than the order has it.`);
    }
    left.splice(index, 1);
  }
  return ids;
}

export function firstItem(order: Order, id: string): OrderItem {
  const item = order.items.find(({ item_id }) => item_id === id);
  if (!item) throw new Error(`Order ${order.order_id} has no item ${JSON.stringify(id)}.`);
  return item;
}

/** Pairs the two lists by position, and finds each replacement in the catalogue. */
export function swapsOf(
  shop: Shop,
  order: Order,
  args: { item_ids: unknown; new_item_ids: unknown },
): Swap[] {
  const oldIds = orderedIds(order, args.item_ids);
  // tau2-bench only loops over this list, so there an object passes as its keys.
  const newIds = idList('new_item_ids', keysOf(args.new_item_ids) ?? args.new_item_ids);
  if (oldIds.length !== newIds.length) {
    throw new Error('"item_ids" and "new_item_ids" must be equally long.');
  }
  return oldIds.map((oldId, index) => {
    const newId = newIds[index] ?? '';
    const item = firstItem(order, oldId);
    const variant = entry(productOf(shop, item.product_id).variants, newId);
    if (!variant) throw new Error(`${item.name} has no variant ${JSON.stringify(newId)}.`);
    if (!variant.available) throw new Error(`Variant ${newId} of ${item.name} is out of stock.`);
    return { oldId, newId, variant, difference: variant.price - item.price };
  });
}

/** The order of the additions decides the float noise, which ends up in the state. */
export function priceDifference(swaps: readonly Swap[]): number {
  return swaps.reduce((sum, { difference }) => sum + difference, 0);
}

/** As in tau2-bench, `""` and `{}` pass as empty lists. */
function idList(name: string, given: unknown): string[] {
  if (given === '' || keysOf(given)?.length === 0) return [];
  if (Array.isArray(given) && given.every((id) => typeof id === 'string')) return given;
  throw new Error(`The argument "${name}" must be a list of strings.`);
}

function keysOf(given: unknown): string[] | undefined {
  const isMap = typeof given === 'object' && given !== null && !Array.isArray(given);
  return isMap ? Object.keys(given) : undefined;
}
