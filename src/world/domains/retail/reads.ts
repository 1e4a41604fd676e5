import { defineTools } from '../../module-api';
import { ORDER_ID, text, USER_ID } from './parameters';
import { entry, missing, orderOf, productOf, type Shop, scan, userOf } from './shop';

export const reads = defineTools<Shop>()({
  find_user_id_by_email: {
    description: 'Identify a customer by the email address on their account. Returns their id.',
    identifies: true,
    parameters: { email: text('The email address. Letter case does not matter.') },
    run(shop, { email }) {
      for (const user of scan(shop.users)) if (alike(user.email, email)) return user.user_id;
      throw new Error('No customer has that email address.');
    },
  },

  find_user_id_by_name_zip: {
    description:
      'Identify a customer by their name and zip code, for when they cannot give an email address that is on file. Returns their id.',
    identifies: true,
    parameters: {
      first_name: text('The first name. Letter case does not matter.'),
      last_name: text('The last name. Letter case does not matter.'),
      zip: text('The zip code of the address that is now on the account, as in "97205".'),
    },
    run(shop, { first_name, last_name, zip }) {
      for (const { user_id, name, address } of scan(shop.users)) {
        if (address.zip !== zip) continue;
        if (alike(name.first_name, first_name) && alike(name.last_name, last_name)) return user_id;
      }
      throw new Error('No customer has that name and zip code.');
    },
  },

  get_user_details: {
    description:
      "Show a customer's account: name, email, default address, payment methods with any gift card balances, and the ids of their orders.",
    parameters: { user_id: USER_ID },
    run: (shop, { user_id }) => userOf(shop, user_id),
  },

  get_order_details: {
    description:
      'Show an order: its owner, status, shipping address, items with their ids and prices, tracking numbers and payments.',
    parameters: { order_id: ORDER_ID },
    run: (shop, { order_id }) => orderOf(shop, order_id),
  },

  get_product_details: {
    description:
      'Show a product with all its variants, each with its item id, options, price and whether it is available.',
    public: true,
    parameters: {
      product_id: text(
        'The id of the product, from an order or from list_all_product_types. An item id will not do.',
      ),
    },
    run: (shop, { product_id }) => productOf(shop, product_id),
  },

  get_item_details: {
    description: 'Show one variant of a product: its options, price and whether it is available.',
    public: true,
    parameters: { item_id: text('The item id of the variant. A product id will not do.') },
    run(shop, { item_id }) {
      for (const { variants } of scan(shop.products)) {
        const variant = entry(variants, item_id);
        if (variant) return variant;
      }
      return missing('item', item_id);
    },
  },

  list_all_product_types: {
    description: 'List the name of every product that the shop sells, with its product id.',
    public: true,
    run(shop) {
      const ids = new Map([...scan(shop.products)].map((one) => [one.name, one.product_id]));
      return Object.fromEntries([...ids.keys()].sort().map((name) => [name, ids.get(name)]));
    },
  },
});

function alike(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}
