version: 1
prompt: prompt.md
domain: tables.domain.yaml
