# For the .gitlab-ci.yml of an application with a vernier.yaml like the one beside this file.
# To approve what changed, download the artefacts of verdict, look, and run: vernier approve --all --from screenshots
variables:
  IMAGE_OF_VERNIER: registry.example.com/vernier:1 # where you pushed it

default:
  image: node:22
  before_script:
    - export PATH="$CI_PROJECT_DIR/.tools:$PATH"

# Results rest on the files of the site, so every later job must have the same build.
build:
  script:
    - npm ci
    - npm run build
  artifacts:
    paths: [dist]

# From the service's image, so that their versions agree.
command-line:
  image: $IMAGE_OF_VERNIER
  script:
    - install -D /usr/local/bin/vernier .tools/vernier
  artifacts:
    paths: [.tools]

gate:
  needs: [build, command-line]
  parallel: 2
  services:
    - name: $IMAGE_OF_VERNIER
      alias: vernier
  # The job and its service both get these.
  variables:
    VERNIER_SERVER: http://vernier:8787
    VERNIER_TOKEN: $VERNIER_SECRET # a masked variable of the project
    VERNIER_NO_SANDBOX: "true"
    # On a network of their own, the service reaches a server that the job starts, at http://build:PORT.
    FF_NETWORK_PER_BUILD: "true"
    VERNIER_ALLOW: build
  script:
    - curl --silent --show-error --fail --retry 60 --retry-delay 1 --retry-all-errors "$VERNIER_SERVER/readyz"
    - vernier gate --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "shard-$CI_NODE_INDEX.json" --junit vernier.xml --screenshots screenshots
  artifacts:
    when: always
    paths: ["shard-*.json", screenshots]
    reports:
      junit: vernier.xml

# No shard speaks for the whole gate.
verdict:
  needs: [build, command-line, gate]
  when: always
  script:
    - vernier status --merge shard-*.json --markdown summary.md
  artifacts:
    when: always
    paths: [screenshots, summary.md]
