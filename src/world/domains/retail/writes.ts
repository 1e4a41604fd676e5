import { defineTools } from '../../module-api';
import { round } from './calculator';
import { ADDRESS, ORDER_ID, SWAP, text, texts, USER_ID } from './parameters';
import {
  type Address,
  entry,
  type Order,
  type OrderItem,
  orderOf,
  type PaymentMethod,
  productOf,
  type Shop,
  type Status,
  userOf,
  type Variant,
} from './shop';

/** Changing an order's items ends some of its options and not others, so two statuses count. */
const ANY_PENDING: readonly Status[] = ['pending', 'pending (item modified)'];

interface Swap {
  oldId: string;
  newId: string;
  variant: Variant;
  difference: number;
}

export const writes = defineTools<Shop>()({
  cancel_pending_order: {
    description:
      'Cancel a whole order whose status is "pending", and refund it to the method that paid. A gift card is credited at once. Say what will be cancelled and refunded, and get a clear yes first. Returns the order.',
    effect: 'irreversible',
    parameters: {
      order_id: ORDER_ID,
      reason: {
        ...text("The customer's reason for cancelling."),
        enum: ['no longer needed', 'ordered by mistake'],
      },
    },
    run(shop, { order_id, reason }) {
      const order = orderIn(shop, order_id, ['pending']);
      // As in tau2-bench, earlier refunds are refunded too.
      for (const { amount, payment_method_id } of [...order.payment_history]) {
        order.payment_history.push({ transaction_type: 'refund', amount, payment_method_id });
        addToBalance(paymentMethodOf(shop, order, payment_method_id), amount);
      }
      order.status = 'cancelled';
      order.cancel_reason = reason;
      return order;
    },
  },

  modify_pending_order_payment: {
    description:
      'Charge a pending order in full to another payment method, and refund the first. It works once for an order, and not after its items were changed. Name both methods and get a clear yes first. Returns the order.',
    effect: 'irreversible',
    parameters: {
      order_id: ORDER_ID,
      payment_method_id: text(
        "The id of the customer's payment method to charge. A gift card must cover the whole order.",
      ),
    },
    run(shop, { order_id, payment_method_id }) {
      const order = orderIn(shop, order_id, ANY_PENDING);
      const method = paymentMethodOf(shop, order, payment_method_id);
      const [paid, ...later] = order.payment_history;
      if (paid?.transaction_type !== 'payment' || later.length > 0) {
        throw new Error('The method can be changed only while the order has a single payment.');
      }
      const { amount, payment_method_id: oldId } = paid;
      if (oldId === payment_method_id) throw new Error('The order is already paid that way.');
      checkFunds(method, amount);

      order.payment_history.push(
        { transaction_type: 'payment', amount, payment_method_id },
        { transaction_type: 'refund', amount, payment_method_id: oldId },
      );
      addToBalance(method, -amount);
      addToBalance(paymentMethodOf(shop, order, oldId), amount);
      return order;
    },
  },

  modify_pending_order_items: {
    description:
      'Replace items of an order whose status is "pending" with other variants of the same products, and charge or refund the difference. It works once for an order, so give all the changes in one call. Afterwards the order cannot be cancelled or paid another way. List the changes and get a clear yes first. Returns the order.',
    effect: 'irreversible',
    lenient: true,
    parameters: SWAP,
    run(shop, args) {
      const { order_id, payment_method_id } = args;
      const order = orderIn(shop, order_id, ['pending']);
      const swaps = swapsOf(shop, order, args);
      const idle = swaps.find(({ oldId, newId }) => oldId === newId);
      if (idle) throw new Error(`Item ${idle.oldId} cannot replace itself.`);
      const method = paymentMethodOf(shop, order, payment_method_id);
      // tau2-bench does not round here, and its grading compares amounts exactly.
      const difference = priceDifference(swaps);
      checkFunds(method, difference);

      order.payment_history.push({
        transaction_type: difference > 0 ? 'payment' : 'refund',
        amount: Math.abs(difference),
        payment_method_id,
      });
      addToBalance(method, -difference);
      replaceItems(order, swaps);
      order.status = 'pending (item modified)';
      return order;
    },
  },

  // A return or an exchange only records a request. No money moves, and the order keeps its items.
  return_delivered_order_items: {
    description:
      'Request the return of items from an order whose status is "delivered". An order allows one return or one exchange, so give all the items in one call. Name the items and where the refund goes, and get a clear yes first. Returns the order.',
    effect: 'irreversible',
    lenient: true,
    parameters: {
      order_id: ORDER_ID,
      item_ids: texts(
        'The ids of the items to return, from the order. Repeat an id for each unit.',
      ),
      payment_method_id: text(
        "The id of the payment method to refund: the one that paid for the order, or one of the customer's gift cards.",
      ),
    },
    run(shop, { order_id, item_ids, payment_method_id }) {
      const order = orderIn(shop, order_id, ['delivered']);
      const { source } = paymentMethodOf(shop, order, payment_method_id);
      const original = order.payment_history[0]?.payment_method_id;
      if (source !== 'gift_card' && payment_method_id !== original) {
        throw new Error('A refund goes to the method that paid for the order, or to a gift card.');
      }
      order.return_items = orderedIds(order, item_ids).toSorted();
      order.return_payment_method_id = payment_method_id;
      order.status = 'return requested';
      return order;
    },
  },

  exchange_delivered_order_items: {
    description:
      'Request that items of an order whose status is "delivered" be exchanged for variants of the same products. An order allows one return or one exchange, so give all the items in one call. List the items and the difference in price, and get a clear yes first. Returns the order.',
    effect: 'irreversible',
    lenient: true,
    parameters: SWAP,
    run(shop, args) {
      const { order_id, payment_method_id } = args;
      const order = orderIn(shop, order_id, ['delivered']);
      const swaps = swapsOf(shop, order, args);
      const difference = round(priceDifference(swaps));
      checkFunds(paymentMethodOf(shop, order, payment_method_id), difference);

      // tau2-bench sorts each list by itself, which loses the pairing.
      order.exchange_items = swaps.map(({ oldId }) => oldId).sort();
      order.exchange_new_items = swaps.map(({ newId }) => newId).sort();
      order.exchange_payment_method_id = payment_method_id;
      order.exchange_price_difference = difference;
      order.status = 'exchange requested';
      return order;
    },
  },

  modify_pending_order_address: {
    description:
      "Replace the shipping address of a pending order. The customer's default address stays as it is. Read the new address back and get a clear yes first. Returns the order.",
    effect: 'irreversible',
    parameters: { order_id: ORDER_ID, ...ADDRESS },
    run(shop, args) {
      const order = orderIn(shop, args.order_id, ANY_PENDING);
      order.address = addressIn(args);
      return order;
    },
  },

  modify_user_address: {
    description:
      "Replace the default address on a customer's account. Existing orders keep their own. Read the new address back and get a clear yes first. Returns the account.",
    effect: 'irreversible',
    parameters: { user_id: USER_ID, ...ADDRESS },
    run(shop, args) {
      const user = userOf(shop, args.user_id);
      user.address = addressIn(args);
      return user;
    },
  },
});

