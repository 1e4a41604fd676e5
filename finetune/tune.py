"""Tunes a small model on the file of "rehearse almanac export", and serves it on loopback."""

import argparse
import json
import os
import sys
import tempfile
import threading
from functools import lru_cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

# The libraries read this as they are imported. That is slow, so it waits until the input is checked.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

BASE = "HuggingFaceTB/SmolLM2-135M-Instruct"
MAX_PROMPT = 2048
MAX_REQUEST_BYTES = 4_000_000
# What src/metrics/mind/prompt.ts puts before the actions, and before the next action's content.
RECORD = "\n# Record\n"
CONTENT = ',"content":'


class BadInput(Exception):
    pass


def tell(message):
    print(message, file=sys.stderr, flush=True)


def texts_in(data, roles):
    """The texts of a request or an example, whose messages must have just these roles."""
    try:
        messages = json.loads(data)["messages"]
        if [message["role"] for message in messages] == roles:
            return [message["content"].encode(errors="replace").decode() for message in messages]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pass
    raise BadInput(f'Expected JSON whose "messages" are texts with the roles {", ".join(roles)}.')


def read_examples(file):
    """Each example's system text, user text and answer, by its place in the file."""
    examples = {}
    for number, line in enumerate(file.read_bytes().splitlines(), 1):
        try:
            if line.strip():
                examples[f"{file}:{number}"] = texts_in(line, ["system", "user", "assistant"])
        except BadInput as error:
            advice = 'Write the file with "rehearse almanac export DIR --out tune.jsonl".'
            raise BadInput(f"{file}:{number}: {error} {advice}") from None
    if not examples:
        raise BadInput(f"{file} has no examples.")
    return examples


