from fastapi import Body, FastAPI

from app import db, graph

api = FastAPI()
api.post("/reset")(lambda state=Body(embed=True): db.update(state))
api.post("/state")(lambda: db)


@api.post("/chat")
def chat(conversation: str = Body(), messages: list = Body()):
    config = {"configurable": {"thread_id": conversation}}
    seen = len(graph.get_state(config).values.get("messages", []))
    new = graph.invoke({"messages": messages[-1:]}, config)["messages"][seen:]
    calls = {c["id"]: dict(c) for m in new if m.type == "ai" for c in m.tool_calls}
    for done in (m for m in new if m.type == "tool"):
        key = "error" if done.status == "error" else "result"
        calls[done.tool_call_id][key] = done.content
    return {"content": new[-1].text, "calls_made": list(calls.values())}
