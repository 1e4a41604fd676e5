version: 1
prompt: prompt.md
domain: map-task

# With no model, a rule-based guide and follower play. To test the prompt itself, name one:
# models:
#   agent: { name: qwen3, base_url: "http://localhost:11434/v1" }
