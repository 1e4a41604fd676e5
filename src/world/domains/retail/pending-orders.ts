import { defineTools } from '../../module-api';
import { firstItem, priceDifference, type Swap, swapsOf } from './items';
import type { Order, Shop } from './load';
import { addToBalance, demandFunds } from './money';
import { ORDER_ID, SWAP, text } from './parameters';
import { ANY_PENDING, orderIn, paymentMethodOf } from './records';

export const pendingOrderTools = defineTools<Shop>()({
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
      demandFunds(method, amount);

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
      demandFunds(method, difference);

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
});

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
