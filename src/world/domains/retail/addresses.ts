import { defineTools } from '../../module-api';
import type { Address, Shop } from './load';
import { ADDRESS, ORDER_ID, USER_ID } from './parameters';
import { ANY_PENDING, orderIn, userOf } from './records';

export const addressTools = defineTools<Shop>()({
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

function addressIn({ address1, address2, city, country, state, zip }: Address): Address {
  return { address1, address2, city, country, state, zip };
}
