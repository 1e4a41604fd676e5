// These tools only record a request. No money moves, and the order keeps its items.

import { defineTools } from '../../module-api';
import { orderedIds, priceDifference, swapsOf } from './items';
import type { Shop } from './load';
import { demandFunds, round } from './money';
import { ORDER_ID, SWAP, text, texts } from './parameters';
import { orderIn, paymentMethodOf } from './records';

export const deliveredOrderTools = defineTools<Shop>()({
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
      demandFunds(paymentMethodOf(shop, order, payment_method_id), difference);

      // tau2-bench sorts each list by itself, which loses the pairing.
      order.exchange_items = swaps.map(({ oldId }) => oldId).sort();
      order.exchange_new_items = swaps.map(({ newId }) => newId).sort();
      order.exchange_payment_method_id = payment_method_id;
      order.exchange_price_difference = difference;
      order.status = 'exchange requested';
      return order;
    },
  },
});
