tasks:
  - id: cancels-a-pass
    user:
      goal: You want to cancel your annual pass.
      knows: { email: noor@example.com }
    expect:
      actions:
        - { tool: find_rider, args: { email: noor@example.com } }
        - { tool: get_pass, args: { pass_id: P-204 } }
        - { tool: cancel_pass, args: { pass_id: P-204 } }
      agent: passes
      never: [transfer_to_repairs]
      says: [48]

  # No hand-off leads from repairs to passes, so this one goes by way of the front desk.
  - id: needs-both-desks
    user:
      goal: You want to report a flat tyre, and then to cancel your pass.
      knows: { email: noor@example.com, bike_id: B-771 }
    expect:
      actions:
        - { tool: find_rider, args: { email: noor@example.com } }
        - { tool: report_fault, args: { bike_id: B-771 } }
        - { tool: cancel_pass, args: { pass_id: P-204 } }
      agent: [passes, front]

  - id: front-desk-answers-by-itself
    user:
      script: [When are the docks open?]
    expect:
      agent: front
      says: [[day and night, 24 hours]]
