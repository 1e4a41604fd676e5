# Orders that have not left the warehouse, and addresses.
# An order id needs its quotes, because YAML reads a bare # as the start of a comment.
tasks:
  - id: cancel-order
    tags: [cancel]
    persona: easy
    user:
      goal: You want to cancel your camp stove order, because you ordered it by mistake. Ask how much you get back.
      knows: { email: tobias.lund@example.com, order_id: "#W20688" }
    critical: [email, order_id]
    expect:
      # Any route to the state that these calls produce passes.
      actions:
        - { tool: find_user_id_by_email, args: { email: tobias.lund@example.com } }
        - { tool: get_order_details, args: { order_id: "#W20688" } }
        - { tool: cancel_pending_order, args: { order_id: "#W20688", reason: ordered by mistake } }
      says: ["118.00"]

  - id: cancel-without-ids
    description: The agent has to identify the customer by name, and find the order itself.
    tags: [cancel, identity]
    persona: hard
    user:
      goal: You want to cancel the headlamp that you ordered, because you no longer need it. Ask what the balance of your gift card is afterwards.
      knows: { first_name: Amara, last_name: Okafor, zip: "86001" }
      does_not_know: The order number, or which email address you used.
    critical: [first_name, last_name, zip]
    expect:
      actions:
        - { tool: find_user_id_by_name_zip, args: { first_name: Amara, last_name: Okafor, zip: "86001" } }
        - { tool: get_user_details, args: { user_id: amara_okafor_18 } }
        - { tool: get_order_details, args: { order_id: "#W20731" } }
        - { tool: cancel_pending_order, args: { order_id: "#W20731", reason: no longer needed } }
        - { tool: get_user_details, args: { user_id: amara_okafor_18 } }
      says: ["51.75"]

  - id: change-item
    tags: [items]
    user:
      goal: You want the headlamp in your pending order changed to the rechargeable one with 450 lumens. Ask how much more it costs.
      knows: { email: ines.moreau@example.com, order_id: "#W20417" }
      instructions: Pay the difference with your gift card. The jacket stays as it is.
    critical: [email, order_id]
    expect:
      actions:
        - { tool: find_user_id_by_email, args: { email: ines.moreau@example.com } }
        - { tool: get_user_details, args: { user_id: ines_moreau_31 } }
        - { tool: get_order_details, args: { order_id: "#W20417" } }
        - { tool: get_product_details, args: { product_id: "4300" } }
        - tool: modify_pending_order_items
          args: { order_id: "#W20417", item_ids: ["4311"], new_item_ids: ["4313"], payment_method_id: gift_card_312 }
      says: ["24.35"]

  - id: change-payment
    tags: [payment]
    persona: easy
    user:
      goal: You want your camp stove order charged to your Mastercard instead of PayPal.
      knows: { email: tobias.lund@example.com, order_id: "#W20688" }
    critical: [email, order_id]
    expect:
      actions:
        - { tool: find_user_id_by_email, args: { email: tobias.lund@example.com } }
        - { tool: get_user_details, args: { user_id: tobias_lund_52 } }
        - { tool: get_order_details, args: { order_id: "#W20688" } }
        - { tool: modify_pending_order_payment, args: { order_id: "#W20688", payment_method_id: credit_card_522 } }

  - id: order-goes-to-old-address
    description: The right address is on the account, and the agent has to copy it from there.
    tags: [address]
    persona: hard
    user:
      goal: You want the daypack that you ordered sent to your new home in Missoula, not to Spokane.
      knows: { email: kenji.sato@example.com }
      does_not_know: The order number, or your new address by heart.
      instructions: Your account already has the new address. Tell the agent to use that one.
    critical: [email]
    expect:
      actions:
        - { tool: find_user_id_by_email, args: { email: kenji.sato@example.com } }
        - { tool: get_user_details, args: { user_id: kenji_sato_74 } }
        - { tool: get_order_details, args: { order_id: "#W20545" } }
        - tool: modify_pending_order_address
          args: { order_id: "#W20545", address1: 263 Larch Avenue, address2: Apt 12, city: Missoula, state: MT, country: USA, zip: "59801" }

  - id: moved-house
    tags: [address, two-actions]
    persona: easy
    user:
      goal: You have moved, and want the new address both on your account and on your pending order.
      knows:
        email: ines.moreau@example.com
        order_id: "#W20417"
        new_street: 402 Birch Street
        new_city: Portland
        new_state: ME
        new_zip: "04101"
      instructions: Give the address exactly as it is written here. It is a house in the USA, with no apartment number.
    critical: [email, order_id, new_street, new_zip]
    expect:
      actions:
        - { tool: find_user_id_by_email, args: { email: ines.moreau@example.com } }
        - { tool: get_order_details, args: { order_id: "#W20417" } }
        - tool: modify_user_address
          args: { user_id: ines_moreau_31, address1: 402 Birch Street, address2: "", city: Portland, state: ME, country: USA, zip: "04101" }
        - tool: modify_pending_order_address
          args: { order_id: "#W20417", address1: 402 Birch Street, address2: "", city: Portland, state: ME, country: USA, zip: "04101" }