function orderIn(shop: Shop, id: unknown, statuses: readonly Status[]): Order {
  const order = orderOf(shop, id);
  if (statuses.includes(order.status)) return order;
  const wanted = statuses.map((status) => `"${status}"`).join(' or ');
  throw new Error(`Order ${order.order_id} has the status "${order.status}", not ${wanted}.`);
}

function paymentMethodOf(shop: Shop, order: Order, id: unknown): PaymentMethod {
  const method = entry(userOf(shop, order.user_id).payment_methods, id);
  if (!method) throw new Error(`The order's owner has no payment method ${JSON.stringify(id)}.`);
  return method;
}

function checkFunds(method: PaymentMethod, amount: number): void {
  if (method.source !== 'gift_card' || method.balance >= amount) return;
  const [has, needs] = [method.balance.toFixed(2), amount.toFixed(2)];
  throw new Error(`The gift card's balance of ${has} does not cover ${needs}.`);
}

/** Only a gift card has a balance that the shop keeps. */
function addToBalance(method: PaymentMethod, amount: number): void {
  if (method.source === 'gift_card') method.balance = round(method.balance + amount);
}

function addressIn({ address1, address2, city, country, state, zip }: Address): Address {
  return { address1, address2, city, country, state, zip };
}

/** The ids under `item_ids`, once it is certain that the order has that many of each. */
function orderedIds(order: Order, given: unknown): string[] {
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

function firstItem(order: Order, id: string): OrderItem {
  const item = order.items.find(({ item_id }) => item_id === id);
  if (!item) throw new Error(`Order ${order.order_id} has no item ${JSON.stringify(id)}.`);
  return item;
}

/** Pairs the two lists by position, and finds each replacement in the catalogue. */
function swapsOf(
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
function priceDifference(swaps: readonly Swap[]): number {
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

/**
 * Keeps two bugs of tau2-bench, on which the end states of its tasks depend: a swap can hit an
 * item that an earlier one changed, and every item gets the last variant's price and options.
 */
function replaceItems(order: Order, swaps: readonly Swap[]): void {
  const last = swaps.at(-1)?.variant;
  if (!last) return;
  for (const { oldId, newId } of swaps) {
    const item = firstItem(order, oldId);
    item.item_id = newId;
    item.price = last.price;
    item.options = { ...last.options };
  }
}
