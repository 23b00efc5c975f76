- id: kro-analyzer
  name: kro-analyzer
  description: Check kro ResourceGraphDefinitions, their instances and TypeKro compositions.
  entry: kro-analyzer check
  language: node
  # By name, because pre-commit's file types miss .mts and .cts.
  files: (?i)\.(ya?ml|json|[cm]?[jt]s|tsx)$
  # One process reads the workspace's CRDs once.
  require_serial: true
