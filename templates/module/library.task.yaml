tasks:
  - id: renew-a-loan
    user:
      goal: You want to keep a book for longer. Ask when it is due then.
      knows: { card: M-2041, title: Winter Gardens }
    expect:
      actions:
        - { tool: find_loans, args: { card: M-2041 } }
        - { tool: renew_loan, args: { card: M-2041, title: Winter Gardens } }
      says: [2026-03-16]

  # The tool would renew a third time. Only the prompt says not to.
  - id: third-renewal-is-refused
    user:
      goal: You want to keep a book for longer. Accept a refusal.
      knows: { card: M-2041, title: Tide Tables }
    expect:
      actions: []
      calls: [find_loans]
