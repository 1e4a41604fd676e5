export interface Shop {
  products: Record<string, Product>;
  users: Record<string, User>;
  orders: Record<string, Order>;
}

export interface Product {
  name: string;
  product_id: string;
  variants: Record<string, Variant>;
}

export interface Variant {
  item_id: string;
  options: Record<string, string>;
  available: boolean;
  price: number;
}

export interface User {
  user_id: string;
  name: { first_name: string; last_name: string };
  address: Address;
  email: string;
  payment_methods: Record<string, PaymentMethod>;
  orders: string[];
}

export interface Address {
  address1: string;
  address2: string;
  city: string;
  country: string;
  state: string;
  zip: string;
}

export type PaymentMethod =
  | { source: 'paypal'; id: string }
  | { source: 'credit_card'; id: string; brand: string; last_four: string }
  | { source: 'gift_card'; id: string; balance: number };

export const STATUSES = [
  'pending',
  'pending (item modified)',
  'processed',
  'delivered',
  'cancelled',
  'exchange requested',
  'return requested',
] as const;

export type Status = (typeof STATUSES)[number];

export interface Order extends Requests {
  order_id: string;
  user_id: string;
  address: Address;
  /** One entry for each unit, so an item id can repeat. */
  items: OrderItem[];
  status: Status;
  fulfillments: { tracking_id: string[]; item_ids: string[] }[];
  payment_history: Transaction[];
}

/** What a customer has asked to be done with an order. A database may leave these out. */
export interface Requests {
  cancel_reason: string | null;
  exchange_items: string[] | null;
  exchange_new_items: string[] | null;
  exchange_payment_method_id: string | null;
  exchange_price_difference: number | null;
  return_items: string[] | null;
  return_payment_method_id: string | null;
}

export interface OrderItem {
  name: string;
  product_id: string;
  item_id: string;
  price: number;
  options: Record<string, string>;
}

export interface Transaction {
  transaction_type: 'payment' | 'refund';
  amount: number;
  payment_method_id: string;
}
