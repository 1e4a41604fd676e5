from fastapi import Body, FastAPI

from app import db, reply

api = FastAPI()
api.post("/reset")(lambda state=Body(embed=True): db.update(state))
api.post("/state")(lambda: db)


@api.post("/chat")
async def chat(conversation: str = Body(), messages: list = Body()):
    run = await reply(conversation, messages[-1]["content"])
    outputs = {i.call_id: i.output for i in run.new_items if hasattr(i, "output")}
    calls = []
    for call in (i for i in run.new_items if i.type == "tool_call_item"):
        output = outputs[call.call_id]
        key = "error" if isinstance(output, str) else "result"
        calls.append({**call.to_input_item(), key: output, "agent": call.agent.name})
    return dict(content=run.final_output, agent=run.last_agent.name, calls_made=calls)
