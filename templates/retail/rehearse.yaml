version: 1
prompt: prompt.md
domain: retail.domain.yaml
variables:
  shop: Tamarack Outfitters
  refund_time: three to five working days
now: 2026-04-14 10:00

# With no model, episodes run on a rule-based stand-in. To test the prompt itself, name one:
# models:
#   agent: { name: qwen3, base_url: "http://localhost:11434/v1" }
