version: 1
prompt: prompt.md
domain: parcels.domain.yaml
variables:
  company: Kestrel Parcels
now: 2026-03-02 09:30
