// Parameters that several tools share.

export function text(description: string) {
  return { type: 'string', description } as const;
}

export function texts(description: string) {
  return { type: 'array', items: { type: 'string' }, description } as const;
}

export const USER_ID = text("The customer's id, as a find_user_id tool gave it.");

export const ORDER_ID = text('The id of the order, with its leading "#", as in "#W1234567".');

export const ADDRESS = {
  address1: text('The house number and street, as in "12 Alder Lane".'),
  address2: text('The apartment, suite or unit. An empty string if there is none.'),
  city: text('The city.'),
  state: text('The state as its two-letter code, as in "OR".'),
  country: text('The country, as in "USA".'),
  zip: text('The zip code, as in "97205".'),
};

export const SWAP = {
  order_id: ORDER_ID,
  item_ids: texts('The ids of the items to replace, from the order. Repeat an id for each unit.'),
  new_item_ids: texts(
    'The ids of their replacements, in the same order. Each must be an available variant of the same product as the item that it replaces.',
  ),
  payment_method_id: text(
    "The id of the customer's payment method that pays or receives the difference in price. A gift card must have enough on it.",
  ),
};
