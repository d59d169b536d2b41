id: DEL-02
name: Monthly close
needs:
  - from: DEL-01
    condition: An export exists for every day of the month
  - from: DEL-01
    condition: Refunds are marked as such
    gating: false
  - from: external:bank
    condition: The month's statement has arrived
    when: before sign-off
