version: 1
prompt: prompt.md
domain: telecom.domain.yaml
variables:
  company: Tern Mobile
  refuel_limit: 5 GB
# The built-in tools always date their changes to this day.
now: 2025-02-25

# With no model, episodes run on a rule-based stand-in. To test the prompt itself, name one:
# models:
#   agent: { name: qwen3, base_url: "http://localhost:11434/v1" }
