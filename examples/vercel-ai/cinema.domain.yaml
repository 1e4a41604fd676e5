state: data.json

tools:
  findGuest:
    description: Find a guest and their ticket by their email.
    parameters: { email: string }
    identifies: true
    returns: ${{ state.guests[args.email] }}
  refundTicket:
    description: Refund a ticket and release its seat.
    parameters: { ticketId: string }
    effect: irreversible
    # With this, "actions" says what the app's data must be at the end.
    set:
      tickets[args.ticketId].status: refunded
