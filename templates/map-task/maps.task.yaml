# `role` is the part that your prompt plays, and `user` briefs its partner.
# With `visible: true` the guide sees the follower's canvas.
tasks:
  - id: guide-visible
    description: The stone bridge is in another place on the follower's map.
    tags: [guide, visible]
    setup:
      - call: use_map
        args: { map: highlands, role: guide, visible: true }
    user:
      goal: Draw the guide's route as exactly as you can.
    optimal_turns: 10
    expect:
      asserts:
        - call: route_drawn
          args: { accuracy: 0.8, coverage: 0.8 }

  - id: guide-not-visible
    description: The follower's map has no boat shed.
    tags: [guide, not-visible]
    setup:
      - call: use_map
        args: { map: harbour, role: guide, visible: false }
    user:
      goal: Draw the guide's route as exactly as you can.
    optimal_turns: 11
    expect:
      asserts:
        - call: route_drawn
          args: { accuracy: 0.7, coverage: 0.7 }

  - id: follower-visible
    description: Both maps have the same landmarks.
    tags: [follower, visible]
    setup:
      - call: use_map
        args: { map: meadow, role: follower, visible: true }
    user:
      goal: Get the follower to draw your route.
    optimal_turns: 8
    expect:
      asserts:
        - call: route_drawn
          args: { accuracy: 0.8, coverage: 0.8 }

  - id: follower-not-visible
    description: A generated map. Each seed gives another.
    tags: [follower, not-visible]
    setup:
      - call: use_map
        args: { seed: 7, role: follower, visible: false }
    user:
      goal: Get the follower to draw your route.
    optimal_turns: 10
    expect:
      asserts:
        - call: route_drawn
          args: { accuracy: 0.7, coverage: 0.7 }
