- files: [index.html]
  request: {at_ms: 0, view: {width: 200, height: 200}}
  broken:
    - rules: [status]
      request: {steps: [{goto: gone.html}]}
    - rules: [errors, console-errors]
      edit: {"/* fault */": "console.error('no shader'); drawNext()"}
    - rules: [failed-requests]
      edit: {"Score: 12": "<img src=gone.png>"}
    - rules: [broken-media] # the answer is a page
      edit: {"Score: 12": "<img src=index.html>"}
    - rules: [painted]
      edit: {"margin: 0": "margin: 0; opacity: 0"}
    - rules: [scroll, overflow]
      edit: {"height: 400px": "width: 400px", "/* fault */": "scrollTo(30, 0)"}
    - rules: [slab] # nothing is drawn on the cleared canvas, and the score lies over it
      edit: {"#d21": "#bcc", "height: 400px": "position: absolute; top: 0"}
