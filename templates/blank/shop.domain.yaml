# Every episode starts from this state. Inside ${{ }}, and in conditions, you write CEL.
state:
  orders:
    A-1001: { email: customer@example.com, status: open, total: 24.9 }

tools:
  find_orders:
    description: Find a customer's orders by their email.
    identifies: true
    parameters:
      email: string
    let:
      ids: state.orders.filter(id, state.orders[id].email == args.email.lowerAscii())
    require:
      - that: size(ids) > 0
        else: No customer has that email.
    returns: '${{ ids.map(id, {"order_id": id, "details": state.orders[id]}) }}'

  cancel_order:
    description: Cancel an open order and refund its total.
    effect: irreversible
    parameters:
      order_id: string
    require:
      - that: args.order_id in state.orders && state.orders[args.order_id].status == "open"
        else: Only an open order can be cancelled.
    set:
      orders[args.order_id].status: cancelled

  hand_over:
    description: Pass the conversation to a person.
    effect: transfer
