# The reset hook is sent this, with the task's set-up applied.
state: data.json

# The app runs its own tools. This says what each means, and lets the offline stand-in play.
tools:
  find_customer:
    description: Find a customer and their box by their email.
    parameters: { email: string }
    identifies: true
    returns: ${{ state.customers[args.email] }}
  end_box:
    description: End the weekly deliveries of a box for good.
    parameters: { box_id: string }
    effect: irreversible
    set:
      boxes[args.box_id].status: ended
