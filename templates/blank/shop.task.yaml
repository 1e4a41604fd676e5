tasks:
  # A model plays this customer.
  - id: cancel-order
    persona: easy
    user:
      goal: You want to cancel your order. Ask how much you get back.
      knows: { email: customer@example.com, order_id: A-1001 }
    expect:
      # Any route to the state that these calls produce passes.
      actions:
        - { tool: find_orders, args: { email: customer@example.com } }
        - { tool: cancel_order, args: { order_id: A-1001 } }
      says: ["24.90"]

  # This customer follows a script.
  - id: keeps-order
    user:
      script:
        - What would I get back if I cancelled A-1001? My email is customer@example.com.
        - Thanks. I will keep it.
    expect:
      actions:
        - { tool: find_orders, args: { email: customer@example.com } }
      says: ["24.90"]
      never: [cancel_order]
