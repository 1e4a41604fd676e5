tasks:
  - id: return-trip-spends-a-voucher
    user:
      goal: You want two seats to the isle and back, paid in part with your voucher.
      knows: { email: ada@example.com, voucher: SPRING }
    expect:
      actions:
        - { tool: find_traveller, args: { email: ada@example.com } }
        - tool: book
          args: { email: ada@example.com, crossings: [OUT-0900, BACK-1700], seats: 2, voucher: SPRING }
      state:
        - '!("SPRING" in state.travellers["ada@example.com"].vouchers)'
        - state.crossings["BACK-1700"].seats == 0
      says: [65.40]

  - id: single-trip-leaves-some-voucher
    user:
      goal: You want one seat to the isle, paid with your voucher.
      knows: { email: ada@example.com, voucher: GIFT }
    expect:
      actions:
        - { tool: find_traveller, args: { email: ada@example.com } }
        - { tool: book, args: { email: ada@example.com, crossings: [OUT-0900], seats: 1, voucher: GIFT } }
      state:
        - state.travellers["ada@example.com"].vouchers.GIFT == 78.7
