- files: [card.html]
  request: {view: {width: 200, height: 120}, margin_percent: 10}
  broken:
    - rules: [clipped-text, overlapping-text, text-size, safe-area]
      edit: {"width: 150px": "width: 90px", "margin-top: 8px": "margin-top: -16px", "font-size: 12px": "font-size: 7px", "margin: 24px": "margin: 6px"}
    - rules: [covered-text]
      edit: {"</main>": "</main><i style='position: absolute; inset: 20px 130px 76px 30px; background: red'></i>"}
    - rules: [blank-frames]
      edit: {"opacity: 1": "opacity: 0"}
