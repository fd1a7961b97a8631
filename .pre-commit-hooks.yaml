- id: reactlint
  name: reactlint
  description: Find reactive and asynchronous tests that lie.
  entry: reactlint check --force-exclude
  language: python
  types: [python]
  require_serial: true

- id: reactlint-fix
  name: reactlint --fix
  description: Find reactive and asynchronous tests that lie, and apply the safe fixes.
  entry: reactlint check --force-exclude --fix
  language: python
  types: [python]
  require_serial: true
