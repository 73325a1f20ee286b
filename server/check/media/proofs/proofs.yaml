# make.sh writes the films.
- files: [sound.mp4]
  request: {spec: {width: 32, height: 32, fps: 10, duration_ms: 1200, audio: true}}
  broken:
    - rules: [complete]
      files: [cut.mp4]
    - rules: [color-tags]
      files: [untagged.mp4]
    - rules: [color-layers] # the container's matrix becomes BT.601
      edit: {"nclx\0\x01\0\x01\0\x01": "nclx\0\x01\0\x01\0\x06"}
    - rules: [spec]
      request: {spec: {fps: 12}}
    - rules: [blank]
      files: [blank.mp4]
    - rules: [frozen]
      files: [frozen.mp4]
    - rules: [silence]
      files: [silent.mp4]
    - rules: [clipping]
      files: [loud.mp4]
    - rules: [sound-length]
      files: [short.mp4]
    - rules: [flash]
      files: [flashing.mp4]
    - rules: [flash] # red against a grey as bright
      files: [red.mp4]

- files: [round.wav]
  broken:
    - rules: [flat-tops]
      files: [flat.wav]
