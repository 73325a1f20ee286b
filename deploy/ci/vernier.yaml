# The project that the pipelines here gate: an application that `npm run build` puts in dist.
checks: {smoke: {}, contrast: {}, access: {}, visual: {}}
subjects:
  - id: shop
    site: dist
    spa: true
    routes: [/, /pricing, /settings]
    matrix: {device: [desktop, phone], color_scheme: [light, dark]}
