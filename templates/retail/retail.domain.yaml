# The tools are built in. The products, customers and orders are yours to edit.
extends: retail
state: data.json
