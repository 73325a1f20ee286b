- files: [button.html]
  request: {view: {width: 120, height: 100}, max_controls: 0}
  broken:
    - rules: [pause, names, focus, pointer]
      edit:
        "(prefers-reduced-motion)": "print"
        ' aria-label="Roll"': ""
        "outline: 4px solid #000": "outline: 0"
        "pointer-events: none": ""
    - rules: [keyboard]
      edit: {"<button ": '<button tabindex="-1" '}
    - rules: [names, keyboard]
      edit: {'<div class="sheet"></div>': '<input type="file" onblur="setTimeout(() => this.focus(), 10)">'}
    - rules: [pause]
      edit: {'<div class="sheet"></div>': '<p style="margin-top: 200px; animation: turn 1s infinite !important">Far down</p>'}
