id: cancels-after-a-timeout
user:
  goal: You want to cancel your table.
  knows: { code: 04417 }
mocks:
  getReservation: [{ returns: { guests: 4, time: "19:30" } }]
  cancelReservation: [{ error: Timed out }, { returns: Cancelled }]
expect:
  actions:
    - { tool: getReservation, args: { code: 04417 } }
    - { tool: cancelReservation, args: { code: 04417 } }
