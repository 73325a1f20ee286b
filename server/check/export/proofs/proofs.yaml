# The files show square.html at 128×128, and were written by FFmpeg's own program, not by the service.
- files: [square.html, square.png]
  request: {source: {file: square.html}, exports: [{file: square.png, width: 128, height: 128}]}
  broken:
    - rules: [size]
      request: {exports: [{file: square.png, width: 160, height: 160}]}
    - rules: [box, picture-mean, picture-pixels] # the page has moved on
      edit: {"left: 32px": "left: 48px"}
    - rules: [alpha]
      request: {exports: [{file: square.png, background: transparent}]}

- files: [square.html, square.mp4]
  request: {source: {file: square.html}, exports: [{file: square.mp4, duration_ms: 200, fps: 10}]}
  broken:
    - rules: [frames]
      request: {exports: [{file: square.mp4, duration_ms: 300, fps: 10}]}
    - rules: [color-mean, color-max] # BT.601 pixels under BT.709 tags
      files: [square.html, square.mp4=wrong-matrix.mp4]
    - rules: [color-tags] # tagged in the container alone
      files: [square.html, square.mp4=untagged.mp4]
    - rules: [color-layers] # the container says BT.601
      files: [square.html, square.mp4=contradicted.mp4]

- files: [loop.html]
  request: {exports: [{format: mp4, width: 128, height: 128, fps: 20}]}
  broken:
    - rules: [loop-seam] # it slides away and never comes back
      edit: {"50% {": "to {"}

# beep.mp4 is square.mp4 with beep.wav from 50 ms on.
- files: [square.html, beep.wav, beep.mp4]
  request: {source: {file: square.html}, exports: [{file: beep.mp4}], audio: [{file: beep.wav, at_ms: 50}]}
  broken:
    - rules: [sound]
      request: {audio: [{file: beep.wav, at_ms: 50, volume: 0.5}]}
    - rules: [sound-offset]
      request: {audio: [{file: beep.wav, at_ms: 80}]}
