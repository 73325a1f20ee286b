- files: [index.html, baseline.png]
  request:
    view: {width: 64, height: 64}
    steps: [{click: "#save"}]
    expect:
      - {name: region, region: {selector: "#road"}, property: saturation, max: 0.1}
      - {name: ink, ink: painted_percent, region: {selector: "#road"}, min: 90}
      - {name: value, value: score, min: 3}
      - {name: baseline, baseline: baseline.png, max: 0}
      - {name: download, download: true, property: bytes, min: 5}
      - {name: refresh_hz, refresh_hz: 120, at_ms: 100, max: 0}
  broken:
    - rules: [region, baseline]
      edit: {"#606060": "#60a060"}
    - rules: [ink]
      edit: {"#606060": "#60606000"}
    - rules: [value, download]
      edit: {"score = 3": "score = 2", "1 2 3": "1 2"}
    - rules: [refresh_hz] # it counts frames, not time
      edit: {"ms / 10": "frames * 1.5"}
