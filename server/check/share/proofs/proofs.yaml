- files: [index.html, card.html, card.png]
  request: {preview: {source: {file: card.html}}}
  broken:
    - rules: [tags, image]
      request: {skip: [fresh]}
      edit: {"og:description": "og:summary", 'width" content="256"': 'width" content="1200"'}
    - rules: [fresh] # the card has been redrawn since
      edit: {"left: 64px": "left: 80px"}
