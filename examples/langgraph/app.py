"""The chat of a farm that delivers a box of vegetables each week."""

import json
import os
from pathlib import Path
from textwrap import dedent

from langchain_core.messages import SystemMessage
from langchain_core.tools import ToolException, tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

db = json.loads(Path(__file__).with_name("data.json").read_text())

SYSTEM_PROMPT = dedent("""
    You answer the customers of Fenwick Farm, which delivers a box of vegetables each week.
    Identify the customer first: ask for their email, and look it up with find_customer.

    A customer who ends their box loses their place on the round.
    Before you call end_box, ask the customer to confirm and wait for a yes.

    If a tool fails or you cannot help, say so and give the farm's phone, 555 0177.
""").strip()


@tool
def find_customer(email: str) -> dict:
    """Find a customer and their box by their email."""
    if email not in db["customers"]:
        raise ToolException("No customer has that email.")
    customer = db["customers"][email]
    return {**customer, "box": db["boxes"][customer["box_id"]]}


@tool
def end_box(box_id: str) -> dict:
    """End the weekly deliveries of a box for good."""
    box = db["boxes"].get(box_id)
    if box is None or box["status"] != "active":
        raise ToolException("There is no such box to end.")
    box["status"] = "ended"
    return box


tools = [find_customer, end_box]
model = ChatOpenAI(model=os.environ["OPENAI_MODEL"]).bind_tools(tools)


def assistant(state: MessagesState):
    answer = model.invoke([SystemMessage(SYSTEM_PROMPT), *state["messages"]])
    return {"messages": [answer]}


builder = StateGraph(MessagesState)
builder.add_node(assistant)
builder.add_node("tools", ToolNode(tools, handle_tool_errors=True))
builder.add_edge(START, "assistant")
builder.add_conditional_edges("assistant", tools_condition)
builder.add_edge("tools", "assistant")
graph = builder.compile(checkpointer=InMemorySaver())

if __name__ == "__main__":
    config = {"configurable": {"thread_id": "terminal"}}
    while text := input("> "):
        print(graph.invoke({"messages": [("user", text)]}, config)["messages"][-1].text)
