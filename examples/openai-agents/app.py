"""The chat of a pottery studio: a reception that hands off to a bookings desk."""

import asyncio
import json
import os
from pathlib import Path

from agents import (
    Agent,
    OpenAIProvider,
    RunConfig,
    Runner,
    RunResult,
    function_tool,
    set_tracing_disabled,
)

set_tracing_disabled(True)

db = json.loads(Path(__file__).with_name("data.json").read_text())

STUDIO = "Slipway Pottery"


# A tool gives a record, or else a sentence that says why it cannot.
@function_tool
def find_member(email: str) -> dict | str:
    """Find a member, and the ids of their bookings.

    Args:
        email: The address that the member gave.
    """
    return db["members"].get(email, "No member has that email.")


@function_tool
def get_booking(booking_id: str) -> dict | str:
    """Show a booking, and what cancelling it would refund.

    Args:
        booking_id: An id from the member's record.
    """
    if booking_id not in db["bookings"]:
        return "There is no such booking."
    return dict(db["bookings"][booking_id])


@function_tool
def cancel_booking(booking_id: str) -> dict | str:
    """Cancel a booking and pay its refund.

    Args:
        booking_id: An id from the member's record.
    """
    booking = db["bookings"].get(booking_id)
    if booking is None or booking["status"] != "booked":
        return "There is no such booking to cancel."
    booking["status"] = "cancelled"
    return dict(booking)


bookings = Agent(
    name="bookings",
    handoff_description="Shows and cancels bookings of courses.",
    instructions=(
        f"You look after course bookings at {STUDIO}. "
        "Reception has already identified the member.\n"
        "Look the booking up with get_booking, and tell the member its refund.\n"
        "Before you call cancel_booking, ask the member to confirm and wait for a yes.\n"
        "If a tool fails or you cannot help, say so and give the studio's phone, 555 0142."
    ),
    tools=[get_booking, cancel_booking],
)

reception = Agent(
    name="reception",
    instructions=f"""You are the reception of {STUDIO}, which is open from 10 to 6.
Identify the member first: ask for their email, and look it up with find_member.
Then transfer any question about a booking to the bookings desk.
If a tool fails or you cannot help, say so and give the studio's phone, 555 0142.""",
    tools=[find_member],
    handoffs=[bookings],
)

# Chat Completions, so that any compatible server will do.
config = RunConfig(
    model=os.getenv("OPENAI_MODEL"),
    model_provider=OpenAIProvider(use_responses=False),
)
chats: dict[str, RunResult] = {}


async def reply(chat_id: str, text: str) -> RunResult:
    """Answer one message. The agent that spoke last goes on."""
    last = chats.get(chat_id)
    agent, history = (
        (last.last_agent, last.to_input_list()) if last else (reception, [])
    )
    history.append({"role": "user", "content": text})
    chats[chat_id] = await Runner.run(agent, history, run_config=config)
    return chats[chat_id]


async def main() -> None:
    while text := input("> "):
        print((await reply("terminal", text)).final_output)


if __name__ == "__main__":
    asyncio.run(main())
