id: lock
declare: { coins: 4 }
speakers: { oda: { name: Oda, color: 0x33aaff, avatar: { ref: oda } } }
nodes:
  gate:
    steps:
      - &toll { kind: say, speaker: oda, text: "{coins}", commands: [{ type: ring, at: advance }] }
      - kind: choice
        options:
          - { text: Pay, condition: { var: coins, op: ">", value: 2 }, target: gate, once: true }
          - { text: Go, steps: [*toll, { kind: ask, var: name }] }
