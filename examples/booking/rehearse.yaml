version: 1
prompt: prompt.md
domain: ferry.domain.yaml
now: 2026-05-04
