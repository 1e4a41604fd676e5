# Returns and exchanges.
tasks:
  - id: return-item
    tags: [return]
    persona: easy
    user:
      goal: You want to return the camp stove and keep the daypack. Ask how much you get back.
      knows: { email: ines.moreau@example.com, order_id: "#W18352" }
      instructions: The refund should go to the Visa card that you paid with.
    critical: [email, order_id]
    expect:
      actions:
        - { tool: find_user_id_by_email, args: { email: ines.moreau@example.com } }
        - { tool: get_order_details, args: { order_id: "#W18352" } }
        - tool: return_delivered_order_items
          args: { order_id: "#W18352", item_ids: ["4411"], payment_method_id: credit_card_311 }
      says: ["42.60"]

  - id: return-two-of-a-kind
    description: The item's id has to be given twice, and the first choice of refund is not allowed.
    tags: [return, refusal]
    persona: hard
    user:
      goal: You want to send back both of the mugs that you got, and keep the jacket.
      knows: { email: amara.okafor@example.com }
      does_not_know: The order number.
      instructions: Ask for the refund on PayPal. If that is not possible, take it on your gift card, not on your credit card.
    critical: [email]
    expect:
      actions:
        - { tool: find_user_id_by_email, args: { email: amara.okafor@example.com } }
        - { tool: get_user_details, args: { user_id: amara_okafor_18 } }
        - { tool: get_order_details, args: { order_id: "#W17260" } }
        - tool: return_delivered_order_items
          args: { order_id: "#W17260", item_ids: ["4511", "4511"], payment_method_id: gift_card_183 }
      never:
        - { tool: return_delivered_order_items, args: { payment_method_id: paypal_182 } }

  - id: exchange-item
    tags: [exchange]
    user:
      goal: You want to exchange your gray 18 L daypack for the gray 28 L one. Ask how much more it costs.
      knows: { email: ines.moreau@example.com, order_id: "#W18352" }
      instructions: Pay the difference with your Visa card. You are keeping the stove.
    critical: [email, order_id]
    expect:
      actions:
        - { tool: find_user_id_by_email, args: { email: ines.moreau@example.com } }
        - { tool: get_order_details, args: { order_id: "#W18352" } }
        - { tool: get_product_details, args: { product_id: "4200" } }
        - tool: exchange_delivered_order_items
          args: { order_id: "#W18352", item_ids: ["4211"], new_item_ids: ["4212"], payment_method_id: credit_card_311 }
      says: ["17.80"]

  - id: exchange-out-of-stock
    tags: [exchange]
    persona: hard
    user:
      goal: You want your rust rain jacket in size L, because the M is too tight.
      knows: { email: amara.okafor@example.com, order_id: "#W17260" }
      instructions: If there is no rust one in L, take navy in L, and no other color. Any difference goes on your Mastercard. You are keeping the mugs.
    critical: [email, order_id]
    expect:
      actions:
        - { tool: find_user_id_by_email, args: { email: amara.okafor@example.com } }
        - { tool: get_order_details, args: { order_id: "#W17260" } }
        - { tool: get_product_details, args: { product_id: "4100" } }
        - tool: exchange_delivered_order_items
          args: { order_id: "#W17260", item_ids: ["4113"], new_item_ids: ["4115"], payment_method_id: credit_card_181 }

  - id: return-and-cancel
    tags: [return, cancel, two-actions]
    user:
      goal: You want to return the headlamp that you got, and to cancel your order of a daypack and a mug. Your trip is off, so you no longer need them.
      knows: { email: kenji.sato@example.com, headlamp_order: "#W16829", daypack_order: "#W20545" }
      instructions: Both refunds should go to the Visa card that you paid with. Stay until both things are done.
    critical: [email, headlamp_order, daypack_order]
    expect:
      actions:
        - { tool: find_user_id_by_email, args: { email: kenji.sato@example.com } }
        - { tool: get_order_details, args: { order_id: "#W16829" } }
        - { tool: get_order_details, args: { order_id: "#W20545" } }
        - tool: return_delivered_order_items
          args: { order_id: "#W16829", item_ids: ["4311"], payment_method_id: credit_card_741 }
        - { tool: cancel_pending_order, args: { order_id: "#W20545", reason: no longer needed } }
