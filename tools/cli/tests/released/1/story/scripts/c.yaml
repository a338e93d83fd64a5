cueline-format: 1
nodes:
  yaml:
    steps:
      - { kind: say, text: From YAML. }
