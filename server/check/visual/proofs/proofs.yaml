- files: [index.html, baseline.png, baseline+motion.png]
  request: {view: {width: 64, height: 32}, motion: true}
  broken:
    - rules: [pixels] # one level of one channel
      edit: {"#002244": "#002245"}
    - rules: [motion]
      edit: {"linear": "ease-in"}