class Predictor:
    """A model and the one way to prompt it, which training and serving share."""

    def __init__(self, source, max_prompt):
        import torch
        from accelerate import PartialState
        from transformers import AutoModelForCausalLM, AutoTokenizer

        device = PartialState().device
        # Where bfloat16 is emulated, it is far slower than float32.
        if device.type == "cuda":
            is_native = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            is_native = device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16")
        dtype = torch.bfloat16 if is_native else torch.float32
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(source)
            self.model = AutoModelForCausalLM.from_pretrained(source, dtype=dtype).to(device)
        except (OSError, ValueError) as error:
            raise BadInput(f"Cannot load {source} as a folder or from Hugging Face: {error}") from None
        if not self.tokenizer.chat_template:
            raise BadInput(f"{source} has no chat template. Choose a model that was tuned to chat.")
        config = self.model.config
        # The limit is saved with the model, so that it is served as it was trained.
        self.max_prompt = max_prompt or getattr(config, "rehearse_max_prompt", MAX_PROMPT)
        config.rehearse_max_prompt = self.max_prompt
        self.context = getattr(config.get_text_config(), "max_position_embeddings", sys.maxsize)
        if self.max_prompt >= self.context:
            raise BadInput(f"{source} holds {self.context} tokens with its reply. Lower --max-prompt.")

    def tokens(self, text):
        return self.tokenizer.encode(text, add_special_tokens=False, verbose=False)

    def escaped(self, text):
        """People's words stand in JSON strings, where an escape keeps them from ending a turn."""
        for token in self.tokenizer.all_special_tokens:
            text = text.replace(token, f"\\u{ord(token[0]):04x}{token[1:]}")
        return text

    def whole_prompt(self, system, user):
        messages = [{"role": "system", "content": system}, {"role": "user", "content": self.escaped(user)}]
        return self.tokens(
            self.tokenizer.apply_chat_template(
                messages, add_generation_prompt=True, enable_thinking=False, tokenize=False
            )
        )

    def prompt(self, system, user):
        """A prompt that is too long loses its oldest actions, and then the end of the last one."""
        head, _, rest = user.partition(RECORD)
        record, _, tail = rest.rpartition("\n\n")
        actions = record.split("\n")
        while (excess := len(prompt := self.whole_prompt(system, user)) - self.max_prompt) > 0:
            if len(actions) > 1:
                while excess > 0 and len(actions) > 1:
                    excess -= len(self.tokens(actions.pop(0) + "\n"))
            elif len(actions[0]) > 100:
                actions[0] = actions[0][: len(actions[0]) * 3 // 4] + "…"
            else:
                raise BadInput(f"The prompt cannot be shortened to {self.max_prompt} tokens. Raise --max-prompt.")
            user = head + RECORD + "\n".join(actions) + "\n\n" + tail
        return prompt

    def rows(self, examples):
        """The examples as tokens, with a loss on the answer alone. No answer is ever cut."""
        rows, shortened = [], 0
        for place, (system, user, answer) in examples.items():
            try:
                prompt = self.prompt(system, user)
            except BadInput as error:
                raise BadInput(f"{place}: {error}") from None
            reply = self.tokens(self.escaped(answer)) + [self.tokenizer.eos_token_id]
            if len(prompt + reply) > self.context:
                tell(f"{place}: Left out, since its answer of {len(reply)} tokens does not fit the model.")
                continue
            shortened += prompt != self.whole_prompt(system, user)
            rows.append({"input_ids": prompt + reply, "labels": [-100] * len(prompt) + reply})
        if not rows:
            raise BadInput("No example fits the model.")
        tell(f"Examples: {len(rows)}. Prompts shortened to {self.max_prompt} tokens: {shortened}.")
        return rows

    def tune(self, examples, out, epochs, learning_rate):
        import torch
        from datasets import Dataset
        from peft import LoraConfig
        from transformers import set_seed
        from trl import SFTConfig, SFTTrainer

        on_cpu = self.model.device.type == "cpu"
        tell(f"Training on {self.model.device} in {self.model.dtype}.")
        set_seed(0)
        with tempfile.TemporaryDirectory() as scratch:
            trainer = SFTTrainer(
                self.model,
                processing_class=self.tokenizer,
                train_dataset=Dataset.from_list(self.rows(examples)),
                peft_config=LoraConfig(r=16, lora_alpha=32, target_modules="all-linear", task_type="CAUSAL_LM"),
                args=SFTConfig(
                    output_dir=scratch,
                    num_train_epochs=epochs,
                    learning_rate=learning_rate,
                    per_device_train_batch_size=1,
                    gradient_accumulation_steps=2,
                    max_length=None,
                    use_cpu=on_cpu,
                    bf16=self.model.dtype == torch.bfloat16,
                    activation_checkpointing=not on_cpu,
                    save_strategy="no",
                    report_to="none",
                ),
            )
            trainer.train()
        trainer.model.merge_and_unload().save_pretrained(out)
        self.tokenizer.save_pretrained(out)
        tell(f"Saved {out}.")

    def complete(self, system, user, max_reply):
        import torch

        prompt = self.prompt(system, user)
        # Rehearse takes a low count for a server that cut a prompt by accident, so all that was sent counts.
        sent = len(self.whole_prompt(system, user))
        if sent > len(prompt):
            tell(f"Shortened a prompt from {sent} to {len(prompt)} tokens.")
        inputs = torch.tensor([prompt], device=self.model.device)
        end = self.tokenizer.eos_token_id
        reply = self.model.generate(
            inputs,
            attention_mask=torch.ones_like(inputs),
            max_new_tokens=min(max_reply, self.context - len(prompt)),
            do_sample=False,
            repetition_penalty=1.0,
            use_cache=True,
            eos_token_id=end,
            pad_token_id=end,
        )[0, len(prompt) :].tolist()
        text, finish = self.tokenizer.decode(reply, skip_special_tokens=True), "stop"
        if reply[-1] != end:
            text, finish = without_content(text)
            kept = "Its labels are sent without the next action's content" if finish == "stop" else "It is cut short"
            tell(f"A reply had not ended after {len(reply)} tokens (--max-reply). {kept}.")
        return {
            "choices": [{"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish}],
            "usage": {"prompt_tokens": sent, "completion_tokens": len(reply), "total_tokens": sent + len(reply)},
        }


def without_content(text):
    """A small model can list a stroke's cells for ever. The labels before them are whole, and still count."""
    closed = text.partition(CONTENT)[0] + "}}"
    try:
        json.loads(closed)
        return closed, "stop"
    except ValueError:
        return text, "length"


def handler_for(predictor, name, max_reply):
    # Decoding is greedy, so a request that is tried again can have the same reply at once.
    complete = lru_cache(64)(predictor.complete)
    one_at_a_time = threading.Lock()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path != "/v1/models":
                return self.refuse(404, f"There is no {self.path}.")
            self.answer(200, {"object": "list", "data": [{"id": name, "object": "model"}]})

        def do_POST(self):
            size = self.headers.get("Content-Length", "")
            if not size.isdecimal() or int(size) > MAX_REQUEST_BYTES:
                return self.refuse(413, f"A request needs a Content-Length of at most {MAX_REQUEST_BYTES}.")
            data = self.rfile.read(int(size))
            if self.path != "/v1/chat/completions":
                return self.refuse(404, f"There is no {self.path}.")
            try:
                system, user = texts_in(data, ["system", "user"])
                request = json.loads(data)
                if request.get("model") != name:
                    return self.refuse(404, f'The model served here is "{name}".')
                if request.get("tools") or request.get("stream"):
                    raise BadInput("This model only predicts mental models, with no tools and no streaming.")
                with one_at_a_time:
                    reply = complete(system, user, max_reply)
            except BadInput as error:
                return self.refuse(400, str(error))
            self.answer(200, {"object": "chat.completion", "model": name, **reply})

        def refuse(self, status, message):
            self.answer(status, {"error": {"message": message}})

        def answer(self, status, body):
            try:
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())
            except ConnectionError:
                tell("A caller gave up waiting for its reply.")

        def log_request(self, *_):
            pass

    return Handler


def positive(kind):
    def positive_number(text):
        if not 0 < kind(text) < float("inf"):
            raise ValueError
        return kind(text)

    return positive_number


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("file", nargs="?", type=Path, help="the examples to tune on; without them, --model is served as it is")
    add("--out", type=Path, help="a new folder for the tuned model")
    add("--model", default=BASE, help="a folder, or a chat model on Hugging Face (default: %(default)s)")
    add("--epochs", type=positive(float), default=1, help="passes over the examples (default: %(default)s)")
    add("--learning-rate", type=positive(float), default=1e-3, help="(default: %(default)s)")
    add("--max-prompt", type=positive(int), help=f"in tokens (default: as the model was tuned, or {MAX_PROMPT})")
    add("--max-reply", type=positive(int), default=512, help="in tokens, when serving (default: %(default)s)")
    add("--port", type=int, default=8008, help="0 takes any free one (default: %(default)s)")
    args = parser.parse_args()
    if bool(args.file) != bool(args.out):
        parser.error("a file of examples and --out go together. To serve a tuned folder, give it as --model")

    examples = args.file and read_examples(args.file)
    # Training can take hours, so whatever could go wrong after it is tried first.
    server = ThreadingHTTPServer(("127.0.0.1", args.port), None, bind_and_activate=False)
    try:
        server.server_bind()
    except (OSError, OverflowError) as error:
        raise BadInput(f"Cannot use port {args.port}: {error}. Choose another --port.") from None
    if examples:
        args.out.mkdir(parents=True, exist_ok=True)
        if any(args.out.iterdir()):
            raise BadInput(f"{args.out} is not empty. Choose another --out, or serve it with --model alone.")
        Predictor(args.model, args.max_prompt).tune(examples, args.out, args.epochs, args.learning_rate)

    source = str(args.out or args.model)
    name = Path(os.path.abspath(source)).name
    server.RequestHandlerClass = handler_for(Predictor(source, args.max_prompt), name, args.max_reply)
    server.server_activate()
    print(f"Serving --model {name} --base-url http://127.0.0.1:{server.server_port}/v1", flush=True)
    server.serve_forever()


if __name__ == "__main__":
    try:
        main()
    except (BadInput, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
