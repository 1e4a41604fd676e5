id: refunds-a-ticket
user:
  script:
    - I am mei@example.com. I cannot come tonight, so what are my options?
    - Yes, please refund ticket T-907.
expect:
  actions:
    - { tool: findGuest, args: { email: mei@example.com } }
    - { tool: refundTicket, args: { ticketId: T-907 } }
