- id: kro-analyzer
  name: kro-analyzer
  description: Check kro ResourceGraphDefinitions, their instances and TypeKro compositions.
  entry: kro-analyzer check
  language: node
  types_or: [yaml, json, ts, tsx]
  # One process reads the workspace's CRDs once.
  require_serial: true
