version: 1
prompt: prompt.md
domain: shop.domain.yaml
variables:
  company: Your Company

# With no model, episodes run on a rule-based stand-in. To test the prompt itself, name one:
# models:
#   agent: { name: qwen3, base_url: "http://localhost:11434/v1" }
