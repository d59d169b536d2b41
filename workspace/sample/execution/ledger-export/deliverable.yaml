id: DEL-01
name: Ledger export
code_paths:
  - src/shop/admin/reports.py
needs:
  - from: doc:docs/decisions/0003-append-only-ledger.md
    condition: Rows never change once written
checks:
  - Each day's rows sum to zero
