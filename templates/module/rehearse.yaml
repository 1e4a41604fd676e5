version: 1
prompt: prompt.md
domain: library.ts
now: 2026-03-02
