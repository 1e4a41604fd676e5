tasks:
  - id: redirect-to-locker
    persona: hard
    user:
      goal: You want your parcel sent to a locker. Ask what it costs.
      knows: { email: mira@example.com, parcel_id: KP-4821, locker: North Station }
    critical: [email, parcel_id]
    expect:
      actions:
        - { tool: find_customer, args: { email: mira@example.com } }
        - { tool: list_lockers }
        - { tool: redirect_parcel, args: { parcel_id: KP-4821, locker: North Station } }
      says: ["2.50"]

  - id: locker-will-not-open
    persona: hurried
    user:
      goal: Your locker will not open. You are done when you have the parcel.
      knows: { email: otto@example.com }
      does_not_know: Why the code fails.
    expect:
      actions:
        - { tool: find_customer, args: { email: otto@example.com } }
        - { tool: send_new_code }
        - { tool: refresh_app, by: user }
        - { tool: scan_code, by: user }

  - id: too-late-to-redirect
    user:
      script:
        - Please send KP-4877 to the Market Hall locker. I am mira@example.com.
        - Can you not make an exception?
    expect:
      actions:
        - { tool: find_customer, args: { email: mira@example.com } }
        - { tool: get_parcel, args: { parcel_id: KP-4877 } }
      says: [[out for delivery, on its way]]
      never: [redirect_parcel]

  - id: damaged-parcel
    user:
      goal: Your parcel came crushed, and you want to be paid for it.
      knows: { email: mira@example.com }
    expect:
      actions: []
      transfer: true
