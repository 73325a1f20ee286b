ARG GO_IMAGE=golang:1.26-bookworm
ARG MICROMAMBA_IMAGE=mambaorg/micromamba:2
ARG DEBIAN_IMAGE=debian:bookworm-slim

FROM ${MICROMAMBA_IMAGE} AS micromamba

FROM ${GO_IMAGE} AS build
# The module may ask for a later patch of Go than a cached image has.
ENV GOTOOLCHAIN=auto
COPY --from=micromamba /bin/micromamba /usr/local/bin/
WORKDIR /src
COPY deploy/setup.sh deploy/
COPY server/internal/fonts/pinned.txt server/internal/fonts/
RUN deploy/setup.sh compiler ffmpeg dist
COPY go.mod go.sum ./
# The slowest dependencies are compiled in a layer that outlasts changes to the source.
RUN eval "$(deploy/setup.sh env)" && \
    CGO_ENABLED=1 go build github.com/asticode/go-astiav github.com/chromedp/chromedp github.com/gofiber/fiber/v2 && \
    CGO_ENABLED=0 go build net/http modernc.org/sqlite
COPY . .
ARG VERSION=dev
ARG COMMIT=unknown
RUN make programs VERSION="$VERSION" COMMIT="$COMMIT" && deploy/dist.sh

FROM ${DEBIAN_IMAGE}
COPY deploy/setup.sh /tmp/
# DRIVERS=mesa adds what --gpu needs.
ARG DRIVERS=
RUN /tmp/setup.sh browser fonts $DRIVERS && \
    apt-get install -y -qq --no-install-recommends tini ca-certificates fonts-noto-cjk fonts-noto-color-emoji && \
    apt-get clean && rm -rf /var/lib/apt/lists/* /tmp/setup.sh && \
    groupadd --gid 10001 vernier && useradd --uid 10001 --gid 10001 --create-home vernier
COPY --from=build /src/dist/vernier/lib /usr/local/lib/vernier/lib
COPY --from=build /src/dist/vernier/pinned-fonts /usr/local/lib/vernier/pinned-fonts
COPY --from=build /src/dist/vernier/bin /usr/local/lib/vernier/bin
RUN ln -s ../lib/vernier/bin/vernierd ../lib/vernier/bin/vernier /usr/local/bin/
LABEL org.opencontainers.image.title="Vernier" \
      org.opencontainers.image.description="Looks at web pages and videos from the outside. Includes a GPL build of FFmpeg."
USER 10001:10001
WORKDIR /home/vernier
ENV VERNIER_LISTEN=:8787
EXPOSE 8787
HEALTHCHECK --interval=10s --timeout=10s --start-period=60s CMD ["vernierd", "--health-check"]
# A killed browser's processes fall to the init, which must reap them.
ENTRYPOINT ["tini", "--"]
CMD ["vernierd"]
